"""The passes that Numba runs on a portable function: its own, and ours that keep Python's meaning."""

import math
from typing import Any

from numba.core import errors
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import BaseNativeLowering, NativeLowering, NopythonTypeInference
from numba.core.untyped_passes import InlineClosureLikes, IRProcessing
from numba.extending import register_jitable

from turnloom.portable.advice import CHECKED, Fault, advice_for, explain, is_authors, original_of
from turnloom.portable.bytecode import MendedByteCode
from turnloom.portable.enums import WrapEnums
from turnloom.portable.faults import Report, reports_in
from turnloom.portable.inference import InferTypes
from turnloom.portable.lowering import ExactLowering, ListLowering
from turnloom.portable.recursion import compiling, frame_of
from turnloom.portable.rewriting import CALLED, rewritten
from turnloom.portable.variables import CheckAssignments, KeepUnusedValues
from turnloom.portable.wide import WideFlags, is_compiling_wide


class KernelCompiler(Compiler):
    """Compiles a function that Python calls. No other Numba code in the process meets these passes."""

    def compile_extra(self, function: Any) -> Any:
        state = self.state
        if is_compiling_wide():
            state.flags = WideFlags(state.flags)
        if frame := frame_of(function, state.args):
            function = frame.stand_in()
        with compiling(function, state.args, state.typingctx) as state.metadata["frame"]:
            try:
                return self._compile_rewritten(function)
            except errors.ForceLiteralArg:
                raise
            except Exception as error:
                if reports_in(error) or not (fault := self._fault_in(function, error)):
                    raise
                raise Report((fault,), is_numbas=True, returns=state.return_type).as_error() from error

    def _fault_in(self, function: Any, error: Exception) -> Fault | None:
        """Find the author's line at which a pass has failed. One that reads the bytecode may name none."""
        fault, code = explain(error, [function]), function.__code__
        is_unread = isinstance(error, NotImplementedError | errors.UnsupportedBytecodeError) and not self.state.typemap
        if not fault and is_unread and is_authors(function):
            return Fault(code.co_filename, code.co_firstlineno, advice_for(error))
        return fault

    def _compile_rewritten(self, function: Any) -> Any:
        own, *helpers = rewritten(function)
        flags = self.state.flags
        options = {"_nrt": flags.nrt, "boundscheck": flags.boundscheck, "forceinline": True}
        for helper in set(helpers) - _registered_helpers:
            _registered_helpers.add(helper)
            register_jitable(**INLINED | options)(helper)
        self.state.typingctx.refresh()
        return super().compile_extra(own)

    def _compile_bytecode(self) -> Any:
        if self.state.bc.exception_entries:
            self.state.bc = MendedByteCode(self.state.func_id)
        return super()._compile_bytecode()

    def define_pipelines(self) -> Any:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        is_checked = original_of(self.state.func_id.func) in CHECKED
        pipeline.add_pass_after(WrapEnums, InlineClosureLikes)
        if is_checked:
            pipeline.add_pass_after(KeepUnusedValues, IRProcessing)
            pipeline.add_pass_after(CheckAssignments, InlineClosureLikes)
        ours = {NopythonTypeInference: InferTypes, NativeLowering: _LowerExactly if is_checked else _LowerLists}
        pipeline.passes = [(ours.get(each, each), name) for each, name in pipeline.passes]
        pipeline.finalize()
        return [pipeline]


class HelperCompiler(KernelCompiler):
    """Compiles a function that only other compiled code calls.

    Numba would optimise each one and make machine code of it, and then do both again wherever it is linked in. Doing
    that only for whole kernels saves a third of the time.
    """

    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, library := _LinkedOnly(target.codegen(), "helper"), *rest)
        if not self.state.flags.nrt:  # `allocates=False` asks for inlining, whatever the size
            library.most_inlined = math.inf


INLINED: Any = {"_nrt": False, "forceinline": True, "no_cfunc_wrapper": True, "pipeline_class": HelperCompiler}
_registered_helpers = set[Any]()
for _called in CALLED:
    register_jitable(**INLINED | {"_nrt": True})(_called)


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerExactly(BaseNativeLowering):
    _name, lowering_class = "turnloom_lower_exactly", ExactLowering


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerLists(BaseNativeLowering):
    _name, lowering_class = "turnloom_lower_lists", ListLowering


def connect_helpers(result: Any) -> None:
    """Give the helpers in a new kernel their Python objects, as `print` needs."""
    for environment in result._find_referenced_environments():
        result.library.codegen.set_env(environment.env_name, environment)


_inlined_sizes: dict[str, int] = {}


class _LinkedOnly(JITCodeLibrary):
    most_inlined: float = 6000
    """The most instructions, with all that is inlined into them, that are copied to each place that calls them."""

    def add_ir_module(self, module: Any) -> None:
        """Call a large helper and do not inline it, or else the code could double with each level of calls."""
        for function in module.functions:
            if "alwaysinline" in function.attributes and function.blocks:
                steps = [step for block in function.blocks for step in block.instructions]
                callees = [getattr(step.callee, "name", "") for step in steps if step.opname == "call"]
                size = len(steps) + sum(_inlined_sizes.get(name, 0) for name in callees)
                if size > self.most_inlined:
                    function.attributes.discard("alwaysinline")
                else:
                    _inlined_sizes[function.name] = size
        super().add_ir_module(module)

    @property
    def codegen(self) -> Any:
        return self

    def set_env(self, *_: Any) -> None:
        """Do nothing, as a helper has no machine code of its own. `connect_helpers` does this work later."""

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
