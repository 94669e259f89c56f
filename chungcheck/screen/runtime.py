"""The machine code that all claims share, compiled once a process.

Only the loops of a claim are worth compiling. What runs once for each point is a list of instructions on
slots of memory, and `run` steps through that list for each block of points.
"""

import ctypes
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any

from llvmlite import binding as llvm

from chungcheck.language.tree import Node, local
from chungcheck.screen import functions
from chungcheck.screen.vector import (
    ARITIES,
    DECLARATIONS,
    FEATURES,
    FUNCTIONS,
    VECTOR_BYTES,
    V,
    Writer,
    constant,
    splat,
)

# An instruction is five integers: its code, and the byte offsets of its result and its arguments.
CODES = {op: code for code, op in enumerate([*ARITIES, "input", "output", "sweep", "stop"])}
FUNCTION_DECLARATIONS = [f"declare fastcc {V} @chungcheck_{name}({V}) memory(none)" for name in FUNCTIONS]


class State(IntEnum):
    """Byte offsets into the integers that `run` shares with the loops."""

    ALLOWANCE = 0  # the work that one block may take
    FUEL = 8  # what is left of it
    ROW_BYTES = 16
    INPUT = 24  # the address of this block's first input
    TABLE_LENGTH = 32
    STREAMS = 40  # from here on, the address and the index mask of each stream


def compile_module(definitions: list[str]) -> Any:
    """The engine owns the code, and must outlive every call into it."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_default_triple()
    machine = target.create_target_machine(llvm.get_host_cpu_name(), FEATURES.flatten(), opt=1, jit=True)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly("\n".join(DECLARATIONS + definitions)), machine)
    engine.finalize_object()
    return engine


def _function(name: str) -> str:
    writer = Writer()

    @cache
    def value(node: Node) -> str:
        if (number := constant(node)) is not None:
            return splat(number)
        return "%x" if node.op == "local" else writer.apply(node.op, *map(value, node.args))

    writer.lines.append(f"ret {V} {value(getattr(functions, name)(local('x')))}")
    return writer.function(f"fastcc {V} @chungcheck_{name}({V} %x) noinline")


def _interpreter() -> str:
    w = Writer()
    row_bytes = w.load("%state", State.ROW_BYTES, "i64")
    w.lines.append("br label %block")
    w.start("block")
    w.lines.append("%offset = phi i64 [0, %entry], [%next_offset, %stop]")
    inputs, outputs = w.address("%inputs", "%offset"), w.address("%outputs", "%offset")
    w.store(inputs, "%state", State.INPUT, "ptr")
    w.store(w.load("%state", State.ALLOWANCE, "i64"), "%state", State.FUEL, "i64")
    w.lines.append("br label %fetch")
    w.start("fetch")
    w.lines.append("%here = phi ptr [%program, %block], [%next, %advance]")
    code, result, *args = (w.load("%here", 8 * field, "i64") for field in range(5))
    cases = " ".join(f"i64 {number}, label %case{number}" for op, number in CODES.items() if op != "stop")
    w.lines.append(f"switch i64 {code}, label %stop [{cases}]")
    for op, number in list(CODES.items())[:-1]:
        w.start(f"case{number}")
        if op == "input":
            w.store(w.load(inputs, w.let(f"mul i64 {args[0]}, {row_bytes}")), "%slots", result)
        elif op == "output":
            w.store(w.load("%slots", args[0]), outputs, w.let(f"mul i64 {result}, {row_bytes}"))
        elif op == "sweep":
            w.lines.append(f"call void {w.let(f'inttoptr i64 {args[0]} to ptr')}(ptr %slots, ptr %state)")
        else:
            w.store(w.apply(op, *(w.load("%slots", arg) for arg in args[: ARITIES[op]])), "%slots", result)
        w.lines.append("br label %advance")
    w.start("advance")
    w.lines += ["%next = getelementptr i64, ptr %here, i64 5", "br label %fetch"]
    w.start("stop")
    w.store(w.broadcast(w.load("%state", State.FUEL, "i64")), outputs, 0)
    w.lines.append(f"%next_offset = add i64 %offset, {VECTOR_BYTES}")
    w.lines.append(f"br i1 {w.let(f'icmp ult i64 %next_offset, {row_bytes}')}, label %block, label %done")
    w.start("done")
    w.lines.append("ret void")
    return w.function("void @run(ptr %program, ptr %slots, ptr %state, ptr %inputs, ptr %outputs)")


@cache
def _engine() -> Any:
    engine = compile_module([*map(_function, FUNCTIONS), _interpreter()])
    for name in FUNCTIONS:
        llvm.add_symbol(f"chungcheck_{name}", engine.get_function_address(f"chungcheck_{name}"))
    return engine


@cache
def runner() -> Callable[[int, int, int, int, int], None]:
    """Takes the addresses of program, slots, state, inputs and outputs. Output row 0 gets the fuel left."""
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 5)(_engine().get_function_address("run"))
