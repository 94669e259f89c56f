"""Building an exact point from wishes, by following the plan."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq

from chungcheck.certify.precision import PRECISIONS
from chungcheck.domain.plan import Plan
from chungcheck.domain.room import HIGHEST, LOWEST, Room, Wish
from chungcheck.domain.solve import Bound
from chungcheck.language.claim import Key
from chungcheck.language.links import Link
from chungcheck.numerics.arithmetic import Number, Undefined, Unresolved, exact, fraction
from chungcheck.numerics.balls import Balls
from chungcheck.numerics.evaluator import Meter, OutOfSteps, Scope
from chungcheck.numerics.run import Cycle, Point, Run

# Gets the key, a function that gives its room, and whether a recursion sets it. None follows the recursion.
Chooser = Callable[[Key, Callable[[], Room], bool], Wish | None]


class DeadEnd(Exception):
    """The values chosen so far leave no room for the next."""

    def __init__(self, key: Key | None = None, links: tuple[Link, ...] = ()) -> None:
        self.key, self.links = key, links


class OutOfReach(DeadEnd):
    """The run is too long, or its numbers too large, to tell whether there is room."""


@dataclass(frozen=True)
class _Limit:
    value: Number
    bound: Bound
    leads: bool


def follows_from_scalars(plan: Plan) -> bool:
    """Whether the certifier can work out every other element, if there is no slack."""
    return all(
        sequence.covered and len(sequence.rules) == 1 and _is_recursion(sequence.rules[0].bounds[0])
        for sequence in plan.sequences.values()
    )


def build(plan: Plan, choose: Chooser, meter: Meter | None = None, elements: bool = True) -> Point:
    """Without `elements`, only the scalars of the plan."""
    for bits in PRECISIONS:
        builder = _Builder(plan, choose, Balls(bits), meter)
        with builder.arithmetic.precision(), suppress(Unresolved):
            try:
                return builder.visit(elements)
            except Undefined, Cycle:
                raise DeadEnd from None
            except OutOfSteps:
                break
    raise OutOfReach


def granting(wishes: Mapping[Key, Wish], otherwise: Mapping[str, Wish] | None = None) -> Chooser:
    """A free element without a wish of its own takes that of its sequence."""
    fallback = otherwise or {}
    return lambda key, room, led: wishes.get(key, None if led else fallback.get(key[0], Fraction(1)))


def continuing(point: Mapping[Key, Fraction]) -> Chooser:
    """Chooses the nearest admitted point. A free sequence goes on with its last value."""
    last = {key[0]: point[key] for key in sorted(point, key=lambda key: key[1] or 0)}
    return granting(point, last)


def _is_recursion(bound: Bound) -> bool:
    statement = bound.link.statement
    if not (bound.direct and statement and statement.condition.op in ("<=", ">=", "=")):
        return False
    return statement.condition.args[0].op == "element" and bound.op == statement.condition.op


class _Builder(Run):
    arithmetic: Balls

    def __init__(self, plan: Plan, choose: Chooser, arithmetic: Balls, meter: Meter | None) -> None:
        self.chosen: dict[Key, Fraction] = {}
        super().__init__(plan.claim, {}, arithmetic, meter)
        self.plan, self.choose = plan, choose

    def visit(self, elements: bool) -> Point:
        for key in self.plan.scalars:
            self.read(*key)
        if elements and self._visit_assumptions():
            for show in self.claim.shows:
                with suppress(Undefined):  # the certifier will report it
                    for scope in self.instances(show.loops):
                        with suppress(Undefined, Unresolved):
                            self.value(show.condition, scope)
        return self.chosen

    def _visit_assumptions(self) -> bool:
        """Up to the first that fails. The certifier will stop there too, and name it."""
        with suppress(Undefined):
            return not any(
                not self.holds_by_construction(line, scope) and self.value(line.condition, scope) is False
                for line in self.claim.assumptions
                for scope in self.instances(line.loops)
            )
        return False

    def _limits(self, name: str, index: int | None) -> Iterator[_Limit]:
        scalar = self.plan.scalars.get((name, index))
        groups: list[tuple[list[Bound] | tuple[Bound, ...], Scope, bool]] = []
        if scalar or index is None:
            groups.append((self.plan.scalars[name, index].bounds, {}, False))
        else:
            sequence = self.plan.sequences[name]
            for rule in (rule for rule in sequence.rules if not rule.numerical):
                k = (fmpq(index) - self.value(rule.shift)) / rule.stride
                if k.q == 1 and int(k.p) in self.span(rule.loop.first, rule.loop.last, {}):
                    groups.append((rule.bounds, {rule.loop.index: k}, rule.leads))
            groups.append((sequence.range, {}, False))
        for bounds, scope, leads in groups:
            for bound in bounds:
                with suppress(Undefined):  # the certifier decides whether the assumption itself is undefined
                    if self.value(bound.guard, scope) is True:
                        yield _Limit(self.value(bound.value, scope), bound, leads)

    def _tightest(self, limits: list[_Limit], sign: int) -> _Limit | None:
        best = None
        for limit in limits:
            if ("<" if sign < 0 else ">") not in limit.bound.op:
                order = self.arithmetic.sign(self.arithmetic.sub(best.value, limit.value)) if best else sign
                if order == sign or (order == 0 and "=" not in limit.bound.op):
                    best = limit
        return best

    def _room(self, name: str, low: _Limit | None, high: _Limit | None) -> Room:
        return Room(
            self.arithmetic.ends(low.value)[1] if low else None,
            self.arithmetic.ends(high.value)[0] if high else None,
            bool(low and low.bound.op == ">"),
            bool(high and high.bound.op == "<"),
            self.claim.unknowns[name].integer,
        )

    def settle(self, name: str, index: int | None) -> Number:
        key = (name, index)
        limits = list(self._limits(name, index))
        low, high = self._tightest(limits, -1), self._tightest(limits, 1)
        dead_end = DeadEnd(key, tuple(limit.bound.link for limit in (low, high) if limit))
        if low and high and self.arithmetic.sign(self.arithmetic.sub(low.value, high.value)) == 1:
            raise dead_end
        at = next((limit for limit in limits if limit.bound.op == "="), None)
        wish: Wish | None = HIGHEST
        if at is None:
            leader = next((limit for limit in limits if limit.leads), None)
            wish = self.choose(key, lambda: self._room(name, low, high), leader is not None)
            if wish is None:
                wish = HIGHEST if leader and "<" in leader.bound.op else LOWEST
            at = high if wish == HIGHEST else low if wish == LOWEST else None
        if at and self._can_be_left_out(key, at):
            self.set_by[name][index] = next(self.candidates(name, index))[0]
            return at.value
        value = fraction(at.value) if at and at.bound.op == "=" else None
        if value is None:
            value = self._room(name, low, high).nearest(HIGHEST if wish is None else wish)
        if value is None:
            raise dead_end
        self.chosen[key] = value
        return exact(value)

    def _can_be_left_out(self, key: Key, at: _Limit) -> bool:
        """Whether the certifier will give it this very value. Scalars are listed wherever they can be."""
        first = next(self.candidates(*key), None)
        if not first or first[0].statement is not at.bound.link.statement or not at.bound.direct:
            return False
        rational = type(at.value) is fmpq
        if key[1] is None or (self.claim.unknowns[key[0]].integer and rational):
            return not rational
        return _is_recursion(at.bound) and (
            at.bound.op == "=" or key not in self.plan.scalars or not rational
        )
