"""Programs as machine code: compiled once for this processor, cached, and called from kernels."""

import ctypes
import hashlib
import inspect
import marshal
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import llvmlite
import numpy as np
from filelock import FileLock
from llvmlite import binding, ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from burnfront.chemistry.codegen.llvm import LANES, llvm_modules
from burnfront.chemistry.codegen.program import Program
from burnfront.runtime.cache import cache_folder, source_digest
from burnfront.runtime.jit import kernel
from burnfront.runtime.progress import task
from burnfront.runtime.vectors import aligned_zeros
from burnfront.store import atomic_path

_CHEMISTRY = Path(__file__).parents[1]


@dataclass(frozen=True)
class NativeCode:
    """A loaded program. Its addresses are valid for as long as this object lives."""

    engine: Any
    entries: dict[str, int]
    """Each entry point's address."""
    slots: int


def _processor() -> tuple[str, str]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def _target_machine() -> Any:
    name, features = _processor()
    target = binding.Target.from_triple(binding.get_process_triple())
    # On straight code, level 2 runs no faster and takes half as long again to compile.
    return target.create_target_machine(name, features, opt=1, codemodel="jitdefault", jit=True)


def _compile(build: Callable[..., Program], arguments: tuple[object, ...]) -> list[bytes]:
    with task("Generating chemistry (first use only)"):
        program = build(*arguments)
    machine, objects = _target_machine(), []
    with task("Compiling chemistry (first use only)", len(program.pieces)) as advance:
        for source, pieces in llvm_modules(program):
            with (
                binding.create_context() as context,
                binding.parse_assembly(source, context) as module,
            ):
                objects.append(machine.emit_object(module))
            advance(pieces)
    return objects


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _cached(file: Path, make: Callable[[], list[bytes]]) -> list[bytes]:
    """Object files, kept behind a checksum, so that damaged code is never run."""
    file.parent.mkdir(exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        with suppress(OSError):
            checksum, _, packed = file.read_bytes().partition(b"\n")
            if checksum == _checksum(packed):
                return list(marshal.loads(packed))
        objects = make()
        packed = marshal.dumps(objects)
        # On a full disk the code still runs; it is only compiled again next time.
        with suppress(OSError), atomic_path(file) as partial:
            partial.write_bytes(_checksum(packed) + b"\n" + packed)
        return objects


def compile_program(build: Callable[..., Program], *arguments: object) -> NativeCode:
    """The machine code of `build(*arguments)`, from the cache if it is there.

    The arguments' `repr` must determine the program, as that of a frozen dataclass does.
    """
    sources = sorted({*_CHEMISTRY.rglob("*.py"), *Path(inspect.getfile(build)).parent.glob("*.py")})
    key = (build.__name__, arguments, source_digest(*sources), _processor(), llvmlite.__version__)
    name = hashlib.sha256(repr(key).encode()).hexdigest()
    objects = _cached(
        cache_folder() / "programs" / f"{name}.code", lambda: _compile(build, arguments)
    )
    # In the global context: the garbage collector could free one of its own before the engine.
    empty = binding.parse_assembly("")
    engine = binding.create_mcjit_compiler(empty, _target_machine())
    for code in objects:
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    slots, *names = ctypes.string_at(engine.get_global_value_address("contents")).decode().split()
    return NativeCode(
        engine, {name: engine.get_function_address(name) for name in names}, int(slots)
    )


@kernel
def new_workspace(slots: int) -> NDArray[np.float64]:
    """Zeros of shape (slots, LANES), with each slot on one cache line."""
    return aligned_zeros(slots * LANES, np.float64).reshape(slots, LANES)


def _call_signature(typing_context: Any, address: Any, workspace: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(workspace)(context, builder, arguments[1]).data
        entry = ir.FunctionType(ir.VoidType(), [data.type])
        builder.call(builder.inttoptr(arguments[0], entry.as_pointer()), [data])
        return context.get_dummy_value()

    return types.void(types.int64, workspace), generate


call = cast(Callable[[int, NDArray[np.float64]], None], intrinsic(_call_signature))
"""Inside a kernel: run the entry point at an address on a workspace."""
