"""From formulas and streams to instructions.

In a sweep, every loop index is the same in all lanes, and a mask tells which lanes take part.
"""

from collections.abc import Callable, Collection, Mapping
from functools import reduce

from chungcheck.domain.linear import offset
from chungcheck.language.tree import TRUE, Node, apply, choose, element, local, walk
from chungcheck.screen.cube import LIMIT, Cube
from chungcheck.screen.instructions import FAR, Instruction, State, instruction
from chungcheck.screen.shared import WEIGHTS, larger, smaller
from chungcheck.screen.streams import NEUTRAL, Stream, Streams, T
from chungcheck.screen.vector import INFINITY, VECTOR_BYTES


def within_limit(streams: Collection[Stream]) -> Node:
    reaches = (apply(">=", stream.first, -LIMIT) & apply("<=", stream.last, LIMIT) for stream in streams)
    return reduce(Node.__and__, reaches, TRUE)


def _weight(*roots: Node) -> int:
    """Roughly the time that these take, in plain operations."""
    return sum(WEIGHTS.get(node.op, 1) for node in walk(*roots) if node.free and node.args)


class Program:
    def __init__(self, cube: Cube, streams: Streams, rows: Mapping[Node, int]) -> None:
        self.cube, self._streams = cube, streams
        self._stages = {stage[0].stage: stage for stage in streams.stages()}
        stored = (stream.name for stream in streams.all.values() if not stream.start)
        self.stored = {name: State.STREAMS + 16 * number for number, name in enumerate(stored)}
        self.size = 0  # of all slots, in bytes
        self.slots: dict[Node, int] = {}  # of the values that no loop changes
        self.instructions: list[Instruction] = []
        self.sweeps: dict[int, slice] = {}
        for node, row in rows.items():
            self.instructions.append(instruction("output", row, self.slot(node)))
        for stage in self._stages:
            self._sweep(stage)
        self.instructions.append(instruction("stop", 0))

    def fresh(self) -> int:
        self.size += VECTOR_BYTES
        return self.size - VECTOR_BYTES

    def slot(self, node: Node) -> int:
        """Adds the instructions that work the value out, the first time that it is asked for."""
        if (slot := self.slots.get(node)) is not None:
            return slot
        if node in self._streams.definitions:
            return self.slot(self._streams.definitions[node])
        if node.op == "tally":
            self._sweep(self._streams.all[node.name].stage)
            return self.slot(Node("previous", name=node.name))
        args = [int(node.value)] if node.op == "input" else [*map(self.slot, node.args)]
        if node in self.slots:  # a sweep that an argument needed has asked for it
            return self.slots[node]
        slot = self.slots[node] = self.fresh()
        if args:
            self.instructions.append(instruction(node.op, slot, *args))
        return slot

    def _sweep(self, stage: int) -> None:
        if stage in self.sweeps:
            return
        for earlier in self._stages:
            if earlier < stage:
                self._sweep(earlier)
        streams = self._stages[stage]
        fits = within_limit(streams)
        spans = [(apply("<=", stream.first, stream.last) & fits, stream) for stream in streams]
        first = reduce(smaller, (choose(taken, stream.first, INFINITY) for taken, stream in spans))
        last = reduce(larger, (choose(taken, stream.last, -INFINITY) for taken, stream in spans))
        sweep = _Sweep(self, streams, first, last).instructions
        for stream in streams:
            if stream.start:
                tally, start = self.slot(Node("previous", name=stream.name)), self.slot(stream.start)
                self.instructions.append(instruction("copy", tally, start))
        self.sweeps[stage] = slice(len(self.instructions), len(self.instructions) + len(sweep))
        self.instructions += sweep


class _Sweep:
    def __init__(self, program: Program, streams: list[Stream], first: Node, last: Node) -> None:
        self._program = program
        self.instructions: list[Instruction] = []
        self._slots: dict[Node, int] = {}
        self._counters: dict[str, int] = {}

        def step() -> None:
            tallies = [stream for stream in streams if stream.start]
            for stream in streams:
                if not stream.start:
                    slot = self._slots[element(stream.name, T)] = self._slot(stream.formula)
                    self._add("write", slot, self._counters[T.name], program.stored[stream.name])
            for stream, slot in [(stream, self._slot(stream.formula)) for stream in tallies]:
                self._add("copy", program.slot(Node("previous", name=stream.name)), slot)

        cost = 4 + _weight(*(stream.formula for stream in streams))
        self._loop(T.name, self._slot(first), self._slot(last), cost, step, -1 if streams[0].backward else 1)

    def _add(self, op: str, result: int, *fields: int) -> int:
        self.instructions.append(instruction(op, result, *fields))
        return result

    def _work_out(self, op: str, *fields: int) -> int:
        return self._add(op, self._program.fresh(), *fields)

    def _loop(
        self, index: str, first: int, last: int, cost: int, body: Callable[[], None], way: int = 1
    ) -> None:
        start, known = len(self.instructions), dict(self._slots)
        counter = self._counters[index] = self._work_out("enter")  # rewritten once its jump is known
        self._slots[local(index)] = self._work_out("index", counter)
        body()
        length = len(self.instructions) - start
        self._add("again", counter, 0, 0, 0, way, 1 - length)
        self.instructions[start] = instruction("enter", counter, first, last, cost, way, length + 1)
        self._slots = known

    def _slot(self, node: Node) -> int:
        if node not in self._slots:
            if not node.free and all(arg.op != "previous" for arg in node.args):
                return self._program.slot(node)
            self._slots[node] = self._computed(node)
        return self._slots[node]

    def _computed(self, node: Node) -> int:
        if node.op == "fold":
            return self._fold(node)
        if node.op not in ("element", "table"):
            return self._work_out(node.op, *map(self._slot, node.args))
        index, cube = node.args[0], self._program.cube
        for name in index.free:
            if (shift := offset(index, local(name))) is not None:
                shift = int(min(max(shift, -FAR), FAR))  # no run gets there, and a field has 64 bits
                if node.op == "table":
                    row = cube.rows + int(node.value)
                    return self._work_out("table", self._counters[name], row, shift, cube.tables)
                return self._work_out("read", self._counters[name], self._program.stored[node.name], shift)
        return self._work_out("gather", self._slot(index), self._program.stored[node.name])

    def _fold(self, node: Node) -> int:
        first, last, body = self._slot(node.args[0]), self._slot(node.args[1]), node.args[2]
        for part in walk(body):
            if part.free and part.free <= node.free:
                self._slot(part)  # once, before the loop
        total = self._work_out("copy", self._slot(NEUTRAL[node.kind]))

        def step() -> None:
            index, new = self._slot(local(node.name)), self._work_out(node.kind, total, self._slot(body))
            inside = self._work_out(
                "and", self._work_out(">=", index, first), self._work_out("<=", index, last)
            )
            self._add("copy", total, self._work_out("if", inside, new, total))

        self._loop(node.name, first, last, 10 + _weight(body), step)
        return total
