"""Drawing a point by the claim's plan, so that each value lands in the room that the earlier ones leave."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from operator import add
from random import Random

from hypothesis import reject
from hypothesis import strategies as st

from chungcheck.certify import Outcome, Status, certify
from chungcheck.domain.build import DeadEnd, build
from chungcheck.domain.plan import Plan, plan_of
from chungcheck.domain.room import HIGHEST, LOWEST, Room, Wish, rounded
from chungcheck.language.claim import Claim, Key
from chungcheck.language.limits import headroom
from chungcheck.language.points import Values, named, read_point
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.run import Missing

_FRESH_STARTS, _SCOUTS, _RESERVE = 8, 150, 2
_LATER_STARTS = (0, 50, 300, 1500)
# After a dead end, such as a step that overshoots 0, the same draw is tried with smaller elements.
_REPAIRS = (Fraction(1), Fraction(1, 10**6), Fraction(0))
_ELEMENT_DRAWS = 24  # a longer free sequence repeats its draws, to stay within Hypothesis's buffer
_BITS = 1000  # a longer value gives way to an end of its room, so that values do not grow with each element
_EDGES = (None, None, None, None, None, None, LOWEST, HIGHEST)
_SCALES = tuple(Fraction(10) ** power for power in (0, 0, 0, 0, -1, -1, 1, -2, 2, -3, 3, -6))


def _steps(horizon: int) -> int:
    """The most that one point may take."""
    return 200_000 + 100 * horizon


@dataclass(frozen=True)
class _Position:
    """A place in any room. It shrinks to the value 1, or to the middle of a room without it."""

    size: Fraction
    negative: bool
    edge: float | None

    def within(self, room: Room, scale: Fraction = Fraction(1)) -> Wish:
        low, high, size = room.low, room.high, self.size * scale
        if self.edge == LOWEST and low is not None and not room.low_open:
            return LOWEST
        if self.edge == HIGHEST and high is not None and not room.high_open and scale == 1:
            return HIGHEST
        for value in (-size, size) if self.negative else (size,):
            if value in room:
                return value
        if low is not None and high is not None:
            value = low + (high - low) * size / (1 + size)
        elif low is not None:
            value = low + size * (abs(low) or 1)
        else:
            value = size if high is None else high - size * (abs(high) or 1)
        if max(map(int.bit_length, value.as_integer_ratio())) > _BITS:  # as along a monotone sequence
            if low is not None and not room.low_open:
                return LOWEST
            if high is not None and not room.high_open:
                return HIGHEST
        return next((short for digits in (2, 4, 8, 16) if (short := rounded(value, digits)) in room), value)


_POSITIONS = st.builds(
    lambda top, bottom, scale, negative, edge: _Position(Fraction(top, bottom) * scale, negative, edge),
    st.integers(1, 30),
    st.sampled_from((1, 2, 4, 5, 10, 20, 3)),
    st.sampled_from(_SCALES),
    st.booleans(),
    st.sampled_from(_EDGES),
)


class _Recipe:
    """Draws each choice when the builder first asks for it, and repeats it if the point is built again."""

    def __init__(
        self,
        plan: Plan,
        lengths: range,
        fixed: Mapping[Key, Fraction],
        length: Callable[[], int],
        position: Callable[[], _Position],
    ) -> None:
        self.plan, self.fixed, self.position = plan, fixed, position
        self.slack: list[int] = []  # the indices at which an element stays short of its recursion
        self.lengths, self.longest = {name: length() for name in plan.horizons}, lengths[-1]
        self.shortest = dict.fromkeys(plan.horizons[:1], lengths[0])
        self.positions: dict[Key, _Position] = {}

    def choose(self, scale: Fraction, key: Key, room: Callable[[], Room], led: bool) -> Wish | None:
        name, index = key
        if key in self.fixed:
            return self.fixed[key]
        if name in self.lengths:
            low = room().low or Fraction(0)
            low = max(low, Fraction(self.shortest[name])) if self.shortest.get(name) else low
            return low + min(self.lengths[name], max(self.longest - int(low), 0))
        if led and (index not in self.slack or scale != 1):
            return None
        slot = (name, index and index % _ELEMENT_DRAWS)
        if slot not in self.positions:
            self.positions[slot] = self.position()
        if index is not None and not scale:
            return Fraction(0)
        return self.positions[slot].within(room(), Fraction(1) if index is None else scale)

    def admitted(self, meter: Meter | None = None) -> Outcome | None:
        plan = self.plan
        for scale in _REPAIRS if plan.sequences else _REPAIRS[:1]:
            steps = meter or Meter(_steps(self.longest))
            with suppress(DeadEnd, Missing):
                outcome = certify(plan.claim, build(plan, partial(self.choose, scale), steps), steps)
                kept = all(outcome.point.get(key, value) == value for key, value in self.fixed.items())
                if outcome.admitted and outcome.status is not Status.UNDECIDED and kept:
                    return outcome
        return None


@st.composite
def outcomes(
    draw: st.DrawFn, plan: Plan, lengths: range, fixed: Mapping[Key, Fraction], meter: Meter | None = None
) -> Outcome | None:
    """What the certifier says of an admitted point, with its main horizon in `lengths`. None if it met none."""
    steps = st.integers(0, len(lengths) - 1)
    for start in range(_FRESH_STARTS):
        # Hypothesis likes to repeat its simplest draw, which would end in the same dead end.
        length = partial(draw, steps.map(partial(add, start)))
        recipe = _Recipe(plan, lengths, fixed, length, partial(draw, _POSITIONS))
        recipe.slack = draw(st.lists(steps, max_size=2)) if plan.sequences else []
        if outcome := recipe.admitted(meter):
            return outcome
    return None


@st.composite
def _points(draw: st.DrawFn, plan: Plan, longest: int, fixed: Mapping[Key, Fraction]) -> dict[str, Fraction]:
    outcome = draw(outcomes(plan, range(longest + 1), fixed))
    if not outcome:
        lengths, reserve = _scouted(plan, longest, tuple(fixed.items()))
        if not reserve:
            reject()
        outcome = draw(outcomes(plan, lengths, fixed)) or reserve[draw(st.integers(0, len(reserve) - 1))]
    return named(plan.claim, outcome.point)


def _scattered(rng: Random) -> _Position:
    return _Position(rng.randint(1, 9) * rng.choice(_SCALES), rng.random() < 0.5, rng.choice(_EDGES))


@lru_cache(maxsize=32)
def _scouted(
    plan: Plan, longest: int, fixed: tuple[tuple[Key, Fraction], ...]
) -> tuple[range, list[Outcome]]:
    """Horizons at which points are admitted, and a few such points. `K >= 64*κ` admits no short run."""
    for start in _LATER_STARTS if plan.horizons else _LATER_STARTS[:1]:
        lengths, count = range(start, start + longest + 1), _SCOUTS // (5 if start or fixed else 1)
        # The same positions at each length, so that only the length can make the difference.
        positions = (partial(_scattered, Random(seed)) for seed in range(count))
        recipes = (_Recipe(plan, lengths, dict(fixed), lambda: longest, position) for position in positions)
        meter = Meter(2 * _steps(lengths[-1]))  # shared, since each may end in a dead end after a long run
        if found := list(islice(filter(None, (recipe.admitted(meter) for recipe in recipes)), _RESERVE)):
            return lengths, found
    return range(longest + 1), []


@headroom()
def points(
    claim: Claim, *, max_horizon: int = 20, fixed: Values | None = None
) -> st.SearchStrategy[dict[str, Fraction]]:
    """Exact points that meet every assumption of `claim`, as `{"c": Fraction(2), "a[0]": Fraction(1)}`.

    An element that is left out follows its recursion with equality. `fixed` gives values to keep.
    A run is longer than `max_horizon` only if the claim admits hardly any that is not.
    """
    return _points(plan_of(claim), max_horizon, read_point(claim, fixed or {}))
