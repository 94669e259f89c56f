"""A set of formulas as one program over arrays of points."""

from collections.abc import Collection, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from chungcheck.language.tree import TRUE, Node, apply, choose
from chungcheck.screen import runtime
from chungcheck.screen.cube import LIMIT, Cube, larger, smaller
from chungcheck.screen.runtime import CODES, State
from chungcheck.screen.streams import Stream, Streams
from chungcheck.screen.sweeps import Sweep
from chungcheck.screen.vector import FUNCTIONS, INFINITY, LANES, VECTOR_BYTES, constant

Array = NDArray[np.float64]
_STREAM_BYTES = 2**28  # for all the streams that are kept whole
_RING = 1024


def within_limit(streams: Collection[Stream]) -> Node:
    reaches = (apply(">=", stream.first, -LIMIT) & apply("<=", stream.last, LIMIT) for stream in streams)
    return reduce(Node.__and__, reaches, TRUE)


def _vectors(count: int) -> Array:
    """Aligned to cache lines. The system provides a page only when it is first touched."""
    raw = np.zeros(count * LANES + 8)
    skip = -raw.ctypes.data % 64 // 8
    return raw[skip : skip + count * LANES].reshape(count, LANES)


class Kernel:
    def __init__(self, cube: Cube, streams: Streams, outputs: Sequence[Node]) -> None:
        self._cube, self._streams = cube, streams
        self._stages = {stage[0].stage: stage for stage in streams.stages()}
        stored = [stream for stream in streams.all.values() if not stream.start]
        self._numbers = {stream.name: number for number, stream in enumerate(stored)}
        self._slots: dict[Node, int] = {}
        self._instructions: list[list[int]] = []
        self._sweeps: dict[int, tuple[list[int], str]] = {}
        self.rows = {node: row for row, node in enumerate(dict.fromkeys(outputs), 1)}
        for node, row in self.rows.items():
            self._add("output", row, self._slot(node))
        for stage in self._stages:
            self._sweep(stage)
        self._add("stop", 0)
        self._run = runtime.runner()
        if self._sweeps:
            code = [text for _, text in self._sweeps.values()]
            self._engine = runtime.compile_module(runtime.FUNCTION_DECLARATIONS + code)
            for stage, (instruction, _) in self._sweeps.items():
                instruction[2] = self._engine.get_function_address(f"sweep{stage}")
        self._program = np.array(self._instructions, dtype=np.int64)
        self.weight = 4 * len(self._instructions) + 30 * sum(node.op in FUNCTIONS for node in self._slots)
        self._memory = _vectors(len(self._slots))
        for node, slot in self._slots.items():
            self._memory[slot // VECTOR_BYTES] = constant(node) or 0.0
        whole = [stream.name for stream in stored if stream.history >= _RING]
        capacity = 1 << (_STREAM_BYTES // VECTOR_BYTES // max(len(whole), 1)).bit_length() - 1
        self.longest = capacity - 64 if whole else np.inf  # the highest index that there is memory for
        self._state = np.zeros(State.STREAMS // 8 + 2 * len(stored), dtype=np.int64)
        self._storage: dict[str, Array] = {}
        for stream in stored:
            self._keep(
                stream.name,
                _vectors(capacity if stream.name in whole else 1 << int(stream.history).bit_length()),
            )
        self._addresses = [array.ctypes.data for array in (self._program, self._memory, self._state)]

    def _keep(self, name: str, storage: Array) -> None:
        self._storage[name] = storage
        at = State.STREAMS // 8 + 2 * self._numbers[name]
        self._state[at : at + 2] = storage.ctypes.data, len(storage) - 1

    def _add(self, op: str, result: int, *args: int) -> list[int]:
        self._instructions.append([CODES[op], result, *args, *[0] * (3 - len(args))])
        return self._instructions[-1]

    def _slot(self, node: Node) -> int:
        """Adds the instructions that work the value out, the first time that it is asked for."""
        if node in self._streams.definitions:
            return self._slot(self._streams.definitions[node])
        if node.op == "tally":
            self._sweep(self._streams.all[node.name].stage)
            node = Node("previous", name=node.name)
        if node not in self._slots:
            args = [int(node.value)] if node.op == "input" else [self._slot(arg) for arg in node.args]
            if node not in self._slots:  # a sweep that an argument needed may have asked for it
                self._slots[node] = len(self._slots) * VECTOR_BYTES
                if args:
                    self._add(node.op, self._slots[node], *args)
        return self._slots[node]

    def _sweep(self, stage: int) -> None:
        if stage in self._sweeps:
            return
        for earlier in self._stages:
            if earlier < stage:
                self._sweep(earlier)
        streams = self._stages[stage]
        fits = within_limit(streams)
        spans = [(apply("<=", stream.first, stream.last) & fits, stream) for stream in streams]
        first = reduce(smaller, (choose(taken, stream.first, INFINITY) for taken, stream in spans))
        last = reduce(larger, (choose(taken, stream.last, -INFINITY) for taken, stream in spans))
        sweep = Sweep(self._slot, self._numbers, (self._cube.rows, self._cube.tables))
        text = sweep.write(f"sweep{stage}", streams, first, last)
        for stream in streams:
            if stream.start:
                start = self._slot(stream.start)
                self._add("or", self._slot(Node("previous", name=stream.name)), start, start)
        self._sweeps[stage] = self._add("sweep", 0), text

    def __call__(self, inputs: Array, fuel: int) -> Array:
        """A column of outputs for each column of inputs. Row 0 is the fuel that its block left, or -1."""
        rows, count = inputs.shape
        table_rows = rows - self._cube.rows
        if count % LANES or not count or table_rows < self._cube.tables:
            raise ValueError("the inputs must be whole blocks of whole columns")
        inputs = np.ascontiguousarray(inputs, dtype=np.float64)
        outputs = np.empty((len(self.rows) + 1, count))
        self._state[State.ALLOWANCE // 8] = fuel
        self._state[State.ROW_BYTES // 8] = 8 * count
        self._state[State.TABLE_LENGTH // 8] = table_rows // max(self._cube.tables, 1) - 1
        program, memory, state = self._addresses
        self._run(program, memory, state, inputs.ctypes.data, outputs.ctypes.data)
        return outputs

    def trace(self, column: Array, fuel: int, name: str, last: int) -> Array:
        """The values of one stream at one point, from index 0."""
        kept = self._storage[name]
        if len(kept) <= last + 8:
            self._keep(name, _vectors(1 << (last + 8).bit_length()))
        try:
            self(np.repeat(column[:, None], LANES, axis=1), fuel)
            return self._storage[name][: last + 1, 0].copy()
        finally:
            self._keep(name, kept)
