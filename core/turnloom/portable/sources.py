"""Finding the source of a function."""

import ast
import linecache
import warnings
from functools import lru_cache
from types import CodeType
from typing import Any

from turnloom.portable.reach import codes_in


def definition_of(function: Any) -> ast.FunctionDef | ast.Lambda | None:
    """Return a function's syntax tree, which is shared and must not be changed. None means that it has no source."""
    code = function.__code__
    return _definitions(_source_of(function)).get((code.co_name, code.co_firstlineno))


def is_unedited(function: Any) -> bool:
    """Say whether a function's source still gives the code that is running. Its file may have changed since."""
    return function.__code__ in _codes(_source_of(function))


def _source_of(function: Any) -> str:
    return "".join(linecache.getlines(function.__code__.co_filename, function.__globals__))


@lru_cache(maxsize=64)
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef | ast.Lambda]:
    """Find a file's functions, each by its name and its first line, which is its first decorator's."""
    return {
        (
            getattr(node, "name", "<lambda>"),
            min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))),
        ): node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef | ast.Lambda)
    }


@lru_cache(maxsize=64)
def _codes(source: str) -> list[CodeType]:
    with warnings.catch_warnings(action="ignore"):  # importing the file has given them already
        return list(codes_in(compile(source, "", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)))
