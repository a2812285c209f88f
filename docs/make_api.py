"""Prints docs/api.md from the signatures and docstrings of the public names: `make reference`."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise

PUBLIC = {
    "turnloom": None,
    "turnloom.engine": None,
    "turnloom_sim.api": ["run", "validate", "verify", "tournament", "compare", "Settings"],
    "turnloom_sim.rl": None,
    "eram_tiles": None,
    "eram_tiles.progress": None,
    "codebreaker_master": None,
    "codebreaker_duel": None,
    "break_the_code": None,
}
"""By module, its names. None stands for its `__all__`."""


def page() -> str:
    parts = [
        "# API reference",
        "`make reference` writes this page from the docstrings. [Python](python.md) has the ideas.",
    ]
    for name, names in PUBLIC.items():
        module = import_module(name)
        parts += [f"## `{name}`", _summary(module.__doc__)]
        for each in sorted(names or module.__all__, key=str.lower):
            value = getattr(module, each)
            if (inspect.isclass(value) or inspect.isfunction(value)) and value.__module__ != "typing":
                parts += _entry(ast.parse(textwrap.dedent(inspect.getsource(value))).body[0])
    return "\n\n".join(filter(None, parts)) + "\n"


def _entry(node: ast.ClassDef | ast.FunctionDef) -> list[str]:
    if isinstance(node, ast.FunctionDef):
        return [f"### `{node.name}`", f"`{_signature(node)}`", _summary(ast.get_docstring(node))]
    members = [f"- `{name}`" + (f": {_summary(about)}" if about else "") for name, about in _members(node)]
    sentences = [_summary(ast.get_docstring(node))]
    for words, parts in ("Extends", node.bases), ("Generic in", node.type_params):
        if parts:
            sentences.append(f"{words} `{', '.join(map(ast.unparse, parts))}`.")
    return [f"### `{node.name}`", " ".join(sentences).strip(), "\n".join(members)]


def _members(cls: ast.ClassDef) -> Iterator[tuple[str, str | None]]:
    for node, following in pairwise([*cls.body, None]):
        if isinstance(node, ast.FunctionDef) and (node.name[0] != "_" or node.name == "__init__"):
            yield _signature(node), ast.get_docstring(node)
        elif isinstance(node, ast.AnnAssign) and (name := ast.unparse(node.target))[0] != "_":
            about = following.value.value if isinstance(following, ast.Expr) else None
            yield f"{name}: {ast.unparse(node.annotation)}", about


def _signature(node: ast.FunctionDef) -> str:
    decorators, result = " ".join(map(ast.unparse, node.decorator_list)), node.returns and ast.unparse(node.returns)
    if "property" in decorators or "cached" in decorators:
        return f"{node.name}: {result}"
    arguments = [each for each in ast.unparse(node.args).split(", ") if each not in ("self", "cls")]
    return f"{node.name}({', '.join(arguments)}) -> {result}"


def _summary(docstring: str | None) -> str:
    """In one paragraph, and without the examples, which `help` shows."""
    return " ".join((docstring or "").partition(">>>")[0].split())


if __name__ == "__main__":
    print(page(), end="")
