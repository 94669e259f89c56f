"""From coordinates in [0, 1] to values within their bounds. The ends of a range lie on faces of the cube."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from chungcheck.language.tree import FALSE, ONE, TRUE, ZERO, Node, apply, choose, lift
from chungcheck.screen.shared import FACE, exponent_at, index_at, larger, smaller, unit
from chungcheck.screen.streams import T, between
from chungcheck.screen.vector import INFINITY


class Setting(IntEnum):
    """The first rows of the input are settings of the search, not coordinates."""

    SHORTEST = 0
    LONGEST = 1
    LIMIT = 2
    SPREAD = 3
    GOAL = 4
    AT = 5


SHORTEST, LONGEST, LIMIT, SPREAD, GOAL, AT = (Node("input", value=row.value) for row in Setting)
TABLE_REST = 0.5  # the entry of a table that changes nothing
_AMPLITUDE = 2.2
_DORMANT = 0.7  # a feature of a sequence, such as a spike, is absent below this


@dataclass(frozen=True)
class Span:
    low: Node = -INFINITY
    high: Node = INFINITY
    low_closed: bool = False
    high_closed: bool = False
    signed: bool = True  # it may reach below 0

    def at(self, u: Node, tilt: Node = ZERO) -> Node:
        """Distances from the ends, and from 0, are on a logarithmic scale. `tilt` adds to the logarithm."""
        base, width, sign, v = self.low, self.high - self.low, ONE, u
        on_face = TRUE if self.low_closed else FALSE
        if self.signed:
            across, down = apply("<", self.low, 0) & apply(">", self.high, 0), apply("<", u, 0.5)
            mirrored = apply("<", self.low, 0) & apply("<=", self.high, 0)
            base = choose(across, 0, choose(mirrored, self.high, base))
            width = choose(across, choose(down, -self.low, self.high), width)
            sign = choose((across & down) | mirrored, -1, 1)
            v = choose(across, abs(u * 2 - 1), choose(mirrored, ONE - u, u))
            on_face = across | on_face
        size = apply("exp", exponent_at(v, SPREAD) + tilt)
        distance = size if base is ZERO else size * choose(apply("=", base, 0), 1, abs(base))
        if self.signed or self.high is not INFINITY:
            distance = choose(apply("<", width, 1e300), width / (ONE / size + 1), distance)
        if on_face is not FALSE:
            distance = choose(on_face & apply("<=", v, FACE), 0, distance)
        value = base + sign * distance
        if self.high_closed:
            value = choose(apply(">=", u, 1 - FACE) & apply("<", self.high, INFINITY), self.high, value)
        if self.low_closed and self.signed:
            value = choose(apply("<=", u, FACE) & apply(">", self.low, -INFINITY), self.low, value)
        return value

    def whole_at(self, u: Node, tilt: Node = ZERO) -> Node:
        count = self.high - self.low + 1
        evenly = smaller(self.low + apply("floor", u * count), self.high)
        return choose(apply("<=", count, 64), evenly, apply("floor", self.at(u, tilt) + 0.5))

    def clamp(self, value: Node) -> Node:
        value = value if self.low is -INFINITY else larger(self.low, value)
        return value if self.high is INFINITY else smaller(self.high, value)


class Cube:
    def __init__(self) -> None:
        self.rows = len(Setting)
        self.switches: list[int] = []  # the row that gives each table its amplitude

    @property
    def tables(self) -> int:
        """Each has one more coordinate for every element of a sequence."""
        return len(self.switches)

    def with_tables(self, column: NDArray[np.float64], length: int) -> NDArray[np.float64]:
        """The same point, with tables of this length at their full amplitude."""
        amplitudes = np.clip((column[self.switches] - _DORMANT) / (1 - _DORMANT) * 4, 0, _AMPLITUDE)
        entries = (
            (column[self.rows :].reshape(-1, self.tables) - TABLE_REST)[:length] * amplitudes / _AMPLITUDE
        )
        entries = np.pad(entries, ((0, length + 1 - len(entries)), (0, 0))) + TABLE_REST
        column = np.concatenate([column[: self.rows], entries.ravel()])
        column[self.switches] = 1
        return column

    def coordinate(self) -> Node:
        self.rows += 1
        return Node("input", value=self.rows - 1)

    def _feature(self) -> tuple[Node, Node]:
        """Whether it is present, and a coordinate for it."""
        u = self.coordinate()
        return apply(">", u, _DORMANT), (u - _DORMANT) * (1 / (1 - _DORMANT))

    def _table(self, first: Node) -> Node:
        """In [-1, 1], times an amplitude of its own."""
        present, u = self._feature()
        self.switches.append(self.rows - 1)
        entry = Node("table", (T - first,), value=self.tables - 1)
        return (entry - TABLE_REST) * choose(present, smaller(u * 4, _AMPLITUDE), 0)

    def slack(self, first: Node, last: Node, span: Span) -> Node:
        """By how much element T stays short of its recursion: at one step, over a stretch, and step by step."""
        (once, once_u), (stretch, stretch_u) = self._feature(), self._feature()
        step, start, end = (index_at(first, last, self.coordinate()) for _ in range(3))
        slack = choose(
            between(smaller(start, end), T, larger(start, end)), choose(stretch, span.at(stretch_u), 0), 0
        )
        slack = choose(apply("=", T, choose(once, step, -1)), span.at(once_u), slack)
        return larger(self._table(first), slack)

    def shape(self, first: Node, last: Node) -> tuple[Node, Node]:
        """The coordinate and the tilt of a free element T: a level, a switch, a spike, a period, a trend."""
        level, age = self.coordinate(), T - first
        (switches, other), (spikes, spike), (repeats, period) = (self._feature() for _ in range(3))
        length = choose(
            repeats, apply("floor", apply("exp", period * period * apply("log", last - first + 2))) + 1, 1e9
        )
        phase, final = apply("mod", age, length), smaller(length - 1, last - first)
        switch, peak = (index_at(ZERO, final, self.coordinate()) for _ in range(2))
        u = choose(apply(">=", phase, choose(switches, switch, INFINITY)), other, level)
        u = choose(apply("=", phase, choose(spikes, peak, -1)), spike, u)
        power, rate = self._trend(), self._trend()
        tilt = apply("log", age + 1) * (power * 3) + age * (rate * rate * rate * 60 / (last - first + 1))
        return unit(u + self._table(first)), tilt

    def _trend(self) -> Node:
        """In [-1, 1], and 0 over the middle of its coordinate."""
        z = self.coordinate() * 4 - 2
        return larger(z - 1, 0) + smaller(z + 1, lift(0))
