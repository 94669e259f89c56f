"""Exact points that a person would try: corners of the admitted set, and simple values."""

import math
import random
from collections.abc import Callable
from fractions import Fraction

from chungcheck.certify import Outcome, Status, certify
from chungcheck.domain.plan import Plan
from chungcheck.domain.room import HIGHEST, LOWEST, Room, Wish
from chungcheck.language.claim import Key
from chungcheck.numerics.run import Missing
from chungcheck.search.examiner import Examiner

_WORK = 6e6
_NEAR, _FAR = 4, 900  # decimal exponents
_SIMPLEST = [Fraction(n) for n in (1, 1, 1, 0, 0)]  # only here are logarithms and powers surely exact
_SIMPLE = _SIMPLEST + [Fraction(n) for n in (2, 2, 3, 4, -1, -1, -2)]
_SIMPLE += [Fraction(text) for text in ("1/2", "1/2", "-1/2", "3/2", "1/3", "1/4")]
_PLAIN = 0.15  # the share of guesses that keep to the simplest values
_MOST_VALUES = 16  # of a guess without the plan
_SLACK = 0.2  # the share of guesses in which an element need not follow its recursion


def _at(room: Room, size: Fraction, sign: int) -> Wish:
    """At a distance of about `size` from an end, or on the end itself."""
    if room.low is not None and room.high is not None:
        inner = room.low + (room.high - room.low) * size / (1 + size)
        return (
            HIGHEST
            if size > 1 and not room.high_open
            else LOWEST
            if size < 1 and not room.low_open
            else inner
        )
    if room.low is not None:
        return LOWEST if size < 1 and not room.low_open else room.low + size * (abs(room.low) or 1)
    if room.high is not None:
        return HIGHEST if size < 1 and not room.high_open else room.high - size * (abs(room.high) or 1)
    return size * sign


def at_corners(examiner: Examiner, seed: int, most: float, far: bool = False) -> Outcome | None:
    """A counterexample, if one of at most `most` points is one. `far` goes past the range of doubles."""
    rng, horizons = random.Random(seed), examiner.plan.horizons

    def choose(key: Key, room: Callable[[], Room], led: bool) -> Wish | None:
        if led:
            return None
        if key[0] in horizons:
            return (room().low or 0) + Fraction(rng.choice([0, 0, 1]))
        exponent = rng.choice([-1, 0, 1]) * (rng.randint(1, _FAR) if far else _NEAR)
        return _at(room(), Fraction(10) ** exponent, rng.choice([-1, 1]))

    for _ in range(int(min(most, _WORK / examiner.estimate(examiner.plan.least_horizon + 1)))):
        outcome = examiner.examine({}, _WORK, choose)
        if outcome.status is Status.VIOLATED:
            return outcome
    return None


def at_simple_values(examiner: Examiner, seed: int, work: float) -> Outcome | None:
    """A counterexample, if `work` finds one. Ties, whole indices and powers of negative numbers lie here."""
    rng, plan, allowance = random.Random(seed), examiner.plan, examiner.work + work

    def choose(key: Key, room: Callable[[], Room], led: bool) -> Wish | None:
        return None if led and (tight or rng.random() < 0.5) else _simple(plan, key, room(), rng, values)

    while examiner.work < allowance and examiner.estimate(plan.least_horizon + 1) < _WORK:
        tight, values = rng.random() > _SLACK, _SIMPLEST if rng.random() < _PLAIN else _SIMPLE
        outcome: Outcome | None = examiner.examine({}, _WORK, choose)
        if outcome and not outcome.admitted and not plan.boxes:  # only the plan keeps to pins and boxes
            outcome = _unplanned(examiner, rng, values)
        if outcome and outcome.status is Status.VIOLATED:
            return outcome
    return None


def _simple(plan: Plan, key: Key, room: Room, rng: random.Random, values: list[Fraction]) -> Wish:
    if key[0] in plan.horizons:
        return (room.low or 0) + Fraction(rng.choice([0, 0, 0, 1, 1, 2, 3]))
    fitting = [value for value in values if value in room]
    return rng.choice(fitting) if fitting else _at(room, abs(rng.choice(_SIMPLE)) or Fraction(1), 1)


def _unplanned(examiner: Examiner, rng: random.Random, values: list[Fraction]) -> Outcome | None:
    """Gives the certifier each value that it misses. That meets equations which the plan cannot put in order."""
    plan, point = examiner.plan, dict[Key, Fraction]()
    outcome, meter = None, examiner.meter(_WORK)
    while not outcome and len(point) < _MOST_VALUES:
        try:
            outcome = certify(plan.claim, point, meter)
        except Missing as missing:
            examiner.work += examiner.estimate(0) / 4
            key = missing.args[0]
            ends = (Fraction(end) if math.isfinite(end) else None for end in plan.signs.declared(key[0]))
            room = Room(next(ends), next(ends), integer=plan.claim.unknowns[key[0]].integer)
            point[key] = room.nearest(_simple(plan, key, room, rng, values)) or Fraction(0)
    examiner.count(outcome, meter)
    return outcome
