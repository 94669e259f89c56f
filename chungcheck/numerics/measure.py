"""Both sides of each show at one point, in mpmath."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from flint import fmpq
from mpmath import mpf

from chungcheck.language.claim import Claim
from chungcheck.language.expand import Expander
from chungcheck.language.links import Link, show_links
from chungcheck.language.tree import Node, apply, conjuncts
from chungcheck.numerics.arithmetic import Number, Undefined, Unresolved
from chungcheck.numerics.evaluator import Scope
from chungcheck.numerics.leaps import SHORTEST_LEAP, LeapingRun
from chungcheck.numerics.reals import Reals
from chungcheck.numerics.run import Missing, Point

GUARD_BITS = 128  # on top of those that certified the point
_LARGEST = 1e308


@dataclass(frozen=True)
class Reading:
    """One instance of one comparison of a show. `small` is the side that should be the smaller."""

    link: Link
    indices: dict[str, int]
    small: Number
    large: Number
    terms: tuple[Number, ...]
    ratio: float | None
    margin: float  # (small - large)/(|small| + |large|): above 0 where the comparison is broken
    shares: tuple[float | None, ...]  # how much of each term is needed


@dataclass(frozen=True)
class Row:
    """The elements with one index."""

    index: int
    values: dict[str, Number]
    slack: dict[str, Number]  # how far each lies from its recursion, where it does


@lru_cache(maxsize=32)
def links_of(claim: Claim) -> list[Link]:
    return show_links(claim, Expander(claim.lets))


def as_typed(claim: Claim, link: Link) -> Node:
    """The part of its show that a link stands for, or else its comparison with the `let`s written out."""
    siblings = [other for other in links_of(claim) if other.statement == link.statement]
    parts = conjuncts(link.statement.condition) if link.statement else []
    if len(parts) == len(siblings):
        return parts[siblings.index(link)]
    return apply(link.op, link.left, link.right)


def _bounded(value: Number) -> float:
    return max(min(float(value), _LARGEST), -_LARGEST)


class Measure:
    def __init__(self, claim: Claim, point: Point, bits: int, shortest_leap: int = SHORTEST_LEAP) -> None:
        self.run = LeapingRun(claim, point, Reals(bits), shortest=shortest_leap)
        self.links = links_of(claim)

    def readings(self, link: Link, indices: Mapping[str, int] | None = None) -> Iterator[Reading]:
        """Each instance that is defined and that applies; with `indices`, that one alone."""
        scopes: Iterator[Scope] = self.run.instances(link.loops)
        if indices is not None:
            scopes = iter([{loop.index: fmpq(indices[plain_name(loop.index)]) for loop in link.loops}])
        while True:
            reading = None
            # Precision is global, so it must not stay raised while the caller runs.
            # An undefined instance may lack the elements of its other side.
            with self.run.arithmetic.precision(), suppress(Undefined, Unresolved, Missing):
                scope = next(scopes, None)
                if scope is None:
                    return
                reading = self._reading(link, scope) if self.run.value(link.guard, scope) else None
            if reading:
                yield reading

    def _reading(self, link: Link, scope: Scope) -> Reading:
        run, (left, op, right) = self.run, link.ordered
        sides = run.value(left, scope), run.value(right, scope)
        gap = run.arithmetic.inexact(run.arithmetic.sub(*sides))
        small, large = map(run.arithmetic.inexact, sides)
        terms = tuple(run.arithmetic.inexact(run.value(term, scope)) for term in link.terms)
        ratio = small / large if large > 0 and op != "!=" else None
        if op in ("=", "!="):
            gap = abs(gap) if op == "=" else -abs(gap)
            ratio = max(small / large, large / small) if small * large > 0 and op == "=" else None
        return Reading(
            link,
            {plain_name(name): int(value.p) for name, value in scope.items()},
            small,
            large,
            terms,
            None if ratio is None else _bounded(ratio),
            float(gap / (abs(small) + abs(large))) if gap else 0.0,
            tuple(_bounded(1 + gap / term) if term > 0 else None for term in terms),
        )

    def rows(self, last: float) -> list[Row]:
        """The elements that are given or have been read, up to an index."""
        run, found = self.run, dict[int, Row]()
        with run.arithmetic.precision():
            for name, index in run.point:
                if index is not None and index <= last:
                    with suppress(Undefined):  # past the end of a run
                        run.read(name, index)
            for name, values in run.values.items():
                for index, value in list(values.items()):
                    if index is not None and index <= last:
                        row = found.setdefault(index, Row(index, {}, {}))
                        row.values[name] = run.arithmetic.inexact(value)
                        if slack := self.slack(name, index):
                            row.slack[name] = slack
        return [found[index] for index in sorted(found)]

    def slack(self, name: str, index: int) -> Number:
        run = self.run
        with (
            run.arithmetic.precision(),
            suppress(Undefined, Unresolved, Missing),
        ):  # at a point that is not admitted
            for recursion, scope in run.candidates(name, index) if (name, index) in run.point else ():
                if recursion.statement.loops:
                    difference = run.arithmetic.sub(run.step(recursion, scope), run.read(name, index))
                    return abs(run.arithmetic.inexact(difference))
        return mpf(0)


def plain_name(index: str) -> str:
    return index.partition("#")[0]
