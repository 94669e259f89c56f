"""A few exact points at corners of the admitted set. They take less time than compiling the screen does."""

import random
from collections.abc import Callable
from fractions import Fraction

from chungcheck.certify import Outcome, Status
from chungcheck.domain.room import HIGHEST, LOWEST, Room, Wish
from chungcheck.language.claim import Key
from chungcheck.search.examiner import Examiner

_WORK = 6e6
_NEAR, _FAR = 4, 900  # decimal exponents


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
