"""Rewrites ordinary Python that Numba cannot compile into Python that it can, with the same meaning and lines.

A generator that `any`, `all`, `sum`, `min`, `max` or `next` consumes becomes a helper function with a loop. So does a
lambda that is given as `key=`. Constant lists, sets and dicts become tuples and arrays. Plain runs never see any of it.
"""

import ast
import builtins
import math
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from enum import EnumType
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from turnloom.portable.advice import ORIGINALS, is_authors
from turnloom.portable.constants import as_constant, look_up, look_up_or
from turnloom.portable.sources import definition_of, is_unedited

_EXTREME = """
_found = False
for _item in ITEMS:
    _key = KEY
    if not _found:
        _found, _best, _best_key = True, _item, _key
    elif _key {} _best_key:
        _best, _best_key = _item, _key
if _found:
    return _best
OTHERWISE"""
_SUM = """
_total, _lost = START, 0
for _item in ITEMS:
    _total, _lost = _total + _item, _lost + _rounded_away(_total, _item)
return _total + _lost"""
_LOOPS = {
    "any": "for _item in ITEMS:\n    if _item:\n        return True\nreturn False",
    "all": "for _item in ITEMS:\n    if not _item:\n        return False\nreturn True",
    "sum": _SUM,
    "min": _EXTREME.format("<"),
    "max": _EXTREME.format(">"),
    "next": "for _item in ITEMS:\n    return _item\nOTHERWISE",
    "sorted": """
_items, _keys, _step = [], [], -1 if REVERSE else 1
for _item in ITEMS:
    _keys.append((KEY, _step * len(_items)))
    _items.append(_item)
_keys.sort()
return [_items[_step * _pair[1]] for _pair in _keys[::_step]]""",
}
"""The body of the helper that stands for each built-in function. A word in capitals is filled in from the call."""
_KEYWORDS = {"sum": {"start"}, "min": {"key", "default"}, "max": {"key", "default"}, "sorted": {"key", "reverse"}}
_WHEN_EMPTY = {"min": "ValueError", "max": "ValueError", "next": "StopIteration"}
_TAKE_ANY_ITERABLE = ("list", "set", "sorted", "tuple")
_SCOPES = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


def rounded_away(total: Any, item: Any) -> Any:
    """Return what adding an item loses to rounding, which Python's `sum` adds back. It is Knuth's two-sum."""
    added = (total + item) - total
    lost = (total - ((total + item) - added)) + (item - added)
    return lost if math.isfinite(lost) else 0


CALLED = (look_up, look_up_or, rounded_away)
"""The plain functions that rewritten code may call."""


@cache
def rewritten(function: Any) -> list[Any]:
    """Return the function to compile in place of this one, and then any new helpers that it calls."""
    is_final = function in ORIGINALS or not is_authors(function)
    if is_final or not isinstance(definition := definition_of(function), ast.FunctionDef) or not is_unedited(function):
        return [function]
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    scope = {**function.__globals__, **{name: cell.cell_contents for name, cell in cells}}
    scope |= {f"_{each.__name__}": each for each in CALLED}
    rewriter, own = _Rewriter(definition, scope), deepcopy(definition)
    own.body = [rewriter.visit(statement) for statement in own.body]
    # Outside its class, `super` is a mere name. Numba then refuses that line alone, and not all the method's bytecode.
    if ast.dump(own) == ast.dump(definition) and "__class__" not in function.__code__.co_freevars:
        return [function]
    main, *helpers = made = [_defined(each, function, scope) for each in (own, *rewriter.helpers)]
    main.__defaults__, main.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    scope.update({helper.__name__: helper for helper in helpers})
    ORIGINALS.update(dict.fromkeys(made, function))
    return made


def _defined(definition: ast.FunctionDef, original: Any, scope: dict[str, Any]) -> FunctionType:
    """Make a function without running its definition, which would evaluate its decorators and annotations again."""
    definition.decorator_list, definition.args.defaults = [], []
    module = compile(ast.fix_missing_locations(ast.Module([definition], [])), original.__code__.co_filename, "exec")
    code = next(each for each in module.co_consts if getattr(each, "co_name", None) == definition.name)
    return FunctionType(code, scope)


class _Rewriter(ast.NodeTransformer):
    """Rewrites one function's statements. It adds the constants that they need to `scope`, and collects `helpers`."""

    def __init__(self, definition: ast.FunctionDef, scope: dict[str, Any]) -> None:
        self.helpers, self._scope, self._name = list[ast.FunctionDef](), scope, definition.name
        self._locals = set(_names_bound(definition)) - {definition.name}
        self._empty_lists = _names_bound_only_to_empty_lists(definition)
        self._lent_lists = self._empty_lists & _names_only_lent(definition)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign) -> ast.AST:
        """Show Numba the items' type for an empty list that only another function fills: its annotation's, or `int`."""
        name = getattr(node.targets[0] if isinstance(node, ast.Assign) else node.target, "id", "")
        if name not in self._lent_lists:
            return self.generic_visit(node)
        example = self._example_of(getattr(getattr(node, "annotation", None), "slice", None))
        added = ast.parse(f"{name}.append({example}); {name}.pop()").body
        for each in (inner for statement in added for inner in ast.walk(statement)):
            ast.copy_location(each, node)
        return ast.copy_location(ast.If(ast.Constant(True), [node, *added], []), node)

    visit_AnnAssign = visit_Assign  # noqa: N815

    def _example_of(self, annotation: ast.expr | None) -> str:
        match annotation:
            case ast.Subscript(ast.Name("tuple"), ast.Tuple(parts)):
                return f"({', '.join(map(self._example_of, parts))},)"
            case ast.Name("float" | "bool" as kind):
                return f"{kind}(0)"
            case ast.expr() if isinstance(enum := self._value_of(annotation), EnumType):
                return ast.unparse(self._constant(next(iter(enum)), annotation))
        return "0"

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        """Turn `+=` on a list that began empty into `extend`, from which Numba can learn its items' type."""
        self.generic_visit(node)
        if not (isinstance(node.op, ast.Add) and (name := getattr(node.target, "id", "")) in self._empty_lists):
            return node
        extend = ast.Attribute(ast.Name(name, ast.Load()), "extend", ast.Load())
        return ast.copy_location(ast.Expr(ast.Call(extend, [node.value], [])), node)

    def visit_Call(self, call: ast.Call) -> ast.expr:
        if isinstance(call.func, ast.Attribute) and (read := self._dict_method(call.func, call)):
            return read
        name = call.func.id if isinstance(call.func, ast.Name) else ""
        name = name if hasattr(builtins, name) and name not in self._locals and name not in self._scope else ""
        if name in (*_LOOPS, *_TAKE_ANY_ITERABLE, "len") and call.args:
            call.args[0] = self._keys_of(call.args[0], is_ordered=name != "len")
        self.generic_visit(call)
        if _has(call, ast.NamedExpr) or any(isinstance(each, ast.Starred) for each in call.args):
            return call  # `:=` would set the helper's variable, and not the function's
        if name in _LOOPS and call.args and (parts := self._parts_of(name, call)):
            return self._helper(call, ast.parse(_LOOPS[name]).body, parts)
        if name in _TAKE_ANY_ITERABLE and call.args and isinstance(items := call.args[0], ast.GeneratorExp):
            call.args[0] = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
            return call.args[0] if name == "list" and len(call.args) == 1 else call
        return call

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        if isinstance(node.ctx, ast.Load) and type(table := self._value_of(node.value)) is dict:
            return self._look_up("_look_up", table, [self.visit(node.slice)], node)
        self.generic_visit(node)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        if not isinstance(node.ops[-1], ast.In | ast.NotIn):
            return self._with_lists_as_they_are(node)
        among = node.comparators[-1]
        if isinstance(among, ast.Set) and not _has(among, ast.Starred):
            node.comparators[-1] = ast.copy_location(ast.Tuple(among.elts, ast.Load()), among)
        node.comparators[-1] = self._keys_of(node.comparators[-1], is_ordered=False)
        self.generic_visit(node)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        """Turn `not (a and b)` into a condition, so that `a` and `b` need not have one type."""
        self.generic_visit(node)
        if isinstance(node.op, ast.Not) and isinstance(node.operand, ast.BoolOp):
            return ast.copy_location(ast.IfExp(node.operand, ast.Constant(False), ast.Constant(True)), node)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        return self._with_lists_as_they_are(node)

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        node.iter = self._keys_of(node.iter, is_ordered=True)
        return self.generic_visit(node)

    visit_comprehension = visit_For

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        value = self._value_of(node)
        if type(value) is range:  # Numba has no constant of that type
            self._scope["_range"], bounds = range, map(ast.Constant, (value.start, value.stop, value.step))
            return ast.copy_location(ast.Call(ast.Name("_range", ast.Load()), list(bounds), []), node)
        return self.generic_visit(node) if as_constant(value) is value else self._constant(value, node)

    visit_Attribute = visit_Name  # noqa: N815

    # Constants.

    def _value_of(self, node: ast.AST) -> Any:
        """Return the constant that a global name, or a module's attribute, stands for. Otherwise return None."""
        if isinstance(node, ast.Attribute) and isinstance(module := self._value_of(node.value), ModuleType):
            return vars(module).get(node.attr)
        return self._scope.get(node.id) if isinstance(node, ast.Name) and node.id not in self._locals else None

    def _constant(self, value: Any, place: ast.AST) -> ast.expr:
        self._scope[name := f"_constant_{len(self._scope)}"] = as_constant(value)
        return ast.copy_location(ast.Name(name, ast.Load()), place)

    def _keys_of(self, node: ast.expr, *, is_ordered: bool) -> ast.expr:
        """Replace a constant dict by its keys. A set's order is an accident, so it is replaced only if that is moot."""
        kind = type(value := self._value_of(node))
        return (
            self._constant(list(value), node) if kind is dict or (kind in (set, frozenset) and not is_ordered) else node
        )

    def _dict_method(self, method: ast.Attribute, call: ast.Call) -> ast.expr | None:
        if type(table := self._value_of(method.value)) is not dict or call.keywords:
            return None
        if method.attr == "get" and len(call.args) == 2:
            return self._look_up("_look_up_or", table, list(map(self.visit, call.args)), call)
        is_listing = method.attr in ("keys", "values", "items") and not call.args
        return self._constant(list(getattr(table, method.attr)()), call) if is_listing else None

    def _look_up(self, function: str, table: dict[Any, Any], given: list[ast.expr], place: ast.AST) -> ast.expr:
        columns = [self._constant(list(each), place) for each in (table, table.values())]
        return ast.copy_location(ast.Call(ast.Name(function, ast.Load()), [*columns, *given], []), place)

    def _with_lists_as_they_are(self, node: ast.BinOp | ast.Compare) -> ast.expr:
        """Leave a constant list for Numba to refuse where, as a tuple, it could be added to or equal to a tuple."""
        operands = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.left, *node.comparators]
        if not any(type(self._value_of(each)) is list for each in operands):
            self.generic_visit(node)
        return node

    # Loops.

    def _parts_of(self, name: str, call: ast.Call) -> dict[str, Any] | None:
        """Return what fills in a built-in function's loop, or None if Numba can have the call as it is."""
        given, (items, *more) = {each.arg: each.value for each in call.keywords}, call.args
        if not set(given).issubset(_KEYWORDS.get(name, ())):
            return None
        if more and name in ("min", "max"):
            items, more = ast.Tuple(call.args, ast.Load()), []
        is_generator = isinstance(items, ast.GeneratorExp)
        is_needed = {"any": True, "all": True, "sorted": "key" in given, "next": is_generator}
        if len(more) > (name in ("sum", "next")) or not is_needed.get(name, is_generator or bool(given)):
            return None
        item, key = ast.Name("_item", ast.Load()), given.get("key")
        default = more[0] if more else given.get("default")
        empty = ast.Raise(ast.Call(ast.Name(_WHEN_EMPTY.get(name, ""), ast.Load()), [ast.Constant("no items")], []))
        own = {name for each in getattr(items, "generators", ()) for name in _names_bound(each.target)}
        if key and is_generator and own & _names_read(key):  # in one loop, the generator's variable would hide it
            items = ast.ListComp(items.elt, items.generators)  # type: ignore[attr-defined]
        return {
            "ITEMS": items,
            "KEY": self._applied(key, item) if key else item,
            "START": more[0] if more else given.get("start", ast.Constant(0)),
            "REVERSE": given.get("reverse", ast.Constant(False)),
            "DEFAULT": default,
            "OTHERWISE": ast.Return(ast.Name("_default", ast.Load())) if default else empty,
        }

    def _applied(self, key: ast.expr, item: ast.expr) -> ast.expr:
        if not (isinstance(key, ast.Lambda) and len(key.args.args) == 1 and not key.args.defaults):
            return ast.Call(key, [item], [])
        return self._call_of_helper(key, [ast.Return(key.body)], {key.args.args[0].arg: item}, [key])

    def _helper(self, call: ast.Call, template: list[ast.stmt], parts: dict[str, Any]) -> ast.expr:
        """Return a call of a new helper, whose body is the template with the parts filled in."""
        for node in [each for statement in template for each in ast.walk(statement)]:
            ast.copy_location(node, call)
        # Python works these out once, before any item, and even if they are not needed.
        passed = {f"_{name.lower()}": parts[name] for name in ("START", "REVERSE", "DEFAULT") if parts[name]}
        parts |= {name: ast.Name(f"_{name.lower()}", ast.Load()) for name in ("START", "REVERSE")}
        body = _Filler(parts).visit(ast.Module(template, [])).body
        return self._call_of_helper(call, body, passed, [parts["ITEMS"], parts["KEY"]])

    def _call_of_helper(
        self, place: ast.AST, body: list[ast.stmt], passed: dict[str, ast.expr], reading: list[ast.expr]
    ) -> ast.expr:
        """Define a helper, and call it with the `passed` values and the variables that the `reading` parts need."""
        needed = sorted({name for part in reading for name in _names_read(part)} & self._locals)
        passed = passed | {name: ast.Name(name, ast.Load()) for name in needed}
        name = f"_{self._name}_{len(self.helpers)}"
        (helper,) = ast.parse(f"def {name}({', '.join(passed)}): pass").body
        assert isinstance(helper, ast.FunctionDef)
        for node in ast.walk(helper):
            ast.copy_location(node, place)
        helper.body = body
        self.helpers.append(helper)
        return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(passed.values()), []), place)


class _Filler(ast.NodeTransformer):
    """Fills in a template. Its loop over `ITEMS` becomes the generator's own loops and conditions."""

    def __init__(self, parts: dict[str, Any]) -> None:
        self._parts = parts

    def visit_Name(self, node: ast.Name) -> Any:
        return self._parts.get(node.id, node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        return self._parts[node.value.id] if isinstance(node.value, ast.Name) else self.generic_visit(node)

    def visit_For(self, loop: ast.For) -> Any:
        self.generic_visit(loop)
        if not isinstance(items := loop.iter, ast.GeneratorExp):
            return loop
        body = [ast.copy_location(ast.Assign([loop.target], items.elt), items.elt), *loop.body]
        for each in reversed(items.generators):
            for condition in reversed(each.ifs):
                body = [ast.copy_location(ast.If(condition, body, []), condition)]
            body = [ast.copy_location(ast.For(each.target, each.iter, body, []), each.iter)]
        return body


def _has(node: ast.AST, kinds: Any) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(node))


def _names_bound(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load):
            yield each.id
        elif isinstance(each, ast.arg):
            yield each.arg
        elif isinstance(each, ast.FunctionDef | ast.MatchAs | ast.MatchStar) and each.name:
            yield each.name


def _names_bound_only_to_empty_lists(definition: ast.FunctionDef) -> set[str]:
    emptied, others = set[str](), Counter(_names_bound(definition))
    for node in ast.walk(definition):
        match node:
            case ast.Assign([ast.Name(name)], ast.List([])) | ast.AnnAssign(ast.Name(name), _, ast.List([])):
                emptied.add(name)
                others[name] -= 1
            case ast.AugAssign(ast.Name(name)):
                others[name] -= 1
    return {name for name in emptied if not others[name]}


def _names_only_lent(definition: ast.FunctionDef) -> set[str]:
    """Return the names that a function passes to a call, and neither adds items to nor gives a second name."""
    lent, filled = set[str](), set[str]()
    for node in ast.walk(definition):
        match node:
            case ast.Attribute(ast.Name(name), "append" | "extend" | "insert") | ast.AugAssign(ast.Name(name)):
                filled.add(name)
            case ast.Assign(_, ast.Name(name)):
                filled.add(name)
            case ast.Call(_, arguments, keywords):
                given = (*arguments, *[each.value for each in keywords])
                lent.update(each.id for each in given if isinstance(each, ast.Name))
    return lent - filled


def _names_read(node: ast.AST) -> set[str]:
    """Return the names that an expression takes from the scopes around it."""
    if isinstance(node, ast.Name):
        return {node.id}
    read = set[str]().union(*map(_names_read, ast.iter_child_nodes(node)))
    if isinstance(node, ast.Lambda):
        return read - set(_names_bound(node.args))
    if isinstance(node, _SCOPES):
        own = {name for each in node.generators for name in _names_bound(each.target)}
        return (read - own) | _names_read(node.generators[0].iter)
    return read
