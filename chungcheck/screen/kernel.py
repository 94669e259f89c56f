"""A program with its memory, run over arrays of points."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from chungcheck.language.tree import Node
from chungcheck.screen import runtime
from chungcheck.screen.compiler import Compiled
from chungcheck.screen.cube import Cube
from chungcheck.screen.instructions import WIDTH, State, instruction
from chungcheck.screen.program import Program
from chungcheck.screen.shared import WEIGHTS
from chungcheck.screen.streams import Streams
from chungcheck.screen.vector import LANES, VECTOR_BYTES, constant

Array = NDArray[np.float64]
SURE_PACE = 5e8  # the fuel that even a slow claim burns in a second, with memory that is new to it
_STREAM_BYTES = 2**28  # for all the streams that are kept whole
_RING = 1024
_REPAID = 100_000  # after this much fuel for each of its instructions, compiling a sweep would have paid


def _vectors(count: int) -> Array:
    """Aligned to cache lines. The system provides a page only when it is first touched."""
    raw = np.zeros(count * LANES + 8)
    skip = -raw.ctypes.data % 64 // 8
    return raw[skip : skip + count * LANES].reshape(count, LANES)


def in_whole_blocks(inputs: Array) -> Array:
    """The last column is repeated to fill its block."""
    count = inputs.shape[1]
    return inputs.take(range(count + -count % LANES), axis=1, mode="clip") if count % LANES else inputs


class Kernel:
    def __init__(self, cube: Cube, streams: Streams, outputs: Sequence[Node]) -> None:
        self._cube, self._run = cube, runtime.runner()
        self.rows = {node: row for row, node in enumerate(dict.fromkeys(outputs), 1)}
        self._program = program = Program(cube, streams, self.rows)
        self._instructions = np.fromiter(chain(*program.instructions), np.int64).reshape(-1, WIDTH)
        self.weight = sum([3 + WEIGHTS.get(node.op, 1) for node in program.slots if node.args])
        self._compiled: Compiled | None = None
        # The fuel that the interpreter may still burn.
        self._patience = _REPAID * sum(sweep.stop - sweep.start for sweep in program.sweeps.values())
        self._memory = _vectors(program.size // VECTOR_BYTES)
        for node, slot in program.slots.items():
            if not node.args:
                self._memory[slot // VECTOR_BYTES] = constant(node) or 0.0
        stored = [streams.all[name] for name in program.stored]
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
        self._addresses = [array.ctypes.data for array in (self._instructions, self._memory, self._state)]

    def _keep(self, name: str, storage: Array) -> None:
        self._storage[name] = storage
        at = self._program.stored[name] // 8
        self._state[at : at + 2] = storage.ctypes.data, len(storage) - 1

    def compile(self) -> None:
        """It changes no result."""
        sweeps = self._program.sweeps.values()
        self._compiled = Compiled([self._program.instructions[sweep] for sweep in sweeps])
        for sweep, address in zip(sweeps, self._compiled.addresses, strict=True):
            self._instructions[sweep.start] = instruction("call", address, jump=sweep.stop - sweep.start)

    def __call__(self, inputs: Array, fuel: int) -> Array:
        """A column of outputs for each column of inputs. Row 0 is the fuel that its block left, or -1."""
        if not self._compiled:
            share = min(fuel, self._patience * LANES // max(inputs.shape[1], 1))
            outputs = self._executed(inputs, share)
            left = outputs[0]
            if share == fuel or left.min() >= 0:
                self._patience -= int((share - np.maximum(left[::LANES], 0)).sum())
                left += fuel - share
                return outputs
            self.compile()
        return self._executed(inputs, fuel)

    def _executed(self, inputs: Array, fuel: int) -> Array:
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
