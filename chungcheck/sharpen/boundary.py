"""The value of a dial at which a claim turns from false to surviving."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain

from chungcheck.budget import Budget
from chungcheck.certify import Outcome, Status, certify
from chungcheck.domain.plan import plan_of
from chungcheck.domain.room import magnitude, rounded
from chungcheck.language.errors import ClaimError
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.run import Missing
from chungcheck.screen.kernel import Array
from chungcheck.search.examiner import Examiner
from chungcheck.search.shrink import shrink
from chungcheck.search.suspects import Find
from chungcheck.sharpen.edits import Dial
from chungcheck.sharpen.probing import exact_work, probe

DIGITS = 10
_MOST_SEARCHES, _MOST_STEPS, _SHRINKING = 60, 5_000, 2e8
# Multiples of the budget: for each search but the last, for a bisection, and after which none starts anew.
_QUICK, _WHOLE, _LATEST = 0.1, 4, 7


@dataclass(frozen=True)
class Boundary:
    dial: Dial
    best: Fraction | None  # the claim survives here; None if no such value was found
    beyond: Fraction | None  # it is certified false here; None if no such value was found
    counterexample: Outcome | None  # at `beyond`

    @property
    def settled(self) -> bool:
        """Whether the two ends met, to within 1%."""
        if self.best is None or self.beyond is None:
            return False
        near = 1 if self.dial.integer else abs(self.best or self.dial.stated or Fraction(1)) / 100
        return abs(self.best - self.beyond) <= near


def _outward(start: Fraction, directions: tuple[int, ...], integer: bool) -> Iterator[Fraction]:
    size = abs(start) or Fraction(1)
    for factor in (2, 16, 1000, 10**6):
        for direction in directions:
            shrinks = direction * start < 0
            step = size * (1 - Fraction(1, factor) if shrinks else factor - 1)
            yield start + direction * (max(round(step), 1) if integer else step)
    yield from (start + direction * 2 * size for direction in directions if direction * start < 0)


class _Bisection:
    def __init__(self, dial: Dial, budget: Budget) -> None:
        self.dial, self.budget = dial, budget
        self.quick = budget.part(_QUICK)
        self.small = (abs(dial.stated) or Fraction(1)) / 1000  # nearer to 0, digits count from here
        self.survivors: list[Fraction] = []
        self.beyond: Fraction | None = None
        self.counterexample: Outcome | None = None
        self.lead: Array | None = None  # the last counterexample that came from the screen
        self.searches, self.most = 0, _MOST_SEARCHES
        self.deadline, self.latest = (
            time.monotonic() + share * budget.seconds for share in (_WHOLE, _LATEST)
        )

    def tried(self, value: Fraction, budget: Budget, led: bool = True) -> None:
        self.searches += 1
        self.survivors = [other for other in self.survivors if other != value]
        with suppress(ClaimError):
            seeded = replace(budget, seed=budget.seed + self.searches)
            near = Find(self.counterexample, self.lead if led else None) if self.counterexample else None
            found = probe(self.dial.at(value), seeded, exact_work(self.budget), near)
            if found and found.outcome.status is Status.VIOLATED:
                self.beyond, self.counterexample = value, found.outcome
                self.lead = self.lead if found.column is None else found.column
            elif found and found.outcome.status in (Status.HOLDS, Status.TIE):
                self.survivors.append(value)

    def _also_breaks(self, value: Fraction) -> bool:
        assert self.counterexample
        with suppress(Missing):
            outcome = certify(self.dial.at(value), self.counterexample.point, Meter(_MOST_STEPS))
            if outcome.status is Status.VIOLATED:
                self.beyond, self.counterexample = value, outcome
                return True
        return False

    def _between(self, a: Fraction, b: Fraction) -> Fraction | None:
        if self.dial.integer:
            return Fraction((a + b) // 2) if abs(a - b) > 1 else None
        if abs(a - b) * 10**DIGITS <= max(abs(a), abs(b), self.small):
            return None
        low, high = sorted((a, b), key=abs)
        if low and high / low > 100:  # the order of magnitude comes first
            return low * Fraction(10) ** (magnitude(high / low) // 2)
        return rounded((a + b) / 2, DIGITS + 3)

    def stretch(self) -> bool:
        """Move `beyond` as far as the counterexample in hand reaches. That takes no search. Is a survivor left?"""
        while self.survivors and self._also_breaks(self.survivors[-1]):
            self.survivors.pop()
        far = self.survivors[-1] if self.survivors else None
        while (
            far is not None
            and self.beyond is not None
            and (middle := self._between(self.beyond, far)) is not None
        ):
            far = far if not self.spent() and self._also_breaks(middle) else middle
        return bool(self.survivors)

    def guesses(self) -> list[Fraction]:
        """Round numbers next to `beyond`, the roundest first, which may be the answer."""
        assert self.beyond is not None
        beyond, best = self.beyond, self.survivors[-1]
        side = 1 if best > beyond else -1
        fraction = beyond.limit_denominator(1 if self.dial.integer else 100)
        near = [fraction] if abs(fraction - beyond) * 100 <= max(abs(beyond), self.small) else []
        near += [beyond + side if self.dial.integer else rounded(beyond, DIGITS + 1, side)]
        return [value for value in near if side * beyond < side * value < side * best]

    def spent(self) -> bool:
        return self.searches >= self.most or time.monotonic() > self.deadline

    def extend(self) -> None:
        """Every survivor has fallen, so the bisection starts again further out, with a little more to spend."""
        self.most = max(self.most, self.searches + _MOST_SEARCHES // 4)
        self.deadline = min(max(self.deadline, time.monotonic() + self.budget.seconds), self.latest)

    def bracket(self, values: Iterator[Fraction]) -> bool:
        """Try these until one value survives and one is false, keeping the first of each kind."""
        while not (self.survivors and self.counterexample) and (value := next(values, None)) is not None:
            if time.monotonic() > self.latest:
                break
            beyond, counterexample, survivors = self.beyond, self.counterexample, self.survivors[:1]
            self.tried(value, self.quick)
            if counterexample:
                self.beyond, self.counterexample = beyond, counterexample
            self.survivors = survivors or self.survivors
        return bool(self.survivors and self.counterexample)

    def narrow(self) -> None:
        """Until the two ends meet at a value that a search with the whole budget does not break."""
        while self.stretch() and self.beyond is not None:
            before, best = self.beyond, self.survivors[-1]
            middle = self._between(before, best)
            if time.monotonic() > self.latest:  # one last search, at the safest value
                del self.survivors[1:]
                best = self.survivors[0]
            elif self.spent():  # what a short search left standing so near is in doubt
                near = (v for v in self.survivors if abs(v - before) * 100 < abs(v))
                best = next((v for v in near if _is_round(v)), best)
                del self.survivors[self.survivors.index(best) + 1 :]
            elif middle is not None and not (_is_round(best) and abs(best - before) * 10**7 < abs(best)):
                for value in [*self.guesses()[:1], middle]:
                    if self.survivors and (value - self.beyond) * (value - self.survivors[-1]) < 0:
                        self.tried(value, self.quick)
                if (self.beyond, self.survivors[-1:]) != (before, [best]):
                    continue
            self.tried(best, self.quick)
            if best in self.survivors:  # the last counterexample may have led to a lower peak
                self.tried(best, self.budget, led=False)
            if best in self.survivors:
                return


def _is_round(value: Fraction) -> bool:
    return value.denominator <= 100


def boundary(dial: Dial, budget: Budget, directions: tuple[int, ...] = (-1, 1)) -> Boundary:
    """It takes the claim to be false on one side of some value, and true on the other."""
    search = _Bisection(dial, budget)
    values = chain([dial.stated], _outward(dial.stated, directions, dial.integer))
    while search.bracket(values):
        search.narrow()
        if search.survivors:
            break
        search.extend()
    best, counterexample = next(reversed(search.survivors), None), search.counterexample
    if counterexample and search.beyond is not None and (best is not None or dial.scales):
        counterexample = shrink(Examiner(plan_of(dial.at(search.beyond))), counterexample, _SHRINKING)
    return Boundary(dial, best, search.beyond, counterexample)
