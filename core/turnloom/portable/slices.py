"""Refuses rules in which it would matter that a slice or a row of a field is a view.

A list's slice is a copy. A slice that is passed straight to a function, as in `self.shuffle(self.deck[:size])`, is
meant as a window on its field. A slice that is kept must not be written to, nor read after its field has changed.

A list's row stays as it is when another takes its place, where a field's row is overwritten. So a row that is kept must
not be used after a row of its field is assigned.

The check reads the source and imports no Numba, so plain and compiled play refuse the same rules.
"""

import ast
import dis
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from types import FunctionType
from typing import Any, NamedTuple

from attrs import Factory, define

from turnloom.portable.advice import Fault, is_authors, refusal_of
from turnloom.portable.functions import PORTABLE, overwrite
from turnloom.portable.reach import codes_in, from_a_library, names_in, reach
from turnloom.portable.sources import definition_of

_STALE = "this slice is read after its field has changed, but it is a view and no copy: write `list(...)` around it"
_WRITTEN = "a write to this slice would change its field: write `list(...)` around it for a copy, or index the field"
_REPLACED = (
    "a row is a view, and this one is used after a row is assigned: write `list(...)` around each row to keep it"
)
_REARRANGED = "this moves rows, which are views and would overwrite each other: move their numbers or their items"
_UNREAD = "a slice of a field is a view, and this source cannot be read to check it: write `list(...)` around it"
_SLICING = ("BUILD_SLICE", "BINARY_SLICE")
_PASSING_ON = ("enumerate", "zip", "reversed", "iter")
_COLLECTING = ("list", "tuple", "sorted")
_MOST_ROUNDS = 4


class _Array(NamedTuple):
    """One thing that an expression may stand for: the position itself, or an array in it."""

    field: str
    dimensions: int
    origin: ast.Subscript | str | None = None
    """The slice that made it, or the parameter by which it came into this function."""
    taken: _Row | None = None
    """Where it was taken from a field that has rows, if it is a row, a part of one, or a list of some."""


class _Row(NamedTuple):
    """An expression that takes one or more rows from a field."""

    node: ast.expr
    field: str
    fault: Fault
    """What to report if those rows are used after they may have been overwritten."""


_Arrays = frozenset[_Array]
_NOTHING, _POSITION = _Arrays(), _Array("", 0)


class _Summary(NamedTuple):
    written: _Arrays = _NOTHING
    returned: _Arrays = _NOTHING
    assigned: frozenset[str] = frozenset()
    """The fields in which a row is assigned."""


@define
class _Path:
    """What may be so at one point of a function."""

    variables: dict[str, _Arrays] = Factory(dict)
    stale: set[object] = Factory(set)
    """The slices whose fields may have changed since they were cut, and the rows that may have been assigned."""

    def __or__(self, other: _Path) -> _Path:
        names = self.variables | other.variables
        either = {name: self.variables.get(name, _NOTHING) | other.variables.get(name, _NOTHING) for name in names}
        return _Path(either, self.stale | other.stale)

    def copy(self) -> _Path:
        return self | _Path()


def check_slices(
    functions: Iterable[Callable[..., Any]], arrays: Mapping[str, int], methods: Mapping[str, Any]
) -> None:
    """Raise NotPortable for the misleading slices and rows in functions whose first parameter is a position or a view.

    `arrays` has the dimensions of each array attribute of that parameter, and `methods` its methods and properties.
    """
    functions = list(functions)
    checked = (each for each in reach(functions) if each not in PORTABLE and is_authors(each))
    has_views = max(arrays.values(), default=0) > 1 or any(map(_has_slice, checked))
    if has_views and (faults := _Analysis(arrays, methods).faults_of(functions)):
        raise refusal_of(faults)


class _Analysis:
    def __init__(self, arrays: Mapping[str, int], methods: Mapping[str, Any]) -> None:
        self.arrays, self.methods, self.faults = arrays, methods, list[Fault]()
        self.files: dict[ast.Subscript, str] = {}
        """The file of each slice that has been met."""
        self._summaries: dict[object, _Summary] = {}
        self._assumed: dict[object, _Summary] = {}
        """The summary that has stood in for each recursive call."""
        self._unfinished = set[object]()

    def faults_of(self, functions: list[Callable[..., Any]]) -> list[Fault]:
        """Follow the functions, and do so again for as long as that shows more of what a recursive call does."""
        for _ in range(_MOST_ROUNDS):
            for function in functions:
                self.summary(function, (_Arrays([_POSITION]),), None)
            found = {key: self._summaries[key] for key in self._assumed}
            if found == self._assumed:
                break
            self._assumed, self._summaries = found, {}
        return self.faults

    def summary(self, function: Any, arguments: tuple[_Arrays, ...], caller: Fault | None) -> _Summary:
        """Find what a call with these arguments writes and returns. If Turnloom moves rows, `caller` is to blame."""
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        given = {
            name: _Arrays(each._replace(origin=name if each.field else None) for each in arrays)
            for name, arrays in zip(names, arguments, strict=False)
        }
        if (key := (function, *given.values())) in self._unfinished:
            return self._assumed.setdefault(key, _Summary())
        if key not in self._summaries:
            self._unfinished.add(key)
            self._summaries[key] = self._follow(function, given, None if is_authors(function) else caller)
            self._unfinished.remove(key)
        return self._summaries[key]

    def _follow(self, function: Any, given: dict[str, _Arrays], caller: Fault | None) -> _Summary:
        if not (definition := definition_of(function)):
            if function not in PORTABLE and (line := _first_kept_slice(function)):
                self.faults.append(Fault(function.__code__.co_filename, line, _UNREAD))
            return _Summary()
        walk = _Walk(self, function, given, caller)
        for part in definition.body if isinstance(definition.body, list) else [ast.Return(definition.body)]:
            walk.visit(part)
        return _Summary(_Arrays(walk.written), _Arrays(walk.returned), frozenset(walk.assigned))


class _Walk(ast.NodeVisitor):
    """Follows one function in the order that it runs. Visiting an expression returns the arrays that it may be."""

    def __init__(self, analysis: _Analysis, function: Any, variables: dict[str, _Arrays], caller: Fault | None) -> None:
        self._analysis, self._function, self._path, self._caller = analysis, function, _Path(variables), caller
        self._outside = dict(names_in(function))
        self.written, self.returned, self.assigned = set[_Array](), set[_Array](), set[str]()
        self._slices, self._kept = dict[ast.Subscript, str](), set[ast.Subscript]()
        self._rows = {each.taken for arrays in variables.values() for each in arrays if each.taken}
        self._jumps: dict[type, _Path] = {ast.Break: _Path(), ast.Continue: _Path()}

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
            # In a swap, the first store changes what the second one reads.
            self._bind(each, self._read(arrays) if isinstance(each, ast.Subscript) else arrays)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> _Arrays:
        arrays: _Arrays = self.visit(node.value)
        self._either([ast.Assign([node.target], node.value)], [])  # an `and` or an `or` may skip it
        return arrays

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._bind(node.target, self.visit(node.value))

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        arrays = self.visit(node.value)
        self._bind(node.target, self.visit(node.target) | arrays if isinstance(node.target, ast.Name) else _NOTHING)

    def visit_Return(self, node: ast.Return) -> None:
        self.returned |= self.visit(node.value) if node.value else _NOTHING
        self._path = _Path()

    def visit_Break(self, node: ast.Break | ast.Continue) -> None:
        self._jumps[type(node)] |= self._path
        self._path = _Path()

    visit_Continue = visit_Break  # noqa: N815

    def visit_If(self, node: ast.If) -> None:
        self.visit(node.test)
        self._either(node.body, node.orelse)

    def visit_Match(self, node: ast.Match) -> None:
        self.visit(node.subject)
        self._either([], *[[case] for case in node.cases])

    def _either(self, *branches: Iterable[ast.AST]) -> None:
        before, after = self._path, _Path()
        for branch in branches:
            self._path = before.copy()
            self._run(branch)
            after |= self._path
        self._path = after

    def visit_For(self, node: ast.For) -> None:
        items = self.visit(node.iter)
        self._loop(lambda: self._bind(node.target, self._items(self._read(items), node.iter)), node.body, node.orelse)

    def visit_While(self, node: ast.While) -> None:
        self._loop(lambda: self.visit(node.test), node.body, node.orelse)

    def _loop(self, begin_turn: Callable[[], object], body: Iterable[ast.AST], otherwise: Iterable[ast.AST]) -> None:
        outer, self._jumps = self._jumps, {ast.Break: self._path.copy(), ast.Continue: _Path()}
        for _ in range(2):  # the second turn meets what the first has changed
            begin_turn()
            self._run(body)
            self._path |= self._jumps[ast.Continue]
            self._jumps[ast.Break] |= self._path
        self._path, self._jumps = self._jumps[ast.Break], outer
        self._run(otherwise)

    def _run(self, nodes: Iterable[ast.AST]) -> None:
        for node in nodes:
            self.visit(node)

    # Expressions.

    def visit_Name(self, node: ast.Name) -> _Arrays:
        return self._read(self._path.variables.get(node.id, _NOTHING))

    def visit_Attribute(self, node: ast.Attribute) -> _Arrays:
        if _POSITION not in self.visit(node.value):
            return _NOTHING
        if isinstance(member := self._analysis.methods.get(node.attr), property):
            return self._call(member.fget, [_Arrays([_POSITION])], node)
        dimensions = self._analysis.arrays.get(node.attr)
        return _Arrays([_Array(node.attr, dimensions)] if dimensions else [])

    def visit_Subscript(self, node: ast.Subscript) -> _Arrays:
        arrays: _Arrays = self.visit(node.value)
        self.visit(node.slice)
        if not isinstance(node.slice, ast.Slice):
            return self._items(arrays, node)
        arrays = self._take(arrays, node)
        if self._function in PORTABLE or not is_authors(self._function):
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
        outer = self._path.variables.copy()
        for generator in node.generators:
            self._bind(generator.target, self._items(self.visit(generator.iter), generator.iter))
            self._run(generator.ifs)
        items = self.visit_Tuple(ast.Tuple([node.elt]))
        self._path.variables = outer
        return items

    visit_GeneratorExp = visit_ListComp  # noqa: N815

    def visit_Call(self, node: ast.Call) -> _Arrays:
        owner = self.visit(node.func.value) if isinstance(node.func, ast.Attribute) else _NOTHING
        name, arguments = getattr(node.func, "attr", getattr(node.func, "id", "")), list(map(self.visit, node.args))
        function = self._analysis.methods.get(name) if _POSITION in owner else self._outside.get(name)
        named = {each.arg: self.visit(each.value) for each in node.keywords}
        if name in ("append", "extend") and isinstance(items := getattr(node.func, "value", None), ast.Name):
            added = _NOTHING.union(*arguments)
            self._bind(
                items,
                owner
                | _Arrays(
                    each._replace(dimensions=each.dimensions + (name == "append")) for each in added if each.taken
                ),
            )
        elif function is overwrite:
            self._write(arguments[0])
        elif isinstance(function, FunctionType) and not from_a_library(function):
            arguments = [owner, *arguments] if _POSITION in owner else arguments
            later = function.__code__.co_varnames[len(arguments) : function.__code__.co_argcount]
            return self._call(function, [*arguments, *[named.get(each, _NOTHING) for each in later]], node)
        if name in _COLLECTING and arguments:
            return _Arrays(each for each in self._take(arguments[0], node) if each.dimensions > 1 and each.taken)
        return _NOTHING.union(*arguments) if name in _PASSING_ON else _NOTHING

    def _call(self, function: Any, arguments: list[_Arrays], node: ast.expr) -> _Arrays:
        written, returned, assigned = self._analysis.summary(function, tuple(arguments), self._fault(node, _REARRANGED))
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
        for field in assigned:
            self._assign_row(field, None)
        returned = self._cut(_NOTHING.union(*map(as_passed, returned)))
        return _Arrays(self._as_taken(each, node) if each.taken else each for each in returned)

    # What happens to arrays.

    def _cut(self, arrays: _Arrays) -> _Arrays:
        for array in arrays:
            if isinstance(array.origin, ast.Subscript):
                self._slices[array.origin] = array.field
                self._path.stale.discard(array.origin)
        return arrays

    def _items(self, arrays: _Arrays, node: ast.expr) -> _Arrays:
        return _items_of(self._take(arrays, node))

    def _take(self, arrays: _Arrays, node: ast.expr) -> _Arrays:
        """Note that an expression takes rows from any of these arrays that is a whole field of rows."""
        return _Arrays(self._as_taken(each, node) if self._has_rows(each) else each for each in arrays)

    def _as_taken(self, array: _Array, node: ast.expr) -> _Array:
        self._rows.add(row := _Row(node, array.field, self._fault(node, _REPLACED)))
        self._path.stale.discard(row)
        return array._replace(taken=row)

    def _has_rows(self, array: _Array) -> bool:
        return not array.taken and array.dimensions == 2 == self._analysis.arrays.get(array.field)

    def _assign_row(self, field: str, index: int | None) -> None:
        """Note that a row is overwritten. The index is None unless it is a constant."""
        self.assigned.add(field)
        self._path.stale.update(
            row for row in self._rows if row.field == field and (index is None or _index_of(row.node) in (None, index))
        )

    def _bind(self, target: ast.expr, arrays: _Arrays) -> None:
        if isinstance(target, ast.Name):
            self._path.variables[target.id] = arrays
            self._kept.update(each.origin for each in arrays if isinstance(each.origin, ast.Subscript))
        elif isinstance(target, ast.Tuple | ast.List):
            for each in target.elts:
                self._bind(each, self._items(arrays, each) or _Arrays(each for each in arrays if each.origin is None))
        elif isinstance(target, ast.Subscript):
            self.visit(target.slice)
            self._write(changed := self.visit(target.value))
            for array in filter(self._has_rows, changed):
                self._assign_row(array.field, _index_of(target))

    def _read(self, arrays: _Arrays) -> _Arrays:
        for array in arrays:
            if array.origin in self._path.stale:
                self._refuse(array, _STALE)
            elif array.taken and array.taken in self._path.stale:
                self._analysis.faults.append(array.taken.fault)
        return arrays

    def _write(self, arrays: _Arrays) -> None:
        for array in arrays:
            if array.origin in self._kept or _is_whole_slice(array.origin):
                self._refuse(array, _WRITTEN)
            self._path.stale.update(each for each, field in self._slices.items() if field == array.field)
            self.written.add(array._replace(origin=array.origin if isinstance(array.origin, str) else None, taken=None))

    def _refuse(self, array: _Array, advice: str) -> None:
        if isinstance(array.origin, ast.Subscript):
            self._analysis.faults.append(Fault(self._analysis.files[array.origin], array.origin.lineno, advice))

    def _fault(self, node: ast.expr, advice: str) -> Fault:
        return self._caller or Fault(self._function.__code__.co_filename, node.lineno, advice)


def _items_of(arrays: _Arrays) -> _Arrays:
    return _Arrays(
        each._replace(dimensions=each.dimensions - 1) for each in arrays if each.dimensions > 1 or not each.field
    )


def _is_whole_slice(origin: object) -> bool:
    part = getattr(origin, "slice", None)
    return isinstance(part, ast.Slice) and not (part.lower or part.upper or part.step)


def _index_of(node: ast.expr) -> int | None:
    """Return the index of an expression such as `rows[1]`, or None unless it is a constant from 0 up."""
    match node:
        case ast.Subscript(slice=ast.Constant(int(index))):
            return index
    return None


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
