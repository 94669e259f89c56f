"""How bad a refutation is: whether it lasts into long runs, and whether a constant factor would repair it.

Each question becomes a weaker claim for the ordinary search. Whatever that finds is certified again as a
counterexample to the claim itself. What it does not find shows nothing, and is worded so.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from mpmath import mp

from chungcheck.budget import Budget
from chungcheck.certify import Outcome, Status
from chungcheck.domain.build import continuing
from chungcheck.domain.plan import plan_of
from chungcheck.language.claim import Claim, Key, Range, Statement
from chungcheck.language.errors import ClaimError
from chungcheck.language.expand import Expander
from chungcheck.language.tree import Node, apply, lift, local, var, walk
from chungcheck.refute import try_to_refute
from chungcheck.report.worsening import Breach, breach, worsened
from chungcheck.result import Result, Verdict
from chungcheck.search.examiner import Examiner

HORIZONS = (10, 100, 1000)
FACTORS = (2, 10, 1000, 10**6)
_SECONDS, _POINTS = 1.0, 50_000  # the most for one question
_WORK, _WORSENING = 2e9, 6e8


def at_horizon(claim: Claim, point: Mapping[Key, Fraction], name: str, horizon: int) -> Outcome:
    """The nearest admitted point with another horizon. A free sequence goes on with its last value."""
    wishes = {**point, (name, None): Fraction(horizon)}
    return Examiner(plan_of(claim)).examine(wishes, _WORK, continuing(wishes))


def severity(result: Result, budget: Budget) -> list[str]:
    budget = replace(budget, seconds=min(budget.seconds, _SECONDS), points=min(budget.points, _POINTS))
    probe = _Probe(result, budget)
    return [*probe.lasting(), *probe.factor()]


class _Probe:
    def __init__(self, result: Result, budget: Budget) -> None:
        assert result.simplest
        assert isinstance(result.simplest.outcome.line, Statement)
        self.result, self.budget, self.claim, self.name = result, budget, result.claim, result.horizon
        self.outcome, show = result.simplest.outcome, result.simplest.outcome.line
        self.show = replace(show, condition=self.outcome.link or show.condition)
        self.ratio = result.simplest.reading and result.simplest.reading.ratio
        self.seen: list[Breach] = []  # in the longer runs

    def _with_show(self, condition: Node) -> Claim:
        return self.claim.showing(replace(self.show, condition=condition))

    def _search(self, weaker: Claim) -> Outcome | bool:
        """A counterexample to both claims; else whether the weaker one survived."""
        try:
            result = try_to_refute(weaker, self.budget)
        except ClaimError:
            return False
        if not result.simplest:
            return result.verdict is Verdict.SURVIVED
        return _breaks(self.claim, result.simplest.outcome) and result.simplest.outcome

    def _horizon(self, outcome: Outcome) -> int:
        return int(outcome.point.get((self.name, None), 0))

    def _late(self) -> tuple[Claim, str]:
        """The claim for the second half of its run alone, and words for that."""
        for loop in self.show.loops:
            if var(self.name) in walk(Expander(self.claim.lets).expression(loop.last)):
                late = apply(">=", local(loop.index) * 2, loop.first + loop.last)
                condition = apply("implies", late, self.show.condition)
                return self._with_show(condition), " in the second half of the run"
        return self._with_show(self.show.condition), ""

    def _near(self, weaker: Claim, horizon: int) -> Outcome | bool:
        """As `_search`, from this horizon to twice it. The counterexample's own parameters go first."""
        longer = at_horizon(weaker, self.outcome.point, self.name, horizon)
        if self._horizon(longer) >= horizon and _breaks(self.claim, longer):
            return longer
        box = Range(lift(horizon), lift(2 * horizon), False, False)
        found = self._search(weaker.searched_in({self.name: box}))
        return found if isinstance(found, bool) else self._horizon(found) >= horizon and found

    def lasting(self) -> Iterator[str]:
        name, known, clear = self.name, self._horizon(self.outcome), list[int]()
        if not name:
            return
        weaker, where = self._late()
        if known >= HORIZONS[-1]:
            yield f"It fails in a long run: the simplest counterexample that was found has {name} = {known:,}."
            yield from self._growth(weaker, self.outcome, [known, 2 * known, 4 * known])
            return
        for horizon in (horizon for horizon in reversed(HORIZONS) if horizon > known):
            found = self._near(weaker, horizon)
            if isinstance(found, Outcome):
                known = self._horizon(found)
                if horizon == HORIZONS[-1]:
                    yield f"It fails for large {name} too: a violation{where} is certified at {name} = {known:,}."
                    yield from self._growth(weaker, found, [known // 4, known, known * 4])
                    return
                break
            clear = [horizon] * found + clear
        if HORIZONS[-1] in clear:
            yield (
                f"It fails at {name} = {known}. A short search near"
                f" {name} = {' and '.join(f'{horizon:,}' for horizon in clear)} found no violation{where},"
                " which does not show that there is none."
            )
        else:
            still = f"It still fails{where} at {name} = {known}. " * (known > self._horizon(self.outcome))
            yield f"{still}Whether it fails for large {name} too was not settled."

    def _at_horizons(self, weaker: Claim, found: Outcome, horizons: list[int]) -> list[Breach]:
        """Empty unless it is a counterexample at each, with no other variable changed."""
        breaches = []
        for horizon in horizons:
            outcome = at_horizon(weaker, found.point, self.name, horizon)
            wanted = {**found.point, (self.name, None): horizon}
            moved = any(outcome.point.get(key) != value for key, value in wanted.items() if key[1] is None)
            if moved or not (measured := breach(weaker, outcome)):
                return []
            breaches.append(measured)
        return breaches

    def _growth(self, weaker: Claim, found: Outcome, horizons: list[int]) -> Iterator[str]:
        """The largest ratio late in the run, as the horizon alone changes. Three values show no trend."""
        if not (breaches := self._at_horizons(weaker, found, horizons)):
            return
        # The parameters of a simple counterexample are often mild ones, whose violation fades in a long run.
        worse = worsened(weaker, breaches[0], _WORSENING, FACTORS[-1], held=self.name)
        if worse is not breaches[0]:
            others = self._at_horizons(weaker, worse.outcome, horizons)
            if others and others[-1].ratio > breaches[-1].ratio and _breaks(self.claim, others[-1].outcome):
                breaches = others
        self.seen = breaches
        ratios = map(_ratio_text, breaches)
        values = ", ".join(f"{r} at {self.name} = {h:,}" for r, h in zip(ratios, horizons, strict=True))
        yield (
            f"For one fixed choice of the other parameters, the largest ratio there is {values};"
            " other choices, if there are any, may give more."
        )

    def _passes(self, factor: int, condition: Node) -> bool | None:
        """Whether a ratio above `factor` was certified. None if the search could not even be made."""
        alone, relaxed = self._with_show(self.show.condition), self._with_show(condition)
        if worst := max(self.seen, key=lambda measured: measured.ratio, default=None):
            worst = worsened(alone, worst, _WORSENING, factor)
            if (
                worst.ratio > factor
                and _breaks(relaxed, worst.outcome)
                and _breaks(self.claim, worst.outcome)
            ):
                self.seen.append(worst)
                return True
        found = self._search(relaxed)
        if isinstance(found, bool):
            return False if found else None
        self.seen += filter(None, [breach(alone, found)])
        return True

    def factor(self) -> Iterator[str]:
        if not self.ratio:
            return
        self.seen += filter(None, [breach(self._with_show(self.show.condition), self.outcome)])
        broken, spared = 0, 0
        for factor in FACTORS:
            if not (condition := _relaxed(self.show.condition, factor)):
                return
            passes = self.ratio > factor or self._passes(factor, condition)
            if not passes:
                spared = 0 if passes is None else factor
                break
            broken = factor
        if broken:
            yield f"For some parameters it still fails with the larger side multiplied by {broken:,}."
        if spared:
            yield (
                f"With {'that' if broken else 'the larger'} side multiplied by {spared:,}, a short search found"
                " no violation, which does not show that this factor, or any other, is enough."
            )


def _breaks(claim: Claim, outcome: Outcome) -> bool:
    """Certifies a counterexample to another claim against this one, which may have more RANGEs to meet."""
    if outcome.status is not Status.VIOLATED:
        return False
    return Examiner(plan_of(claim)).examine(outcome.point, _WORK).status is Status.VIOLATED


def _ratio_text(measured: Breach) -> str:
    over = measured.excess
    if over < 1e-40:  # the digits of so small a difference may be rounding error
        return "between 1 and 1 + 1e-40"
    return f"1 + {mp.nstr(over, 2)}" if over < 1e-3 else str(mp.nstr(1 + over, 4))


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
