"""Infers the types of a portable function, and finds all its faults. Numba's own pass stops at the first."""

import operator
from functools import reduce
from typing import Any, NamedTuple

from numba.core import errors, ir, typeinfer, types
from numba.core.compiler_machinery import FunctionPass, register_pass

from turnloom.portable import wide_operators  # noqa: F401  (it gives wide numbers their operators)
from turnloom.portable.advice import Fault, advice_for, is_authors
from turnloom.portable.faults import Report, merged, reports_in
from turnloom.portable.refusals import is_part, refusals
from turnloom.portable.wide import BOARD, WIDE, WideType, is_compiling_wide, is_whole, narrowed, type_of_wide, widened

_WIDENING = (operator.lshift, operator.ilshift, operator.pow, operator.ipow)
"""In a wide kernel these give a wide number even of two words, as `1 << cell` must."""


@register_pass(mutates_CFG=True, analysis_only=False)
class InferTypes(FunctionPass):
    """Takes the place of Numba's `NopythonTypeInference`."""

    _name = "turnloom_infer_types"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        inferer, frame = _inferred(state), state.metadata["frame"]
        while frame.must_infer_again(inferer.returned()):
            inferer = _inferred(state)
        if not inferer.failures:
            inferer.conclude(state)
        inferer.raise_faults(state)
        return True


def _inferred(state: Any) -> _Inferer:
    inferer = (_WideInferer if is_compiling_wide() else _Inferer)(state)
    with state.typingctx.callstack.register(state.targetctx.target, inferer, state.func_id, state.args):
        inferer.infer()
    return inferer


class _Failure(NamedTuple):
    line: int
    error: Exception
    variable: str | None = None
    """The variable that would have had the result."""


class _Context:
    """Numba's typing context, but for some stores."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_setitem(self, target: Any, index: Any, value: Any) -> Any:
        if is_part(target, index):  # `refusals` judges the value
            return types.none(target, narrowed(index), value)
        holds_wide = isinstance(getattr(target, "dtype", None), WideType)
        return self._context.resolve_setitem(target, narrowed(index), value if holds_wide else narrowed(value))

    def resolve_setattr(self, target: Any, name: str, value: Any) -> Any:
        signature = self._context.resolve_setattr(target, name, value)
        return signature and types.none(target, widened(signature.args[1]))  # converting to `BOARD` checks the range


class _Inferer(typeinfer.TypeInferer):
    """Goes on after a failure, and keeps each in `failures`."""

    def __init__(self, state: Any) -> None:
        super().__init__(state.typingctx, state.func_ir, errors.WarningsFixer(errors.NumbaWarning))
        self.context, self.failures = _Context(state.typingctx), list[_Failure]()
        self._is_past_a_fault = False
        for index, (name, kind) in enumerate(zip(state.func_ir.arg_names, state.args, strict=True)):
            self.seed_argument(name, index, kind)

    def infer(self) -> None:
        self.build_constraint()
        before, failed = None, list[_Failure]()
        while before != (before := self.get_state_token()):
            failed = list(filter(None, map(self._apply, self.constraints.constraints)))
            if failed and before == self.get_state_token():
                self._look_past(failed)
        if literals := [each.error for each in failed if isinstance(each.error, errors.ForceLiteralArg)]:
            raise reduce(operator.or_, literals)
        self.failures += failed

    def constrain_statement(self, statement: Any) -> None:
        try:
            super().constrain_statement(statement)
        except (errors.TypingError, errors.UnsupportedError) as error:
            self.failures.append(_Failure(statement.loc.line, error))

    def _apply(self, constraint: Any) -> _Failure | None:
        if type(constraint) is typeinfer.CallConstraint and not self.typevars[constraint.func].defined:
            return None  # the fault is wherever the function comes from
        try:
            constraint(self)
        except (errors.TypingError, errors.ForceLiteralArg) as error:
            return _Failure(constraint.loc.line, error, getattr(constraint, "target", None))
        except Exception:
            if not self._is_past_a_fault:  # past one, Numba may meet types that sound code never has
                raise
        return None

    def _look_past(self, failed: list[_Failure]) -> None:
        """Type the result of each faulty callee as it would be, so that the lines which use it are checked too."""
        for _, error, variable in failed:
            returns = next((report.returns for report in reports_in(error)), None)
            if returns and isinstance(variable, str) and not self.typevars[variable].defined:
                self.add_type(variable, returns, loc=None)
                self._is_past_a_fault = True

    def returned(self) -> Any:
        """Return the one type of all the `return` statements that have a type so far, or None."""
        kinds = {self.typevars[each.name].type for each in self._get_return_vars()} - {None}
        kind = self.context.unify_types(*map(types.unliteral, kinds)) if kinds else None
        return kind if kind and kind.is_precise() else None

    def conclude(self, state: Any) -> None:
        """Give the compiler's state the final types."""
        try:
            typemap, returned, signatures = self.unify()
        except errors.TypingError as error:
            self.failures.append(_Failure((error.loc or state.func_ir.loc).line, error))
            return
        if isinstance(returned, types.Array) and not state.targetctx.enable_nrt and not self._returns_arguments():
            advice = "a function that does not count references can return only an array that it was given"
            self.failures.append(_Failure(state.func_ir.loc.line, errors.TypingError(advice)))
        state.typemap, state.return_type, state.calltypes, state.typing_errors = typemap, returned, signatures, None

    def _returns_arguments(self) -> bool:
        values = [
            self.func_ir.get_definition(self.func_ir.get_definition(each).value) for each in self._get_return_vars()
        ]
        return all(isinstance(each, ir.Arg) for each in values)

    def raise_faults(self, state: Any) -> None:
        """Raise an error with a report of all the faults that this function reaches, if there are any."""
        file = state.func_id.code.co_filename
        kinds = state.typemap or {name: each.type for name, each in self.typevars.items() if each.defined}
        signatures = state.calltypes or {call: getattr(each, "signature", None) for call, each in self.calls}
        refused = [Fault(file, *each) for each in refusals(state.func_ir, kinds, signatures)]
        reports = [Report(tuple(refused), is_numbas=False)]
        for line, error, _ in self.failures:
            if within := reports_in(error):
                reports += within
            elif is_authors(state.func_id.func) and all(each.line != line for each in refused):
                reports.append(Report((Fault(file, line, advice_for(error)),), is_numbas=True))
        if (report := merged(reports)).faults:
            returns = self.returned()
            # A refused line such as `a == b` gives an array where Python gives none, which would mislead the callers.
            is_doubtful = refused and isinstance(returns, types.Array) and returns not in state.args
            raise report._replace(returns=None if is_doubtful else returns).as_error()
        if self.failures:  # in Turnloom's own code, so the fault is that of the author's line which led here
            raise self.failures[0].error


class _WideInferer(_Inferer):
    """Gives wide numbers to the functions of a wide kernel."""

    def add_type(self, var: str, tp: Any, loc: Any, unless_locked: bool = False) -> None:
        kind = widened(tp)
        super().add_type(var, WIDE if kind == BOARD else kind, loc, unless_locked)  # only what is stored has a range

    def typeof_const(self, statement: Any, target: Any, constant: Any) -> None:
        if kind := type_of_wide(constant):
            self.add_type(target.name, kind, statement.loc)
        else:
            super().typeof_const(statement, target, constant)

    def typeof_global(self, statement: Any, target: Any, named: Any) -> None:
        if kind := type_of_wide(named.value):
            self.add_type(target.name, kind, statement.loc)
        else:
            super().typeof_global(statement, target, named)

    def typeof_expr(self, statement: Any, target: Any, expression: Any) -> None:
        if expression.op == "build_tuple":
            self.constraints.append(_BuildTuple(target.name, expression.items, statement.loc))
        else:
            super().typeof_expr(statement, target, expression)

    def resolve_call(self, function: Any, given: Any, named: Any) -> Any:
        """Type a call. A function that takes no wide number gets words, and the conversion checks that they fit."""
        is_widening = getattr(function, "typing_key", None) in _WIDENING and is_authors(self.func_id.func)
        if is_widening and all(map(is_whole, given)):
            given = (WIDE, WIDE)
        words = tuple(map(narrowed, given)), {name: narrowed(kind) for name, kind in named.items()}
        if words != (tuple(given), named):
            try:
                if signature := super().resolve_call(function, given, named):
                    return signature
            except errors.TypingError as error:
                if reports_in(error):
                    raise
        return super().resolve_call(function, *words)


class _BuildTuple(typeinfer.BuildTupleConstraint):
    """Gives one type to the items of a tuple such as `(0, FULL)`, so that it can be looped over."""

    def __call__(self, inferer: Any) -> None:
        kinds = [inferer.typevars[each.name].type for each in self.items]
        if any(isinstance(each, WideType) for each in kinds) and all(
            isinstance(each, WideType | types.Integer) for each in kinds
        ):
            inferer.add_type(self.target, types.UniTuple(WIDE, len(kinds)), loc=self.loc)
        else:
            super().__call__(inferer)
