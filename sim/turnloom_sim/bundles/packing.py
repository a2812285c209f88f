"""Choosing the Python and the data that a game needs in the browser."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, EntryPoint, distribution, entry_points, packages_distributions
from importlib.util import find_spec
from pathlib import Path

from turnloom.features import ImportPath
from turnloom.registry import Registry, registry
from turnloom_sim.bots.imports import is_users, names_imported

MARK = "turnloom-bundle.txt"
"""The file by which a bundle's folder is known."""

_LIBRARIES = (
    "attr",
    "attrs",
    "cattrs",
    "jinja2",
    "markupsafe",
    "platformdirs",
    "pluggy",
    "structlog",
    "typing_extensions",  # cattrs imports it
)
"""The light install's libraries. Each is pure Python, or does without its compiled part."""
_COMPILED = (".so", ".pyd", ".dylib")
_LEFT_OUT = re.compile(r"\.(pyc|so|pyd|dylib|c|pyi|nbi|nbc|pth)$|(^|/)(\.|__pycache__/)|\.dist-info/")
_TEST = re.compile(r"(^|/)(tests?/|test_[^/]*$|conftest\.py$)")
_QUOTED_NAME = re.compile(r"""(?:["']\.?/?|\}/)([^"'/\\{}\n]+)(?=["'/])""")
"""The first part of a path in a string, such as `art` in `"art/back.svg"` and in `f"{HERE}/art/{card}.svg"`."""


class Contents:
    """All that one game needs, found by reading its code.

    `files` maps each name in the archive to its source, and `own` lists the names that are the author's.
    `distributions` are the installed packages from which the files come.
    """

    def __init__(self, game: str) -> None:
        self.entries = _entries_for(game)
        self.files: dict[str, Path] = {}
        self.own: set[str] = set()
        self.distributions = {each.dist.name: each.dist for each in self.entries if each.dist}
        self._plugins, self._owners = set(self.distributions), packages_distributions()
        built_in = [each.module for each in entry_points(group="turnloom") if registry().is_built_in(each.module)]
        self._seen = {"turnloom", "turnloom_sim", *map(_package_of, built_in), *_LIBRARIES}
        for package in self._seen:
            self.files |= _files_of(package)
            self.distributions |= {each.name: each for each in self._installed_with(package)}
        self.distributions["turnloom"] = distribution("turnloom")
        plugins = Registry(self.entries)
        offers = [*plugins.features(game).values(), *plugins.bots(game).values()]
        named = [str(each) for each in offers if isinstance(each, str | ImportPath)]
        self._add_all([*(each.module for each in self.entries), plugins.game(game).__module__, *named])

    def _add_all(self, modules: Iterable[str]) -> None:
        for package in map(_package_of, modules):
            if package.isidentifier() and package not in self._seen and package not in sys.stdlib_module_names:
                self._seen.add(package)
                if files := _files_of(package):
                    self._add(package, files)

    def _add(self, package: str, files: dict[str, Path]) -> None:
        owners = self._installed_with(package)
        if is_users(package, next(iter(files.values()))):
            self._add_own(files | _named_beside(files.get(f"{package}.py")))
        elif any(each.name in self._plugins for each in owners):
            self._add_own(files | _recorded_files(owners))
        elif any(path.suffix in _COMPILED for each in owners for path in each.files or ()):
            return  # It cannot run in a browser. If the game cannot do without it, the trial says so.
        else:
            # A library's imports are not followed, as many are of tools that it merely supports.
            self.files |= files | _recorded_files(owners)
            required = {name for each in owners for name in _requirements(each)}
            self._add_all(name for name, its in self._owners.items() if required.intersection(map(_normal, its)))
        self.distributions |= {each.name: each for each in owners}

    def _add_own(self, files: dict[str, Path]) -> None:
        self.files |= files
        self.own |= files.keys()
        for name, path in files.items():
            if name.endswith(".py") and not _TEST.search(name):
                self._add_all(_imports(path))

    def _installed_with(self, package: str) -> list[Distribution]:
        return [distribution(name) for name in self._owners.get(package, ())]


def _entries_for(game: str) -> list[EntryPoint]:
    """List the entry points of the game's own distribution, and those of others that give it a feature."""
    registry().features(game)  # so that every broken plugin is known
    working = [each for each in entry_points(group="turnloom") if each.name not in registry().failures]
    working.sort(key=lambda each: (each.name != game, each.name))
    own = next(each for each in working if game in Registry([each]).games())
    offered = Registry([own]).features(game).keys()

    def is_needed(other: EntryPoint) -> bool:
        if other.dist and own.dist and other.dist.name == own.dist.name:
            return not registry().is_built_in(other.module)  # each of those would slow the start
        return other.name != game and Registry([own, other]).features(game).keys() != offered

    return [each for each in working if each is own or is_needed(each)]


def _package_of(reference: str) -> str:
    return re.split(r"[.:]", reference)[0]


def _imports(file: Path) -> list[str]:
    """List the modules that a file may import by their absolute names, even within a function."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError, ValueError:  # It may be data. If it is imported, the trial says what is wrong.
        return []
    return [name for node in ast.walk(tree) for level, name in names_imported(node) if not level]


def _files_of(package: str) -> dict[str, Path]:
    """Find the files of a top-level package or module. There are none if it is not installed."""
    spec = None if package == "__main__" else find_spec(package)
    if spec and spec.submodule_search_locations:
        return {name: path for each in spec.submodule_search_locations for name, path in _walk(Path(each), package)}
    return {f"{package}.py": Path(spec.origin)} if spec and spec.origin and spec.origin.endswith(".py") else {}


def _named_beside(module: Path | None) -> dict[str, Path]:
    """Find the files and folders beside a lone module whose names are quoted in it, or in another of those files.

    The rest of its folder is left out, as whatever is packed is published.
    """
    if not module:
        return {}
    beside = {path.name: path for path in module.parent.iterdir()}
    found: dict[str, Path] = {}
    unread = [module]
    while unread:
        for name in _QUOTED_NAME.findall(unread.pop().read_text(encoding="utf-8", errors="replace")):
            if path := beside.pop(name, None):
                files = dict(_walk(path, name))
                found |= files
                unread += files.values()
    return found


def _walk(path: Path, name: str) -> Iterator[tuple[str, Path]]:
    """Give each file at or under a path, with its name in the archive. Bundles and tools' folders are passed over."""
    if path.is_file() and not _LEFT_OUT.search(name):
        yield name, path
    elif path.is_dir() and not _LEFT_OUT.search(f"{name}/") and path.name != "node_modules":
        inside = {each.name: each for each in path.iterdir()}
        is_loop = path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve())
        if not (is_loop or inside.keys() & {MARK, "pyvenv.cfg"}):
            for each in inside.values():
                yield from _walk(each, f"{name}/{each.name}")


def _recorded_files(owners: list[Distribution]) -> dict[str, Path]:
    paths = {file.as_posix(): Path(file.locate()) for each in owners for file in each.files or ()}
    return {name: path for name, path in paths.items() if path.is_file() and not _LEFT_OUT.search(name)}


def _requirements(library: Distribution) -> list[str]:
    return [_normal(re.split(r"[^\w.-]", each)[0]) for each in library.requires or () if "extra ==" not in each]


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
