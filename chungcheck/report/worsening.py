"""Making a counterexample worse, one variable at a time.

The search stops at its first violation, and seldom moves a horizon and a parameter to their extremes together.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from chungcheck.certify import Outcome, Status
from chungcheck.domain.build import continuing
from chungcheck.domain.plan import plan_of
from chungcheck.domain.room import Room, Wish
from chungcheck.language import limits
from chungcheck.language.claim import Claim, Key
from chungcheck.numerics.arithmetic import Number
from chungcheck.numerics.measure import GUARD_BITS, Measure
from chungcheck.search.examiner import Examiner

_GAIN = 1.001  # a step that gains less is not taken
_STRIDES = (10, 100, 10**4, 10**8)
_PASSES = 3  # measuring a point takes about twice the work of certifying it


@dataclass(frozen=True)
class Breach:
    outcome: Outcome  # certified
    excess: Number  # of the largest ratio over 1, which a float would lose

    @property
    def ratio(self) -> float:
        return float(1 + self.excess)


def breach(claim: Claim, outcome: Outcome) -> Breach | None:
    """None unless it violates an inequality, and has a ratio where it is worst."""
    if outcome.status is not Status.VIOLATED:
        return None
    measure = Measure(claim, outcome.point, outcome.bits + GUARD_BITS)
    readings = [reading for link in measure.links for reading in measure.readings(link)]
    reading = max(readings, key=lambda reading: (reading.margin, reading.ratio or math.inf), default=None)
    if not reading or reading.ratio is None or reading.link.op in ("=", "!="):
        return None
    return Breach(outcome, (reading.small - reading.large) / reading.large)


def worsened(claim: Claim, start: Breach, work: float, goal: float = math.inf, held: str = "") -> Breach:
    """Until the ratio passes `goal`, or the work is spent. The variable `held` keeps its value."""
    climb = _Climb(claim, start, work, held)
    before = None
    while before is not climb.best:
        before = climb.best
        for key in climb.keys:
            for direction in (1, -1):
                for stride in _STRIDES:
                    if climb.best.ratio > goal or not climb.step(key, direction, stride):
                        break
    return climb.best


class _Climb:
    def __init__(self, claim: Claim, start: Breach, work: float, held: str) -> None:
        self.claim, self.best, self.held = claim, start, (held, None)
        self.examiner, self.allowance = Examiner(plan_of(claim)), work / _PASSES
        self.horizons = [(name, None) for name in self.examiner.plan.horizons]
        scalars = (key for key in self.examiner.plan.scalars if key != self.held)
        self.keys = sorted(scalars, key=self.horizons.__contains__)  # short runs are the cheapest to vary

    def step(self, key: Key, direction: int, stride: int) -> bool:
        point, left = self.best.outcome.point, self.allowance - self.examiner.work
        if key not in point:
            return False
        reach = max(
            (point.get(other, 0) * (stride if other == key else 1) for other in self.horizons), default=0
        )
        if reach > limits.HORIZON or self.examiner.estimate(float(reach)) > left:
            return False
        others = continuing(point)

        def choose(asked: Key, room: Callable[[], Room], led: bool) -> Wish | None:
            return _moved(point[key], room(), direction, stride) if asked == key else others(asked, room, led)

        outcome = self.examiner.examine(point, left, choose)
        found = breach(self.claim, outcome) if outcome.point.get(self.held) == point.get(self.held) else None
        if not found or found.ratio <= _GAIN * self.best.ratio:
            return False
        self.best = found
        return True


def _moved(value: Fraction, room: Room, direction: int, stride: int) -> Fraction:
    """`stride` times nearer to the end of its room, or to 0. Where it meets neither, so many times larger."""
    end = room.high if direction > 0 else room.low
    if end is not None:
        return end + (value - end) / stride
    return value / stride if direction * value < 0 else value * stride or Fraction(direction)
