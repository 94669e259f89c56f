"""Drawing a point by the claim's plan, so that each value lands in the room that the earlier ones leave."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from hypothesis import reject
from hypothesis import strategies as st

from chungcheck.certify import Outcome, Status, certify
from chungcheck.domain.build import DeadEnd, build
from chungcheck.domain.plan import Plan, plan_of
from chungcheck.domain.room import HIGHEST, LOWEST, Room, Wish, rounded
from chungcheck.language.claim import Claim, Key
from chungcheck.language.points import Values, named, read_point
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.run import Missing

_FRESH_STARTS = 12
# After a dead end, such as a step that overshoots 0, the same draw is tried with smaller elements.
_REPAIRS = (Fraction(1), Fraction(1, 10**6), Fraction(0))
_ELEMENT_DRAWS = 24  # a longer free sequence repeats its draws, to stay within Hypothesis's buffer
_STEPS = 200_000
_EDGES = (None, None, None, None, None, None, LOWEST, HIGHEST)
_SCALES = tuple(Fraction(10) ** power for power in (0, 0, 0, 0, -1, -1, 1, -2, 2, -3, 3, -6))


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

    def __init__(self, draw: st.DrawFn, plan: Plan, longest: int, fixed: Mapping[Key, Fraction]) -> None:
        self.draw, self.plan, self.fixed = draw, plan, fixed
        self.lengths = {name: draw(st.integers(0, longest)) for name in plan.horizons}
        self.longest = longest
        self.slack = draw(st.lists(st.integers(0, longest), max_size=2)) if plan.sequences else []
        self.positions: dict[Key, _Position] = {}

    def choose(self, scale: Fraction, key: Key, room: Callable[[], Room], led: bool) -> Wish | None:
        name, index = key
        if key in self.fixed:
            return self.fixed[key]
        if name in self.lengths:
            low = room().low or Fraction(0)
            return low + min(self.lengths[name], max(self.longest - int(low), 0))
        if led and (index not in self.slack or scale != 1):
            return None
        slot = (name, index and index % _ELEMENT_DRAWS)
        if slot not in self.positions:
            self.positions[slot] = self.draw(_POSITIONS)
        if index is not None and not scale:
            return Fraction(0)
        return self.positions[slot].within(room(), Fraction(1) if index is None else scale)


@st.composite
def outcomes(
    draw: st.DrawFn, plan: Plan, longest: int, fixed: Mapping[Key, Fraction], meter: Meter | None = None
) -> Outcome:
    """What the certifier says of an admitted point."""
    for _ in range(_FRESH_STARTS):
        recipe = _Recipe(draw, plan, longest, fixed)
        for scale in _REPAIRS if plan.sequences else _REPAIRS[:1]:
            steps = meter or Meter(_STEPS + 100 * longest)
            try:
                outcome = certify(plan.claim, build(plan, partial(recipe.choose, scale), steps), steps)
            except (DeadEnd, Missing):
                continue
            kept = all(outcome.point.get(key, value) == value for key, value in fixed.items())
            if outcome.admitted and outcome.status is not Status.UNDECIDED and kept:
                return outcome
    reject()


def points(
    claim: Claim, *, max_horizon: int = 20, fixed: Values | None = None
) -> st.SearchStrategy[dict[str, Fraction]]:
    """Exact points that meet every assumption of `claim`, as `{"c": Fraction(2), "a[0]": Fraction(1)}`.

    An element that is left out follows its recursion with equality. `fixed` gives values to keep.
    """
    drawn = outcomes(plan_of(claim), max_horizon, read_point(claim, fixed or {}))
    return drawn.map(lambda outcome: named(claim, outcome.point))
