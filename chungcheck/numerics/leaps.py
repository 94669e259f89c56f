"""Reaching a distant element of a linear system by a matrix power, in O(log K) products."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from flint import fmpq

from chungcheck.language.claim import Claim, Statement
from chungcheck.language.tree import lift
from chungcheck.numerics.arithmetic import ONE, ZERO, Arithmetic, Number, Undefined, Unresolved
from chungcheck.numerics.evaluator import Evaluator, Meter, Scope
from chungcheck.numerics.linear_system import LinearSystem, linear_system
from chungcheck.numerics.run import Point, Run

Column = list[Number]  # the state, and then a 1 that carries the constant terms
SHORTEST_LEAP = 256
_LEAST_STRIDE = 12  # it also leaves the first elements of a trajectory to be shown


@dataclass(frozen=True)
class _Route:
    """One matrix takes the state `stride` steps on, from `begin` and from each such stop up to `end`."""

    system: LinearSystem
    begin: int
    stride: int
    end: int


class _Probe(Evaluator):
    """The steps of the system, from any state."""

    def __init__(self, run: Run, system: LinearSystem) -> None:
        super().__init__(run.claim, run.arithmetic, run.meter)
        self.run, self.steps = run, system.steps
        self.state: dict[str, Number] = {}

    def read(self, name: str, index: int | None) -> Number:
        return self.state[name] if name in self.steps else self.run.read(name, index)

    def after(self, start: list[Number], indices: range) -> list[Number]:
        self.meter.spend(len(indices) * len(start))
        self.state = dict(zip(self.steps, start, strict=True))
        for k in indices:
            self.state = {
                name: self.value(step.formula, {step.statement.loops[0].index: fmpq(k)})
                for name, step in self.steps.items()
            }
        return list(self.state.values())


class LeapingRun(Run):
    """Gives the values of `Run`, but leaves out elements that nothing else reads if there are `shortest` steps."""

    def __init__(
        self,
        claim: Claim,
        point: Point,
        arithmetic: Arithmetic,
        meter: Meter | None = None,
        shortest: int = SHORTEST_LEAP,
    ) -> None:
        super().__init__(claim, point, arithmetic, meter)
        self._shortest, self._system = shortest, linear_system(claim)
        self._squares: list[list[Column]] = []  # the matrix to the powers 1, 2, 4, ...

    @cached_property
    def _route(self) -> _Route | None:
        system = self._system
        if not system or any(name in system.steps and index for name, index in self.point):
            return None
        try:
            end = int(self.arithmetic.floor(self.value(system.last)).p) + 1
            if end < self._shortest:
                return None
            periods = [self.arithmetic.whole(self.value(node)) or 0 for node in system.periods]
            begin = max([0, *(int(self.arithmetic.ceil(self.value(node)).p) for node in system.switches)])
        except Undefined, Unresolved:  # an `if` may never reach it
            return None
        period = math.lcm(*periods)
        stride = period * -(-_LEAST_STRIDE // period) if period else end
        worthwhile = begin + 2 * stride * (len(system.steps) + 2) < end
        return _Route(system, begin, stride, end) if worthwhile else None

    def distinct_instances(self, statement: Statement) -> Iterator[Scope]:
        """A later step of the system holds by construction, and is defined if the same step of the first cycle is."""
        steps = self._system.steps.values() if self._system else ()
        if any(step.statement is statement for step in steps) and (route := self._route):
            return self.instances([replace(statement.loops[0], last=lift(route.begin + route.stride - 1))])
        return super().distinct_instances(statement)

    def settle(self, name: str, index: int | None) -> Number:
        distant = self._system and name in self._system.steps and index and index > _LEAST_STRIDE
        if index and distant and (route := self._route) and index <= route.end:
            names, (count, rest) = list(route.system.steps), divmod(index - route.begin, route.stride)
            walking = any(index - route.stride in self.values[other] for other in names)
            if count > 1 and not rest and not walking:
                for other, value in zip(names, self._leap(route, count), strict=False):
                    self.values[other].setdefault(index, value)
                return self.values[name][index]
        return super().settle(name, index)

    def _leap(self, route: _Route, count: int) -> Column:
        state = [*(self.read(name, route.begin) for name in route.system.steps), ONE]
        self._squares = self._squares or [self._matrix(route)]
        for bit in range(count.bit_length()):
            if bit == len(self._squares):
                self.meter.spend(len(state) ** 2)
                self._squares.append([self._times(self._squares[-1], column) for column in self._squares[-1]])
            if count >> bit & 1:
                state = self._times(self._squares[bit], state)
        return state

    def _matrix(self, route: _Route) -> list[Column]:
        probe, axes = _Probe(self, route.system), range(len(route.system.steps))
        indices = range(route.begin, route.begin + route.stride)
        constant = probe.after([ZERO for _ in axes], indices)
        images = [probe.after([ONE if row == axis else ZERO for row in axes], indices) for axis in axes]
        return [
            *([*map(self.arithmetic.sub, image, constant, strict=True), ZERO] for image in images),
            [*constant, ONE],
        ]

    def _times(self, matrix: list[Column], vector: Column) -> Column:
        add, mul = self.arithmetic.add, self.arithmetic.mul
        return [reduce(add, map(mul, row, vector, strict=True)) for row in zip(*matrix, strict=True)]
