"""Two passes that give a compiled function's variables Python's meaning."""

import dis
from typing import Any

from numba.core import ir, ir_utils, types
from numba.core.analysis import compute_use_defs
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import intrinsic


@register_pass(mutates_CFG=False, analysis_only=False)
class KeepUnusedValues(FunctionPass):
    """Keeps a value that is never read. Beside a comprehension Numba would drop it, and any error that it raises."""

    _name = "turnloom_keep_unused_values"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        if not any(any(block.find_exprs("make_function")) for block in blocks.values()):
            return False
        live_at = _live_variables(blocks)
        for block in blocks.values():
            live, body = set().union(*[live_at[label] for label in block.terminator.get_targets()]), []
            for statement in reversed(block.body):
                if isinstance(statement, ir.Assign):
                    target, value = statement.target, statement.value
                    is_computed = isinstance(value, ir.Var) or (
                        isinstance(value, ir.Expr) and value.op != "make_function"
                    )
                    if is_computed and not target.is_temp and target.name not in live:
                        body += reversed(calling(_keep, [target], statement.loc))
                    live.discard(target.name)
                live |= read_by(statement)
                body.append(statement)
            block.body = body[::-1]
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class CheckAssignments(FunctionPass):
    """Raises, as Python does, where a variable is read before it has a value. Numba would read 0."""

    _name = "turnloom_check_assignments"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        first, doubtful = blocks[min(blocks)], sorted(_live_variables(blocks)[min(blocks)])
        flags = {name: first.scope.redefine(f"${name}_is_set", first.loc) for name in doubtful}
        # A comprehension sets aside any variable that has the name of its own, assigned or not.
        steps = dis.get_instructions(state.func_id.code) if flags else ()
        shadowed = {each.argval for each in steps if each.opname == "LOAD_FAST_AND_CLEAR"}
        for block in blocks.values() if flags else ():
            body = [ir.Assign(ir.Const(False, first.loc), flag, first.loc) for flag in flags.values() if block is first]
            for statement in block.body:
                for name in sorted(flags.keys() & read_by(statement)):
                    if not (
                        name in shadowed
                        and isinstance(statement, ir.Assign)
                        and statement.target.name.startswith("$phi")
                    ):
                        body += calling(_require_set, [flags[name]], statement.loc)
                body.append(statement)
                if isinstance(statement, ir.Assign) and statement.target.name in flags:
                    body.append(ir.Assign(ir.Const(True, statement.loc), flags[statement.target.name], statement.loc))
            block.body = body
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return bool(flags)


def _live_variables(blocks: Any) -> Any:
    """Find for each block the variables that may be read, from its start on, before they are assigned."""
    uses = compute_use_defs(blocks)
    live, changed = {label: set(uses.usemap[label]) for label in blocks}, True
    while changed:  # Numba's own analysis leaves out a variable that no assignment reaches
        changed = False
        for label in sorted(blocks, reverse=True):
            later = set().union(*[live[each] for each in blocks[label].terminator.get_targets()]) - uses.defmap[label]
            changed |= not later <= live[label]
            live[label] |= later
    return live


def read_by(statement: Any) -> set[str]:
    """Return the names of the variables that a statement reads."""
    read = statement.value if isinstance(statement, ir.Assign) else statement
    variables = [read] if isinstance(read, ir.Var) else read.list_vars() if isinstance(read, ir.Inst) else []
    return {each.name for each in variables}


def calling(function: Any, arguments: list[Any], place: Any) -> list[Any]:
    """Return the statements that call a function. The last one assigns its result."""
    callee, result = (arguments[0].scope.redefine("$added", place) for _ in range(2))
    return [
        ir.Assign(ir.Global(function.__name__, function, place), callee, place),
        ir.Assign(ir.Expr.call(callee, arguments, (), place), result, place),
    ]


@intrinsic
def _keep(_: Any, value: Any) -> Any:
    return types.none(value), lambda *_: None


@intrinsic
def _require_set(_: Any, is_set: Any) -> Any:
    def emit(context: Any, builder: Any, __: Any, given: Any) -> None:
        with builder.if_then(builder.not_(given[0]), likely=False):
            context.call_conv.return_user_exc(builder, UnboundLocalError, ("a variable is read before it has a value",))

    return types.none(types.boolean), emit
