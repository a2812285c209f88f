"""The passes that Numba runs on a portable function: its own, and ours that keep Python's meaning."""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import BaseNativeLowering, NativeLowering, NopythonTypeInference
from numba.core.untyped_passes import InlineClosureLikes, IRProcessing
from numba.extending import register_jitable

from turnloom.portable.advice import CHECKED, original_of, refusal_at
from turnloom.portable.enums import WrapEnums
from turnloom.portable.lowering import ExactLowering, ListLowering
from turnloom.portable.refusals import refusals
from turnloom.portable.rewriting import CALLED, rewritten
from turnloom.portable.variables import CheckAssignments, KeepUnusedValues


class KernelCompiler(Compiler):
    """Compiles a function that Python calls. No other Numba code in the process meets these passes."""

    def compile_extra(self, function: Any) -> Any:
        own, *helpers = rewritten(function)
        flags = self.state.flags
        options = {"_nrt": flags.nrt, "boundscheck": flags.boundscheck, "forceinline": True}
        for helper in set(helpers) - _registered_helpers:
            _registered_helpers.add(helper)
            register_jitable(**INLINED | options)(helper)
        self.state.typingctx.refresh()
        return super().compile_extra(own)

    def define_pipelines(self) -> Any:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        is_checked = original_of(self.state.func_id.func) in CHECKED
        pipeline.add_pass_after(WrapEnums, InlineClosureLikes)
        if is_checked:
            pipeline.add_pass_after(KeepUnusedValues, IRProcessing)
            pipeline.add_pass_after(CheckAssignments, InlineClosureLikes)
        pipeline.add_pass_after(_RefuseOtherMeanings, NopythonTypeInference)
        lowering = _LowerExactly if is_checked else _LowerLists
        pipeline.passes = [(lowering if each is NativeLowering else each, name) for each, name in pipeline.passes]
        pipeline.finalize()
        return [pipeline]


class HelperCompiler(KernelCompiler):
    """Compiles a function that only other compiled code calls.

    Numba would optimise each one and make machine code of it, and then do both again wherever it is linked in. Doing
    that only for whole kernels saves a third of the time.
    """

    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing, target, _LinkedOnly(target.codegen(), "helper"), *rest)


INLINED: Any = {"_nrt": False, "forceinline": True, "no_cfunc_wrapper": True, "pipeline_class": HelperCompiler}
_registered_helpers = set[Any]()
for _called in CALLED:
    register_jitable(**INLINED | {"_nrt": True})(_called)


@register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseOtherMeanings(FunctionPass):
    _name = "turnloom_refuse_other_meanings"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        if found := min(refusals(state.func_ir, state.typemap, state.calltypes), default=None):
            raise refusal_at(state.func_id.code.co_filename, *found)
        return False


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


class _LinkedOnly(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        return self

    def set_env(self, *_: Any) -> None:
        """It has no machine code to set anything in: see `connect_helpers`."""

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
