"""The machine code that all claims share: exp, log and an interpreter.

Compiling it takes longer than refuting most claims, so it is kept beside this module's bytecode.
"""

import ctypes
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from llvmlite import binding as llvm

from chungcheck.language.tree import local
from chungcheck.screen import functions
from chungcheck.screen.instructions import CODES, JUMP, OPS, WIDTH, Executor, State
from chungcheck.screen.vector import (
    DECLARATIONS,
    FEATURES,
    FUNCTIONS,
    VECTOR_BYTES,
    V,
)

FUNCTION_DECLARATIONS = [f"declare fastcc {V} @chungcheck_{name}({V}) memory(none)" for name in FUNCTIONS]


def compile_module(definitions: list[str], folder: Path | None = None) -> Any:
    """The engine owns the code, and must outlive every call into it. `folder` keeps the code for next time."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    text, processor = "\n".join(DECLARATIONS + definitions), (llvm.get_host_cpu_name(), FEATURES.flatten())
    machine = llvm.Target.from_default_triple().create_target_machine(*processor, opt=1, jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(text), machine)
    if folder:
        key = sha256(repr((text, processor, machine.triple, llvm.llvm_version_info)).encode())
        path = folder / f"runtime.{key.hexdigest()[:16]}.o"
        engine.set_object_cache(lambda _, code: _save(path, code), lambda _: _saved(path))
    engine.finalize_object()
    return engine


def _save(path: Path, code: bytes) -> None:
    with suppress(OSError):  # as with bytecode, a read-only installation goes without
        path.write_bytes(sha256(code).digest() + code)


def _saved(path: Path) -> bytes | None:
    """The digest tells a file that another process is still writing, or that was cut short."""
    with suppress(OSError):
        data = path.read_bytes()
        return data[32:] if sha256(data[32:]).digest() == data[:32] else None
    return None


def _function(name: str) -> str:
    writer, x = Executor(), local("x")
    writer.lines.append(f"ret {V} {writer.formula(getattr(functions, name)(x), {x: '%x'})}")
    return writer.function(f"fastcc {V} @chungcheck_{name}({V} %x) noinline")


def _interpreter() -> str:
    w = Executor()

    def field(number: int) -> str:
        return w.load("%here", 8 * number, "i64")

    row_bytes = w.state(State.ROW_BYTES)
    w.lines.append("br label %block")
    w.start("block")
    w.lines.append("%offset = phi i64 [0, %entry], [%next_offset, %stop]")
    w.store(w.address("%inputs", "%offset"), "%state", State.INPUT, "ptr")
    w.store(w.address("%outputs", "%offset"), "%state", State.OUTPUT, "ptr")
    w.store(w.state(State.ALLOWANCE), "%state", State.FUEL, "i64")
    w.lines.append("br label %fetch")
    w.start("fetch")
    sources = ", ".join(f"[%next{code}, %case{code}]" for code in range(CODES["stop"]))
    w.lines.append(f"%here = phi ptr [%program, %block], {sources}")
    cases = " ".join(f"i64 {code}, label %case{code}" for code in range(CODES["stop"]))
    w.lines.append(f"switch i64 {field(0)}, label %stop [{cases}]")
    for code, op in enumerate(OPS[:-1]):
        w.start(f"case{code}")
        condition = w.execute(op, field)
        step = w.let(f"select i1 {condition}, i64 {field(JUMP)}, i64 1") if condition else 1
        w.lines += [f"%next{code} = getelementptr [{WIDTH} x i64], ptr %here, i64 {step}", "br label %fetch"]
    w.start("stop")
    w.store(w.broadcast(w.state(State.FUEL)), "%outputs", "%offset")
    w.lines.append(f"%next_offset = add i64 %offset, {VECTOR_BYTES}")
    w.lines.append(f"br i1 {w.let(f'icmp ult i64 %next_offset, {row_bytes}')}, label %block, label %done")
    w.start("done")
    w.lines.append("ret void")
    return w.function("void @run(ptr %program, ptr %slots, ptr %state, ptr %inputs, ptr %outputs)")


@cache
def _engine() -> Any:
    folder = Path(cache_from_source(__file__)).parent
    engine = compile_module([*map(_function, FUNCTIONS), _interpreter()], folder)
    for name in FUNCTIONS:
        llvm.add_symbol(f"chungcheck_{name}", engine.get_function_address(f"chungcheck_{name}"))
    return engine


@cache
def runner() -> Callable[[int, int, int, int, int], None]:
    """Takes the addresses of program, slots, state, inputs and outputs. Output row 0 gets the fuel left."""
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 5)(_engine().get_function_address("run"))
