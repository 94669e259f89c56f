"""Writing LLVM IR for operations on a vector of points. A condition is a vector of all-ones masks."""

import os
import struct

from llvmlite import binding as llvm

from chungcheck.domain.signs import as_float
from chungcheck.language.tree import Node

FEATURES = llvm.get_host_cpu_features()
if os.environ.get("CHUNGCHECK_NO_AVX512"):  # to measure what an older processor would do
    FEATURES.update({name: False for name in FEATURES if name.startswith(("avx512", "avx10"))})
# Four registers side by side hide the latency of a recursion.
LANES = 32 if FEATURES.get("avx512f") else 16 if FEATURES.get("avx") else 8
VECTOR_BYTES = 8 * LANES
V, BITS, FLAGS = (f"<{LANES} x {kind}>" for kind in ("double", "i64", "i1"))

INFINITY, NAN = Node("float", name="inf"), Node("float", name="nan")
FUNCTIONS = ("exp", "log", "expm1", "log1p", "sinpi")  # defined in runtime.py
_ARITHMETIC = {"add": "fadd", "sub": "fsub", "mul": "fmul", "div": "fdiv"}
_COMPARISONS = {"<": "olt", "<=": "ole", ">": "ogt", ">=": "oge", "=": "oeq", "!=": "une"}
_INTRINSICS = {"abs": "fabs", "sqrt": "sqrt", "floor": "floor", "ceil": "ceil", "fma": "fmuladd"}
_BITWISE = {"and": "and", "or": "or", "bits+": "add", "bits-": "sub", "bits<<": "shl", "bits>>": "lshr"}
ARITIES = {
    **dict.fromkeys([*FUNCTIONS, "neg", "not", "abs", "sqrt", "floor", "ceil"], 1),
    **dict.fromkeys([*_ARITHMETIC, *_COMPARISONS, "and", "or", "min", "max", "mod"], 2),
    "if": 3,
}
DECLARATIONS = [
    *(
        f"declare {V} @llvm.{name}.v{LANES}f64({', '.join([V] * (3 if op == 'fma' else 1))})"
        for op, name in _INTRINSICS.items()
    ),
    *(f"declare i64 @llvm.vector.reduce.{name}.v{LANES}i64({BITS})" for name in ("smin", "smax")),
]
_ROUNDER = 1.5 * 2**52  # adding it leaves a small integer in the low bits


def constant(node: Node) -> float | None:
    return as_float(node.value) if node.op == "num" else float(node.name) if node.op == "float" else None


def splat(value: float) -> str:
    return f"splat (double 0x{struct.pack('>d', value).hex()})"


class Writer:
    """The body of one function."""

    def __init__(self) -> None:
        self.lines = ["entry:"]

    def let(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def start(self, block: str) -> None:
        self.lines.append(f"{block}:")

    def function(self, signature: str) -> str:
        return "\n".join([f'define {signature} nounwind "min-legal-vector-width"="512" {{', *self.lines, "}"])

    def address(self, base: str, offset: str | int) -> str:
        return self.let(f"getelementptr i8, ptr {base}, i64 {offset}")

    def load(self, base: str, offset: str | int, kind: str = V) -> str:
        return self.let(f"load {kind}, ptr {self.address(base, offset)}, align 8")

    def store(self, value: str, base: str, offset: str | int, kind: str = V) -> None:
        self.lines.append(f"store {kind} {value}, ptr {self.address(base, offset)}, align 8")

    def insert(self, vector: str, value: str, lane: int) -> str:
        return self.let(f"insertelement {V} {vector}, double {value}, i32 {lane}")

    def broadcast(self, integer: str) -> str:
        one = self.insert("poison", self.let(f"sitofp i64 {integer} to double"), 0)
        return self.let(f"shufflevector {V} {one}, {V} poison, <{LANES} x i32> zeroinitializer")

    def integers(self, value: str) -> str:
        """Unlike `fptosi`, this has a value for nan and for huge numbers too."""
        bits = self._bits(self.apply("add", value, splat(_ROUNDER)))
        return self.let(f"sub {BITS} {bits}, {self._bits(splat(_ROUNDER))}")

    def across(self, kind: str, value: str) -> str:
        """The `smin` or `smax` over the lanes."""
        return self.let(f"call i64 @llvm.vector.reduce.{kind}.v{LANES}i64({BITS} {self.integers(value)})")

    def _bits(self, value: str) -> str:
        return self.let(f"bitcast {V} {value} to {BITS}")

    def _floats(self, bits: str) -> str:
        return self.let(f"bitcast {BITS} {bits} to {V}")

    def apply(self, op: str, *args: str) -> str:
        a, b, typed = args[0], args[-1], ", ".join(f"{V} {arg}" for arg in args)
        if op in _ARITHMETIC:
            return self.let(f"{_ARITHMETIC[op]} {V} {a}, {b}")
        if op in _COMPARISONS:
            flags = self.let(f"fcmp {_COMPARISONS[op]} {V} {a}, {b}")
            return self._floats(self.let(f"sext {FLAGS} {flags} to {BITS}"))
        if op in _BITWISE:
            return self._floats(self.let(f"{_BITWISE[op]} {BITS} {self._bits(a)}, {self._bits(b)}"))
        if op in _INTRINSICS:
            return self.let(f"call {V} @llvm.{_INTRINSICS[op]}.v{LANES}f64({typed})")
        if op in FUNCTIONS:
            return self.let(f"call fastcc {V} @chungcheck_{op}({typed})")
        if op == "neg":
            return self.let(f"fneg {V} {a}")
        if op == "not":
            return self._floats(self.let(f"xor {BITS} {self._bits(a)}, splat (i64 -1)"))
        if op == "mod":
            return self.apply("sub", a, self.apply("mul", b, self.apply("floor", self.apply("div", a, b))))
        if op == "if":
            flags = self.let(f"icmp slt {BITS} {self._bits(a)}, zeroinitializer")
            return self.let(f"select {FLAGS} {flags}, {V} {args[1]}, {V} {b}")
        flags = self.let(f"fcmp {'olt' if op == 'min' else 'ogt'} {V} {a}, {b}")
        winner = self.let(f"select {FLAGS} {flags}, {V} {a}, {V} {b}")
        return self.apply("or", winner, self.apply("!=", a, a))  # a full mask is a nan
