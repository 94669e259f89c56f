"""How bad a refutation is: whether it lasts into long runs, and whether a constant factor would repair it.

Each question becomes a weaker claim for the ordinary search. Whatever that finds is certified again as a
counterexample to the claim itself. What it does not find is evidence only, and is worded so.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from chungcheck.budget import Budget
from chungcheck.certify import Outcome, Status
from chungcheck.domain.build import granting
from chungcheck.domain.plan import plan_of
from chungcheck.language.claim import Claim, Key, Range, Statement
from chungcheck.language.errors import ClaimError
from chungcheck.language.tree import Node, apply, lift, local
from chungcheck.numerics.measure import Measure
from chungcheck.refute import try_to_refute
from chungcheck.report.words import ratio_text
from chungcheck.result import Result, Verdict
from chungcheck.search.examiner import Examiner

HORIZONS = (10, 100, 1000)
FACTORS = (2, 10, 1000, 10**6)
_SECONDS, _POINTS = 1.0, 50_000  # the most for one question
_WORK = 2e9


def at_horizon(claim: Claim, point: Mapping[Key, Fraction], name: str, horizon: int) -> Outcome:
    """The nearest admitted point with another horizon. A free sequence goes on with its last value."""
    last = {key[0]: point[key] for key in sorted(point, key=lambda key: key[1] or 0)}
    wishes = {**point, (name, None): Fraction(horizon)}
    return Examiner(plan_of(claim)).examine(wishes, _WORK, granting(wishes, last))


def severity(result: Result, budget: Budget) -> list[str]:
    budget = replace(budget, seconds=min(budget.seconds, _SECONDS), points=min(budget.points, _POINTS))
    probe = _Probe(result, budget)
    return [*probe.lasting(), *probe.factor()]


class _Probe:
    def __init__(self, result: Result, budget: Budget) -> None:
        assert result.simplest and isinstance(result.simplest.outcome.line, Statement)
        self.result, self.budget, self.claim, self.name = result, budget, result.claim, result.horizon
        self.outcome, show = result.simplest.outcome, result.simplest.outcome.line
        self.show = replace(show, condition=self.outcome.link or show.condition)

    def _with_show(self, condition: Node) -> Claim:
        kept = [
            item for item in self.claim.body if not isinstance(item, Statement) or item.keyword == "assume"
        ]
        return replace(
            self.claim, body=(*kept, replace(self.show, condition=condition)), known=(), expect=None
        )

    def _search(self, weaker: Claim) -> Outcome | bool:
        """A counterexample to both claims; else whether the weaker one survived."""
        try:
            result = try_to_refute(weaker, self.budget)
        except ClaimError:
            return False
        if not result.simplest:
            return result.verdict is Verdict.SURVIVED
        return self._breaks_the_claim(result.simplest.outcome) and result.simplest.outcome

    def _breaks_the_claim(self, outcome: Outcome) -> bool:
        """The weaker claim reads fewer elements, so it has fewer RANGEs to meet."""
        if outcome.status is not Status.VIOLATED:
            return False
        return Examiner(plan_of(self.claim)).examine(outcome.point, _WORK).status is Status.VIOLATED

    def _horizon(self, outcome: Outcome) -> int:
        return int(outcome.point.get((self.name, None), 0))

    def lasting(self) -> Iterator[str]:
        name, shortest = self.name, self._horizon(self.outcome)
        if not name:
            return
        if shortest >= HORIZONS[-1]:
            yield f"It fails in a long run: the simplest counterexample that was found has {name} = {shortest:,}."
            return
        condition, where = self.show.condition, ""
        if self.show.loops:
            loop, where = self.show.loops[0], " in the second half of the run"
            late = apply(">=", local(loop.index) * 2, loop.first + loop.last)
            condition = apply("implies", late, condition)
        weaker, clear = self._with_show(condition), list[str]()
        for horizon in (horizon for horizon in reversed(HORIZONS) if horizon > shortest):
            found: Outcome | bool = at_horizon(weaker, self.outcome.point, name, horizon)
            if not (
                isinstance(found, Outcome)
                and self._horizon(found) >= horizon
                and self._breaks_the_claim(found)
            ):
                box = Range(lift(horizon), lift(2 * horizon), False, False)
                found = self._search(
                    replace(weaker, search=tuple((dict(weaker.search) | {name: box}).items()))
                )
            if isinstance(found, Outcome) and self._horizon(found) >= horizon:
                if horizon == HORIZONS[-1]:
                    yield f"It fails for large {name} too: a violation{where} is certified at {name} = {self._horizon(found):,}."
                    yield from self._growth(weaker, found)
                    return
                shortest = self._horizon(found)
                break
            clear = [f"{horizon:,}"] * (found is True) + clear
        if f"{HORIZONS[-1]:,}" in clear:
            yield (
                f"It seems to fail only at the first steps: it does at {name} = {shortest}, but a search near"
                f" {name} = {' and '.join(clear)} found no violation{where}."
            )

    def _growth(self, weaker: Claim, found: Outcome) -> Iterator[str]:
        """The largest ratio late in the run, as the horizon alone changes."""
        name, ratios = self.name, {}
        for horizon in (self._horizon(found) * 4**power // 16 for power in range(4)):
            outcome = at_horizon(weaker, found.point, name, horizon)
            same = all(
                outcome.point.get(key) == value
                for key, value in found.point.items()
                if key[1] is None and key[0] != name
            )
            if outcome.status is Status.VIOLATED and same and self._horizon(outcome) == horizon:
                measure = Measure(weaker, outcome.point, outcome.bits + 128)
                readings = [reading for link in measure.links for reading in measure.readings(link)]
                reading = max(readings, key=lambda reading: reading.margin, default=None)
                if reading and reading.ratio is not None:
                    ratios[horizon] = reading.ratio
        if len(ratios) < 3:
            return
        first, second, third = list(ratios.values())[-3:]
        # A logarithm gains as much at each rung as at the one before, and a convergent ratio much less.
        growing = third > 1.01 * second and third - second > 0.8 * (second - first)
        steady = third <= second or third - second < 0.5 * (second - first)
        trend = (
            "the factor seems to grow" if growing else "the factor seems to stay bounded" if steady else ""
        )
        values = ", ".join(
            f"{ratio_text(ratio)} at {name} = {horizon:,}" for horizon, ratio in ratios.items()
        )
        yield (
            f"With the other parameters of that run fixed, the ratio is {values}"
            + f": {trend} with {name}" * bool(trend)
            + "."
        )

    def factor(self) -> Iterator[str]:
        reading = self.result.simplest.reading if self.result.simplest else None
        broken = 0
        for factor in FACTORS:
            condition = _relaxed(self.show.condition, factor)
            if not (condition and reading and reading.ratio):
                return
            if reading.ratio <= factor:
                found = self._search(self._with_show(condition))
                if found is True:
                    yield (
                        f"Over all parameters the factor seems bounded: with the larger side multiplied by {factor:,}"
                        f" the search found no violation"
                        + f", but {broken:,} is not enough" * bool(broken)
                        + "."
                    )
                    return
                if found is False:
                    break
            broken = factor
        if broken:
            lead = "No moderate constant repairs it: it" if broken == FACTORS[-1] else "It"
            yield f"{lead} still fails, for some parameters, with the larger side multiplied by {broken:,}."


def _relaxed(condition: Node, factor: int) -> Node | None:
    """With its larger side multiplied, wherever that is positive. None unless it ends in an inequality."""
    op, args = condition.op, list(condition.args)
    if op in ("implies", "or"):
        inner = _relaxed(args[1], factor)
        return inner and condition.over(args[0], inner)
    if op not in ("<", "<=", ">", ">="):
        return None
    side = int("<" in op)
    args[side] = apply("max", args[side], args[side] * factor)
    return condition.over(*args)
