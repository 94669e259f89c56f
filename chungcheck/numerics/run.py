"""A claim at one point. What the point leaves out follows its recursion with equality."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from flint import fmpq

from chungcheck.language.claim import Claim, Key, Statement, key_text
from chungcheck.language.tree import Node, local
from chungcheck.numerics.arithmetic import Arithmetic, Number, Undefined, exact
from chungcheck.numerics.evaluator import Evaluator, Meter, Scope

Point = Mapping[Key, Fraction]
_NESTED_READS = 6


class Missing(Exception):
    """The point has no value for a variable or for a free element."""

    def __str__(self) -> str:
        return f"the point needs a value for {key_text(self.args[0])}"


class Cycle(Exception):
    """An element was read while it was being worked out."""


class _Deferred(Exception):
    """Work this element out first, from the top of the Python stack."""


@dataclass(frozen=True)
class Recursion:
    """An assumption with an element alone on its left, or an equality with a variable alone on a side."""

    statement: Statement
    target: Node
    formula: Node


def recursions(claim: Claim) -> Iterator[Recursion]:
    for statement in claim.assumptions:
        op, sides = statement.condition.op, statement.condition.args
        if op in ("<=", ">=", "=") and sides[0].op == "element":
            yield Recursion(statement, *sides)
        elif op == "=" and not statement.loops:
            yield from (Recursion(statement, a, b) for a, b in (sides, sides[::-1]) if a.op == "var")


class Run(Evaluator):
    def __init__(
        self, claim: Claim, point: Point, arithmetic: Arithmetic, meter: Meter | None = None
    ) -> None:
        super().__init__(claim, arithmetic, meter)
        self.point = point
        self.values: dict[str, dict[int | None, Number]] = {name: {} for name in claim.unknowns}
        self.set_by: dict[str, dict[int | None, Recursion]] = {name: {} for name in claim.unknowns}
        self._recursions: dict[str, list[Recursion]] = {name: [] for name in claim.unknowns}
        self._by_statement: dict[int, list[Recursion]] = {}
        for recursion in recursions(claim):
            self._by_statement.setdefault(id(recursion.statement), []).append(recursion)
            self._recursions[recursion.target.name].append(recursion)
        self._finders: dict[int, Callable[[int | None], Scope | None]] = {}
        self._open: set[Key] = set()
        self._depth = 0

    def read(self, name: str, index: int | None) -> Number:
        value = self.values[name].get(index)
        if value is not None:
            return value
        if (name, index) in self._open:
            raise Cycle
        if self._depth >= _NESTED_READS:
            raise _Deferred((name, index))
        if self._depth:
            return self._work_out((name, index))
        waiting: list[Key] = [(name, index)]
        try:
            while waiting:
                try:
                    value = self._work_out(waiting[-1])
                    waiting.pop()
                except _Deferred as deferred:
                    self.meter.spend(_NESTED_READS)
                    self._open.add(waiting[-1])
                    waiting.append(deferred.args[0])
        finally:
            self._open.clear()
        return value

    def _work_out(self, key: Key) -> Number:
        self._open.add(key)
        self._depth += 1
        try:
            value = self.values[key[0]][key[1]] = self.settle(*key)
        finally:
            self._depth -= 1
            self._open.discard(key)
        return value

    def settle(self, name: str, index: int | None) -> Number:
        given, of_run = self.point.get((name, index)), self.claim.unknowns[name].of_run
        if given is not None and (not of_run or any(self.candidates(name, index))):
            return exact(given)
        for recursion in self._recursions[name]:
            try:
                if (scope := self.instance_of(recursion, index)) is None:
                    continue
                value = self.step(recursion, scope)
            except Cycle:  # so this assumption is a constraint
                continue
            self.set_by[name][index] = recursion
            return value
        if of_run:
            raise Undefined(f"{key_text((name, index))} lies past the end of the run")
        raise Missing((name, index))

    def step(self, recursion: Recursion, scope: Scope) -> Number:
        return self.value(recursion.formula, scope)

    def candidates(self, name: str, index: int | None) -> Iterator[tuple[Recursion, Scope]]:
        """The assumptions that have this alone on their left, in the order of the file."""
        for recursion in self._recursions[name]:
            scope = self.instance_of(recursion, index)
            if scope is not None:
                yield recursion, scope

    def instance_of(self, recursion: Recursion, index: int | None) -> Scope | None:
        """The first instance of a recursion that sets this index."""
        if index is None:
            return {}
        if id(recursion) not in self._finders:
            self._finders[id(recursion)] = self._finder(recursion)
        return self._finders[id(recursion)](index)

    def _finder(self, recursion: Recursion) -> Callable[[int | None], Scope | None]:
        loops, position = recursion.statement.loops, recursion.target.args[0]
        shifted = position.op in ("add", "sub") and position.args[1].op == "num"
        counter = position.args[0] if shifted else position
        if len(loops) == 1 and counter is local(loops[0].index):  # a[k + 1] needs no table
            shift = self.arithmetic.whole(self.value(position, {counter.name: fmpq(0)}))
            if shift is not None:
                return partial(_shifted, counter.name, self.span(loops[0].first, loops[0].last, {}), shift)
        table: dict[int | None, Scope] = {}
        for scope in self.instances(loops):
            table.setdefault(self.index(self.value(position, scope)), scope)
        return table.get

    def distinct_instances(self, statement: Statement) -> Iterator[Scope]:
        """Enough instances of an assumption: if these hold, all do."""
        return self.instances(statement.loops)

    def holds_by_construction(self, statement: Statement, scope: Scope) -> bool:
        """Whether this very instance set the element or variable that stands alone in it."""
        for recursion in self._by_statement.get(id(statement), ()):
            side = recursion.target
            index = self.index(self.value(side.args[0], scope)) if side.args else None
            self.read(side.name, index)
            if self.set_by[side.name].get(index) is recursion and self.instance_of(recursion, index) == scope:
                return True
        return False


def _shifted(counter: str, span: range, shift: int, index: int | None) -> Scope | None:
    return {counter: fmpq(index - shift)} if index is not None and index - shift in span else None
