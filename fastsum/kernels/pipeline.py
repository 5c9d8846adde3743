"""numba's compiler, without the work that these kernels do not need. This uses numba's private interface.

numba optimizes each function three times, twice only to prune reference counts, of which kernels have none. It also
optimizes each step and makes machine code of it, and then does both again within every kernel that calls the step.
"""

from types import SimpleNamespace
from typing import Any

from llvmlite import binding as llvm
from numba.core import codegen, compiler

# Passes for what no kernel has: closures, `with`, whole-array expressions, and inlining before LLVM's own.
_UNNEEDED = {
    *("InlineClosureLikes", "MakeFunctionToJitFunction", "WithLifting", "NopythonRewrites"),
    *("InlineInlinables", "InlineOverloads", "FindLiterallyCalls", "LiteralUnroll", "RewriteSemanticConstants"),
}


class _KernelLibrary(codegen.JITCodeLibrary):
    """Optimized once, with its steps linked in."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def serialize_using_object_code(self) -> Any:
        """numba would add all the bitcode, for other functions to link in. Parsing that takes longer than the rest of
        loading a kernel, and it needs only the name of the function that Python calls."""
        names = (function.name for function in self._final_module.functions)
        outline = "\n".join(
            f'define void @"{name}"() {{ ret void }}' for name in names if name.startswith("_ZN7cpython")
        )
        return self.name, "object", (self._get_compiled_object(), llvm.parse_assembly(outline).as_bitcode())


class _StepLibrary(_KernelLibrary):
    """Only ever linked into kernels: it is not optimized, and has no machine code and no address."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda name, environment: None)


class Pipeline(compiler.Compiler):
    def define_pipelines(self) -> Any:
        state = self.state
        kind = _StepLibrary if state.flags.no_cpython_wrapper else _KernelLibrary
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        (passes,) = super().define_pipelines()
        passes.passes = [(one, about) for one, about in passes.passes if one.__name__ not in _UNNEEDED]
        return [passes]
