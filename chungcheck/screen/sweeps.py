"""The IR of one sweep. Every loop index is the same in all lanes, and a mask tells which lanes take part."""

from collections.abc import Callable, Mapping

from chungcheck.domain.linear import offset
from chungcheck.language.tree import Node, element, local, walk
from chungcheck.screen.runtime import State
from chungcheck.screen.streams import NEUTRAL, Stream, T
from chungcheck.screen.vector import BITS, FUNCTIONS, LANES, VECTOR_BYTES, V, Writer, constant, splat

_FAR = 2.0**40


def weight(*roots: Node) -> int:
    """Roughly the time that these take, in plain operations."""
    return sum(30 if node.op in FUNCTIONS else 1 for node in walk(*roots) if node.free and node.args)


class Sweep(Writer):
    """`slot` gives the byte offset of a value that no loop changes, and `numbers` that of a stream's state."""

    def __init__(
        self, slot: Callable[[Node], int], numbers: Mapping[str, int], tables: tuple[int, int]
    ) -> None:
        super().__init__()
        self._slot, self._numbers, self._tables = slot, numbers, tables
        self._values: dict[Node, str] = {}
        self._counters: dict[str, str] = {}

    def write(self, name: str, streams: list[Stream], first: Node, last: Node) -> str:
        def step() -> None:
            tallies = [stream for stream in streams if stream.start]
            for stream in streams:
                if not stream.start:
                    value = self._values[element(stream.name, T)] = self.value(stream.formula)
                    self.store(value, *self._place(stream.name, self._counters[T.name]))
            for stream, value in [(stream, self.value(stream.formula)) for stream in tallies]:
                self.store(value, "%slots", self._slot(Node("previous", name=stream.name)))

        cost = 4 + weight(*(stream.formula for stream in streams))
        self._loop(T.name, self.value(first), self.value(last), cost, step, streams[0].backward)
        self.lines.append("ret void")
        return self.function(f"void @{name}(ptr noalias %slots, ptr noalias %state)")

    def _loop(
        self, index: str, first: str, last: str, cost: int, body: Callable[[], None], backward: bool = False
    ) -> None:
        """From the least `first` to the largest `last`, if there is fuel for all of it."""
        taken = self.apply("<=", first, last)
        for end in (first, last):
            taken = self.apply("and", taken, self.apply("<", self.apply("abs", end), splat(_FAR)))
        low = self.across("smin", self.apply("if", taken, first, splat(_FAR)))
        high = self.across("smax", self.apply("if", taken, last, splat(-_FAR)))
        filled = self.let(f"icmp sle i64 {low}, {high}")
        steps = self.let(f"add i64 {self.let(f'sub i64 {high}, {low}')}, 1")
        price = self.let(f"select i1 {filled}, i64 {self.let(f'mul i64 {steps}, {cost}')}, i64 0")
        fuel = self.let(f"sub i64 {self.load('%state', State.FUEL, 'i64')}, {price}")
        paid = self.let(f"icmp sge i64 {fuel}, 0")
        self.store(self.let(f"select i1 {paid}, i64 {fuel}, i64 -1"), "%state", State.FUEL, "i64")
        label, before, known = f"loop{len(self.lines)}", self.block, dict(self._values)
        self.lines.append(f"br i1 {self.let(f'and i1 {filled}, {paid}')}, label %{label}, label %{label}.end")
        self.start(label)
        start, stop = (high, low) if backward else (low, high)
        counter = self._counters[index] = self.let(
            f"phi i64 [{start}, %{before}], [%{label}.next, %{label}.on]"
        )
        self._values[local(index)] = self.broadcast(counter)
        body()
        self.lines.append(f"br label %{label}.on")
        self.start(f"{label}.on")
        self.lines.append(f"%{label}.next = add i64 {counter}, {-1 if backward else 1}")
        self.lines.append(
            f"br i1 {self.let(f'icmp eq i64 {counter}, {stop}')}, label %{label}.end, label %{label}"
        )
        self.start(f"{label}.end")
        self._values = known

    def value(self, node: Node) -> str:
        if (number := constant(node)) is not None:
            return splat(number)
        if not node.free and node.op != "previous" and not _reads_tallies(node):
            return self.load("%slots", self._slot(node))  # afresh each time, which saves registers
        if node not in self._values:
            self._values[node] = self._computed(node)
        return self._values[node]

    def _computed(self, node: Node) -> str:
        if node.op == "previous":
            return self.load("%slots", self._slot(node))
        if node.op == "element":
            return self._read(node)
        if node.op == "table":
            return self._table(node)
        if node.op == "fold":
            return self._fold(node)
        return self.apply(node.op, *map(self.value, node.args))

    def _uniform(self, index: Node) -> str | None:
        for name in index.free:
            if (shift := offset(index, local(name))) is not None and abs(shift) < _FAR:
                return self.let(f"add i64 {self._counters[name]}, {shift}")
        return None

    def _storage(self, name: str) -> tuple[str, str]:
        at = State.STREAMS + 16 * self._numbers[name]
        return self.load("%state", at, "ptr"), self.load("%state", at + 8, "i64")

    def _place(self, name: str, index: str) -> tuple[str, str]:
        """The mask keeps every access inside the stream's memory, whatever the index is."""
        base, mask = self._storage(name)
        return base, self.let(f"mul i64 {self.let(f'and i64 {index}, {mask}')}, {VECTOR_BYTES}")

    def _read(self, node: Node) -> str:
        if uniform := self._uniform(node.args[0]):
            return self.load(*self._place(node.name, uniform))
        indices, result = self.integers(self.value(node.args[0])), "poison"
        for lane in range(LANES):
            row = self.address(
                *self._place(node.name, self.let(f"extractelement {BITS} {indices}, i32 {lane}"))
            )
            result = self.let(
                f"insertelement {V} {result}, double {self.load(row, 8 * lane, 'double')}, i32 {lane}"
            )
        return result

    def _table(self, node: Node) -> str:
        """Tables are the last rows of the input, interleaved. Past its end a table repeats its last row."""
        first_row, count = self._tables
        index, end = self._uniform(node.args[0]), self.load("%state", State.TABLE_LENGTH, "i64")
        inside = self.let(f"select i1 {self.let(f'icmp ult i64 {index}, {end}')}, i64 {index}, i64 {end}")
        row = self.let(f"add i64 {self.let(f'mul i64 {inside}, {count}')}, {first_row + int(node.value)}")
        distance = self.let(f"mul i64 {row}, {self.load('%state', State.ROW_BYTES, 'i64')}")
        return self.load(self.load("%state", State.INPUT, "ptr"), distance)

    def _fold(self, node: Node) -> str:
        first, last, body = self.value(node.args[0]), self.value(node.args[1]), node.args[2]
        for part in walk(body):
            if part.free and part.free <= node.free:
                self.value(part)  # once, before the loop
        total = self._slot(Node("previous", name=f"{node.name}{id(node)}"))
        self.store(self.value(NEUTRAL[node.kind]), "%slots", total)

        def step() -> None:
            index, term, old = self.value(local(node.name)), self.value(body), self.load("%slots", total)
            inside = self.apply("and", self.apply(">=", index, first), self.apply("<=", index, last))
            self.store(self.apply("if", inside, self.apply(node.kind, old, term), old), "%slots", total)

        self._loop(node.name, first, last, 6 + weight(body), step)
        return self.load("%slots", total)


def _reads_tallies(node: Node) -> bool:
    return any(arg.op == "previous" for arg in node.args)
