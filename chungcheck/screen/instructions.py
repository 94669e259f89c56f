"""The instructions that a claim becomes, and the IR of each. The interpreter and the compiler both use it.

An instruction is WIDTH integers: its code, then its fields. A slot holds one value for each lane of a block,
and is named by its byte offset.

    an operation  result, arguments
    copy          result, slot
    input         result, row
    output        row, slot
    enter         counter, first, last, cost, direction, jump    jumps past a loop that is empty or unpaid
    again         counter, -, -, -, direction, jump              jumps back unless that was the last step
    index         result, counter
    read          result, counter, stream, shift
    write         slot, counter, stream
    gather        result, slot of indices, stream
    table         result, counter, first row, shift, number of tables
    call          address, -, -, -, -, jump                      runs a compiled sweep, and jumps past it
"""

from collections.abc import Callable
from enum import IntEnum

from chungcheck.language.tree import Node
from chungcheck.screen.shared import SHARED
from chungcheck.screen.vector import ARITIES, BITS, LANES, VECTOR_BYTES, Writer, constant, splat

_OTHERS = ("copy", "input", "output", "enter", "again", "index", "read", "write", "gather", "table", "call")
OPS = (*ARITIES, *SHARED, *_OTHERS, "stop")
CODES = {op: code for code, op in enumerate(OPS)}
WIDTH, JUMP = 7, 6  # a jump counts instructions, from the one that holds it
FAR = 2.0**40  # no loop goes beyond this index
Instruction = tuple[int, ...]
Field = Callable[[int], str | int]


def instruction(
    op: str, result: int, a: int = 0, b: int = 0, c: int = 0, d: int = 0, jump: int = 0
) -> Instruction:
    return CODES[op], result, a, b, c, d, jump


class State(IntEnum):
    """Byte offsets into the integers that all instructions share."""

    ALLOWANCE = 0  # the work that one block may take
    FUEL = 8  # what is left of it
    ROW_BYTES = 16
    INPUT = 24  # the addresses of this block's first input and first output
    OUTPUT = 32
    TABLE_LENGTH = 40
    STREAMS = 48  # from here on, the address and the index mask of each stream


class Executor(Writer):
    """Writes a function that has the arguments %slots and %state."""

    def operand(self, slot: str | int) -> str:
        return self.load("%slots", slot)

    def keep(self, slot: str | int, value: str) -> None:
        self.store(value, "%slots", slot)

    def state(self, offset: str | int, kind: str = "i64") -> str:
        return self.load("%state", offset, kind)

    def execute(self, op: str, field: Field) -> str | None:
        """If the instruction may jump, the condition under which it does."""
        match op:
            case "enter":
                return self._enter(field)
            case "again":
                counter, stop = (self.load(self.address("%slots", field(1)), at, "i64") for at in (0, 8))
                self.store(self.let(f"add i64 {counter}, {field(5)}"), "%slots", field(1), "i64")
                return self.let(f"icmp ne i64 {counter}, {stop}")
            case "call":
                function = self.let(f"inttoptr i64 {field(1)} to ptr")
                self.lines.append(f"call void {function}(ptr %slots, ptr %state)")
                return "true"
            case "copy":
                self.store(self.operand(field(2)), "%slots", field(1))
            case "output":
                self.store(self.operand(field(2)), *self._row(State.OUTPUT, field(1)))
            case "write":
                self.store(self.operand(field(1)), *self._place(field(3), self._counter(field(2), 0)))
            case _:
                self.keep(field(1), self._value(op, field))
        return None

    def _value(self, op: str, field: Field) -> str:
        match op:
            case "input":
                return self.load(*self._row(State.INPUT, field(2)))
            case "index":
                return self.broadcast(self._counter(field(2), 0))
            case "read":
                return self.load(*self._place(field(3), self._counter(field(2), field(4))))
            case "gather":
                return self._gather(self.operand(field(2)), field(3))
            case "table":
                return self._table(self._counter(field(2), field(4)), field(3), field(5))
        arity = len(SHARED[op].parameters) if op in SHARED else ARITIES[op]
        return self.apply(op, *(self.operand(field(2 + n)) for n in range(arity)))

    def apply(self, op: str, *args: str) -> str:
        if op not in SHARED:
            return super().apply(op, *args)
        return self.formula(SHARED[op].body, dict(zip(SHARED[op].parameters, args, strict=True)))

    def formula(self, node: Node, values: dict[Node, str]) -> str:
        """`values` has those of its locals, and gains the rest."""
        if node not in values:
            args, number = [self.formula(arg, values) for arg in node.args], constant(node)
            values[node] = self.apply(node.op, *args) if number is None else splat(number)
        return values[node]

    def _enter(self, field: Field) -> str:
        """The loop runs from the least `first` to the largest `last`, if there is fuel for all of it."""
        first, last = self.operand(field(2)), self.operand(field(3))
        taken = self.apply("<=", first, last)
        for end in (first, last):
            taken = self.apply("and", taken, self.apply("<", self.apply("abs", end), splat(FAR)))
        low = self.across("smin", self.apply("if", taken, first, splat(FAR)))
        high = self.across("smax", self.apply("if", taken, last, splat(-FAR)))
        empty = self.let(f"icmp sgt i64 {low}, {high}")
        steps = self.let(f"add i64 {self.let(f'sub i64 {high}, {low}')}, 1")
        price = self._either(empty, 0, self.let(f"mul i64 {steps}, {field(4)}"))
        fuel = self.let(f"sub i64 {self.state(State.FUEL)}, {price}")
        unpaid = self.let(f"icmp slt i64 {fuel}, 0")
        self.store(self._either(unpaid, -1, fuel), "%state", State.FUEL, "i64")
        backward, counter = self.let(f"icmp slt i64 {field(5)}, 0"), self.address("%slots", field(1))
        self.store(self._either(backward, high, low), counter, 0, "i64")
        self.store(self._either(backward, low, high), counter, 8, "i64")
        return self.let(f"or i1 {empty}, {unpaid}")

    def _either(self, condition: str, then: str | int, otherwise: str | int) -> str:
        return self.let(f"select i1 {condition}, i64 {then}, i64 {otherwise}")

    def _counter(self, slot: str | int, shift: str | int) -> str:
        return self.let(f"add i64 {self.load('%slots', slot, 'i64')}, {shift}")

    def _row(self, array: State, row: str | int) -> tuple[str, str]:
        return self.state(array, "ptr"), self.let(f"mul i64 {row}, {self.state(State.ROW_BYTES)}")

    def _storage(self, stream: str | int) -> tuple[str, str]:
        return self.state(stream, "ptr"), self.load(self.address("%state", stream), 8, "i64")

    def _place(self, stream: str | int, index: str) -> tuple[str, str]:
        """The mask keeps every access inside the stream's memory, whatever the index is."""
        base, mask = self._storage(stream)
        return base, self.let(f"mul i64 {self.let(f'and i64 {index}, {mask}')}, {VECTOR_BYTES}")

    def _gather(self, indices: str, stream: str | int) -> str:
        indices, result = self.integers(indices), "poison"
        for lane in range(LANES):
            row = self.address(*self._place(stream, self.let(f"extractelement {BITS} {indices}, i32 {lane}")))
            result = self.insert(result, self.load(row, 8 * lane, "double"), lane)
        return result

    def _table(self, index: str, first_row: str | int, tables: str | int) -> str:
        """Tables are the last rows of the input, interleaved. Past its end a table repeats its last row."""
        end = self.state(State.TABLE_LENGTH)
        inside = self._either(self.let(f"icmp ult i64 {index}, {end}"), index, end)
        row = self.let(f"add i64 {self.let(f'mul i64 {inside}, {tables}')}, {first_row}")
        return self.load(*self._row(State.INPUT, row))
