"""Refuses rules in which it would matter that a slice of a field is a view, where a list's slice is a copy.

A slice that is passed straight to a function, as in `self.shuffle(self.deck[:size])`, is meant as a window on its
field. A slice that is kept must not be written to, nor read after its field has changed. The check reads the source
and imports no Numba, so plain and compiled play refuse the same rules.
"""

import ast
import dis
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from types import FunctionType
from typing import Any, NamedTuple

from turnloom.portable.advice import refusal_at
from turnloom.portable.functions import PORTABLE, overwrite
from turnloom.portable.reach import codes_in, from_a_library, names_in, reach
from turnloom.portable.sources import definition_of

_STALE = "this slice is read after its field has changed, but it is a view and no copy: write `list(...)` around it"
_WRITTEN = "a write to this slice would change its field: write `list(...)` around it for a copy, or index the field"
_UNREAD = "a slice of a field is a view, and this source cannot be read to check it: write `list(...)` around it"
_SLICING = ("BUILD_SLICE", "BINARY_SLICE")
_PASSING_ON = ("enumerate", "zip", "reversed", "iter")


class _Array(NamedTuple):
    """One thing that an expression may stand for: the position itself, or an array in it."""

    field: str
    dimensions: int
    origin: ast.Subscript | str | None = None
    """The slice that made it, or the parameter by which it came into this function."""


_Arrays = frozenset[_Array]
_NOTHING, _POSITION = _Arrays(), _Array("", 0)


class _Summary(NamedTuple):
    written: _Arrays = _NOTHING
    returned: _Arrays = _NOTHING


def check_slices(
    functions: Iterable[Callable[..., Any]], arrays: Mapping[str, int], methods: Mapping[str, Any]
) -> None:
    """Raise NotPortable for a misleading slice in these functions, whose first parameter is a position or a view.

    `arrays` has the dimensions of each array attribute of that parameter, and `methods` its methods and properties.
    """
    functions = list(functions)
    if any(_has_slice(each) for each in reach(functions) if each not in PORTABLE and not _is_core(each)):
        analysis = _Analysis(arrays, methods)
        for function in functions:
            analysis.summary(function, (_Arrays([_POSITION]),))


class _Analysis:
    def __init__(self, arrays: Mapping[str, int], methods: Mapping[str, Any]) -> None:
        self.arrays, self.methods = arrays, methods
        self.files: dict[ast.Subscript, str] = {}
        """The file of each slice that has been met."""
        self._summaries: dict[object, _Summary] = {}

    def summary(self, function: Any, arguments: tuple[_Arrays, ...]) -> _Summary:
        """Find what a call with these arguments writes and returns."""
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        given = {
            name: _Arrays(each._replace(origin=name if each.field else None) for each in arrays)
            for name, arrays in zip(names, arguments, strict=False)
        }
        if (key := (function, *given.values())) not in self._summaries:
            self._summaries[key] = _Summary()  # for a function that calls itself
            if definition := definition_of(function):
                walk = _Walk(self, function, given)
                for part in definition.body if isinstance(definition.body, list) else [ast.Return(definition.body)]:
                    walk.visit(part)
                self._summaries[key] = _Summary(_Arrays(walk.written), _Arrays(walk.returned))
            elif function not in PORTABLE and (line := _first_kept_slice(function)):
                raise refusal_at(function.__code__.co_filename, line, _UNREAD)
        return self._summaries[key]


class _Walk(ast.NodeVisitor):
    """Follows one function in the order that it runs. Visiting an expression returns the arrays that it may be."""

    def __init__(self, analysis: _Analysis, function: Any, variables: dict[str, _Arrays]) -> None:
        self._analysis, self._function, self._variables = analysis, function, variables
        self._outside = dict(names_in(function))
        self.written, self.returned = set[_Array](), set[_Array]()
        self._slices, self._kept = dict[ast.Subscript, str](), set[ast.Subscript]()
        self._stale: set[ast.Subscript] = set()
        """The slices whose fields may have changed since they were cut."""
        self._stale_at_jumps: dict[type, set[ast.Subscript]] = {ast.Break: set(), ast.Continue: set()}

    def generic_visit(self, node: ast.AST) -> _Arrays:
        for child in ast.iter_child_nodes(node):
            self.visit(child)
        return _NOTHING

    # Statements.

    def visit_Assign(self, node: ast.Assign) -> None:
        target, value = node.targets[0], node.value
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple) and len(target.elts) == len(value.elts):
            pairs = list(zip(target.elts, map(self.visit, value.elts), strict=True))
        else:
            arrays = self.visit(value)
            pairs = [(each, arrays) for each in node.targets]
        for each, arrays in pairs:
            self._bind(each, arrays)

    def visit_NamedExpr(self, node: ast.NamedExpr | ast.AnnAssign) -> _Arrays:
        arrays: _Arrays = self.visit(node.value) if node.value else _NOTHING
        self._bind(node.target, arrays)
        return arrays

    visit_AnnAssign = visit_NamedExpr  # noqa: N815

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.visit(node.value)
        self._bind(node.target, _NOTHING)

    def visit_Return(self, node: ast.Return) -> None:
        self.returned |= self.visit(node.value) if node.value else _NOTHING
        self._stale = set()

    def visit_Break(self, node: ast.Break | ast.Continue) -> None:
        self._stale_at_jumps[type(node)] |= self._stale
        self._stale = set()

    visit_Continue = visit_Break  # noqa: N815

    def visit_If(self, node: ast.If) -> None:
        self.visit(node.test)
        before = self._stale.copy()
        self._run(node.body)
        after, self._stale = self._stale, before
        self._run(node.orelse)
        self._stale |= after

    def visit_For(self, node: ast.For) -> None:
        items = self.visit(node.iter)
        self._loop(lambda: self._bind(node.target, _items_of(self._read(items))), node.body, node.orelse)

    def visit_While(self, node: ast.While) -> None:
        self._loop(lambda: self.visit(node.test), node.body, node.orelse)

    def _loop(self, begin_turn: Callable[[], object], body: Iterable[ast.AST], otherwise: Iterable[ast.AST]) -> None:
        outer, self._stale_at_jumps = self._stale_at_jumps, {ast.Break: self._stale.copy(), ast.Continue: set()}
        for _ in range(2):  # the second turn meets what the first has changed
            begin_turn()
            self._run(body)
            self._stale |= self._stale_at_jumps[ast.Continue]
        self._stale |= self._stale_at_jumps[ast.Break]
        self._stale_at_jumps = outer
        self._run(otherwise)

    def _run(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    # Expressions.

    def visit_Name(self, node: ast.Name) -> _Arrays:
        return self._read(self._variables.get(node.id, _NOTHING))

    def visit_Attribute(self, node: ast.Attribute) -> _Arrays:
        if _POSITION not in self.visit(node.value):
            return _NOTHING
        if isinstance(member := self._analysis.methods.get(node.attr), property):
            return self._call(member.fget, [_Arrays([_POSITION])])
        dimensions = self._analysis.arrays.get(node.attr)
        return _Arrays([_Array(node.attr, dimensions)] if dimensions else [])

    def visit_Subscript(self, node: ast.Subscript) -> _Arrays:
        arrays: _Arrays = self.visit(node.value)
        self.visit(node.slice)
        if not isinstance(node.slice, ast.Slice):
            return _items_of(arrays)
        if self._function in PORTABLE or _is_core(self._function):
            return arrays
        self._analysis.files[node] = self._function.__code__.co_filename
        # A slice of a list of rows shares those rows too, so only a flat array's slice can mislead.
        return self._cut(_Arrays(each._replace(origin=node) if each.dimensions == 1 else each for each in arrays))

    def visit_IfExp(self, node: ast.IfExp) -> _Arrays:
        self.visit(node.test)
        return _Arrays(self.visit(node.body) | self.visit(node.orelse))

    def visit_Tuple(self, node: ast.Tuple | ast.List) -> _Arrays:
        return _Arrays(each._replace(dimensions=each.dimensions + 1) for item in node.elts for each in self.visit(item))

    visit_List = visit_Tuple  # noqa: N815

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> _Arrays:
        for generator in node.generators:
            self._bind(generator.target, _items_of(self.visit(generator.iter)))
            self._run(generator.ifs)
        return self.visit_Tuple(ast.Tuple([node.elt]))

    visit_GeneratorExp = visit_ListComp  # noqa: N815

    def visit_Call(self, node: ast.Call) -> _Arrays:
        owner = self.visit(node.func.value) if isinstance(node.func, ast.Attribute) else _NOTHING
        name, arguments = getattr(node.func, "attr", getattr(node.func, "id", "")), list(map(self.visit, node.args))
        function = self._analysis.methods.get(name) if _POSITION in owner else self._outside.get(name)
        named = {each.arg: self.visit(each.value) for each in node.keywords}
        if function is overwrite:
            self._write(arguments[0])
        elif isinstance(function, FunctionType) and not from_a_library(function):
            arguments = [owner, *arguments] if _POSITION in owner else arguments
            later = function.__code__.co_varnames[len(arguments) : function.__code__.co_argcount]
            return self._call(function, [*arguments, *[named.get(each, _NOTHING) for each in later]])
        return _NOTHING.union(*arguments) if name in _PASSING_ON else _NOTHING

    def _call(self, function: Any, arguments: list[_Arrays]) -> _Arrays:
        written, returned = self._analysis.summary(function, tuple(arguments))
        given = dict(zip(function.__code__.co_varnames, arguments, strict=False))

        def as_passed(array: _Array) -> _Arrays:
            if not isinstance(array.origin, str):
                return _Arrays([array])
            return _Arrays(
                array._replace(origin=each.origin) for each in given[array.origin] if each.field == array.field
            )

        for name, arrays in given.items():
            for array in arrays:
                if any(each.field == array.field and each.origin != name for each in written):
                    self._refuse(array, _STALE)
        self._write(_NOTHING.union(*map(as_passed, written)))
        return self._cut(_NOTHING.union(*map(as_passed, returned)))

    # What happens to arrays.

    def _cut(self, arrays: _Arrays) -> _Arrays:
        for array in arrays:
            if isinstance(array.origin, ast.Subscript):
                self._slices[array.origin] = array.field
                self._stale.discard(array.origin)
        return arrays

    def _bind(self, target: ast.expr, arrays: _Arrays) -> None:
        if isinstance(target, ast.Name):
            self._variables[target.id] = (
                _Arrays(self._variables.get(target.id, _NOTHING) - self._replaced(target.id)) | arrays
            )
            self._kept.update(each.origin for each in arrays if isinstance(each.origin, ast.Subscript))
        elif isinstance(target, ast.Tuple | ast.List):
            for each in target.elts:
                self._bind(each, _items_of(arrays) or _Arrays(each for each in arrays if each.origin is None))
        elif isinstance(target, ast.Subscript):
            self.visit(target.slice)
            self._write(self.visit(target.value))

    def _replaced(self, name: str) -> set[_Array]:
        """Return the stale slices in a variable, which an assignment drops. It may keep the others on another path."""
        return {each for each in self._variables.get(name, ()) if each.origin in self._stale}

    def _read(self, arrays: _Arrays) -> _Arrays:
        for array in arrays:
            if array.origin in self._stale:
                self._refuse(array, _STALE)
        return arrays

    def _write(self, arrays: _Arrays) -> None:
        for array in arrays:
            if array.origin in self._kept or _is_whole_slice(array.origin):
                self._refuse(array, _WRITTEN)
            self._stale.update(each for each, field in self._slices.items() if field == array.field)
            self.written.add(array if isinstance(array.origin, str) else array._replace(origin=None))

    def _refuse(self, array: _Array, advice: str) -> None:
        if isinstance(array.origin, ast.Subscript):
            raise refusal_at(self._analysis.files[array.origin], array.origin.lineno, advice)


def _items_of(arrays: _Arrays) -> _Arrays:
    return _Arrays(
        each._replace(dimensions=each.dimensions - 1) for each in arrays if each.dimensions > 1 or not each.field
    )


def _is_whole_slice(origin: object) -> bool:
    part = getattr(origin, "slice", None)
    return isinstance(part, ast.Slice) and not (part.lower or part.upper or part.step)


def _is_core(function: Any) -> bool:
    return (function.__module__ or "").partition(".")[0] == "turnloom"


def _steps_of(function: Any) -> list[dis.Instruction]:
    return [step for code in codes_in(function.__code__) for step in dis.get_instructions(code)]


def _is_slicing(step: dis.Instruction) -> bool:
    return step.opname in _SLICING or isinstance(step.argval, slice)  # a slice with constant bounds is a constant


def _has_slice(function: Any) -> bool:
    return any(map(_is_slicing, _steps_of(function)))


def _first_kept_slice(function: Any) -> int | None:
    """Find the line at which a function that has no source, as in a piped script, gives a slice a name."""
    for step, following in pairwise(each for each in _steps_of(function) if each.argrepr != "[]"):
        if _is_slicing(step) and following.opname.startswith(("STORE_FAST", "STORE_DEREF")):
            return step.line_number
    return None
