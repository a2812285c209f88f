"""Finding the user's own files that a file imports. Nothing is run, as a user's code must not run in this process."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from turnloom.registry import registry

_SCRIPTS = (".js", ".mjs", ".cjs", ".ts")
_SCRIPT_IMPORT = re.compile(r"""\b(?:from|import|require)\s*\(?\s*["'](\.{1,2}/[^"']+)["']""")
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def imported_files(file: Path) -> list[Path]:
    """List a Python or JavaScript file, and then the user's files that it imports at any remove.

    An installed library is not the user's, unless the first file is part of it.
    """
    found = [file.resolve()]
    package = next((each for each in found[0].parents if each.parent.name in _LIBRARY_FOLDERS), None)
    for each in found:
        for name, other in _python_imports(each, found[0].parent) if each.suffix == ".py" else _script_imports(each):
            if other not in found and (is_users(name, other) or package in other.parents):
                found.append(other)
    return found


def is_users(module: str, file: Path) -> bool:
    """Say whether a module is neither Python's, nor Turnloom's, nor an installed library's."""
    is_ours = module.partition(".")[0] == "turnloom_sim" or registry().is_built_in(module)
    is_pythons = file.is_relative_to(Path(ast.__file__).resolve().parent)
    return not (is_ours or is_pythons or _LIBRARY_FOLDERS.intersection(file.parts))


def file_of_module(name: str, folders: Sequence[str] | None = None) -> Path | None:
    """Find a module's file in these folders, or else where `import` would."""
    first, *rest = name.split(".")
    spec = PathFinder.find_spec(first, [*sys.path, ""] if folders is None else folders)
    if not spec and folders is None:
        with suppress(ValueError):
            spec = find_spec(first)  # an editable install may have a finder of its own
    for part in rest:
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    return Path(spec.origin).resolve() if spec and spec.has_location and spec.origin else None


def _python_imports(file: Path, home: Path) -> Iterator[tuple[str, Path]]:
    """Give each module that a file may import, even within a function. `home` is the folder of the first file."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError, ValueError:  # loading the bot says so
        return
    for level, name in [each for node in ast.walk(tree) for each in names_imported(node)]:
        parts = name.split(".")
        for module in [".".join(parts[:end]) for end in range(1, len(parts) + 1)]:
            beside = [str(file.parents[min(level, len(file.parents)) - 1] if level else home)]
            if other := (not level and file_of_module(module)) or file_of_module(module, beside):
                yield "" if level else module, other


def names_imported(node: ast.AST) -> list[tuple[int, str]]:
    """Return the number of leading dots, and the dotted name, of all that a statement or a call may import."""
    if isinstance(node, ast.Import):
        return [(0, each.name) for each in node.names]
    if isinstance(node, ast.ImportFrom):
        names = [".".join(filter(None, [node.module, each.name])) for each in node.names]
        return [(node.level, name) for name in [*names, *["__init__"] * bool(node.level)]]
    if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
        return [(0, each.value) for each in node.args[:1] if isinstance(each, ast.Constant) and type(each.value) is str]
    return []


def _script_imports(file: Path) -> Iterator[tuple[str, Path]]:
    text = file.read_text(encoding="utf-8", errors="replace") if file.suffix in _SCRIPTS else ""
    for name in _SCRIPT_IMPORT.findall(text):
        paths = [file.parent / f"{name}{ending}" for ending in ("", *_SCRIPTS, "/index.js")]
        yield from [("", path.resolve()) for path in paths if path.is_file()][:1]
