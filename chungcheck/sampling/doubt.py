"""Small pilot samples steer a search over instances. A promising one is then tested on fresh draws."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from chungcheck.budget import Budget, OutOfTime
from chungcheck.certify import Status
from chungcheck.domain.build import granting
from chungcheck.domain.plan import plan_of
from chungcheck.domain.room import Room, Wish
from chungcheck.language.claim import Claim, Key
from chungcheck.language.errors import ClaimError
from chungcheck.language.points import named
from chungcheck.language.printing import number_text
from chungcheck.numerics.arithmetic import Undefined, Unresolved
from chungcheck.numerics.run import Missing, Point
from chungcheck.refute import try_to_refute
from chungcheck.result import Result, Verdict
from chungcheck.sampling.confidence import Array, best_cap, clopper_pearson, hoeffding
from chungcheck.sampling.experiment import Experiment, Mean
from chungcheck.sampling.samples import Samples
from chungcheck.search.examiner import Examiner
from chungcheck.search.shrink import shrink

LONGEST = 5_000
PILOT, TEST, MOST_TESTS = 256, 16_384, 8  # the tests share the error level equally
_USUAL_HORIZON = 100
_GUESSES, _FINDING = 15, 50_000  # round instances, and then points of the screen, to find a first one
_KEPT = 0.6  # the share of its values that an instance passes on to a neighbour
_DRAW = Fraction(
    3, 7
)  # for the run that admits an instance. log(u) has no value at 0, nor 1/(2*u - 1) at 1/2.
_SHRINKING = 1e8
_ELEMENTS_AT_ONCE = 2**21
_REPLAYS, _ROUNDING = 8, 1e-6


@dataclass(frozen=True)
class _Pilot:
    instance: Point
    mean: Mean
    bound: float
    estimate: float
    cap: float
    promise: float  # above 0 if a test should doubt the claim


def check_by_sampling(claim: Claim, budget: Budget) -> Result:
    """`points` counts the sampled runs."""
    started = time.perf_counter()
    search = _Search(claim, budget, started + budget.seconds)
    result = search.run()
    return replace(
        result, seconds=time.perf_counter() - started, points=search.runs, warnings=[*claim.warnings]
    )


class _Search:
    def __init__(self, claim: Claim, budget: Budget, deadline: float) -> None:
        self.deadline, self.latest = deadline, deadline + budget.overtime
        self.claim, self.budget, self.experiment = claim, budget, Experiment(claim)
        self.plan = plan_of(self.experiment.one_run)
        self.examiner, self.rng = Examiner(self.plan), np.random.default_rng(budget.seed)
        self.level = budget.error_level / MOST_TESTS
        self.runs = self.tests = self.instances = 0
        self.best: _Pilot | None = None
        self.testing: _Pilot | None = None
        self.unusable = False  # an instance was not refused, but gave no estimate
        for name in self.plan.horizons:
            if self.plan.shortest(name) > LONGEST:
                raise ClaimError(f"a sampled run may have {LONGEST:,} steps", claim.unknowns[name].place)

    def run(self) -> Result:
        remark = ""
        try:
            if result := self._sample():
                return result
        except OutOfTime:
            if self.testing:
                remark = f"A pilot sample with {self._values(self.testing)} speaks against the claim, but the"
                remark += " time ran out in its test, so nothing is shown. Give more --seconds."
            elif not self.best:
                remark = "The time ran out before one instance was sampled, so nothing is shown. Give more --seconds."
        if undefined := self.examiner.undefined:
            return Result(
                self.claim, Verdict.UNDECIDED, obstacle=shrink(self.examiner, undefined, _SHRINKING)
            )
        if not remark and (best := self.best):
            remark = (
                f"Sampled on {self.instances:,} instances. The closest has the estimate {best.estimate:.4g}"
                f" against the bound {best.bound:.4g}, with {self._values(best)}."
            )
            return Result(self.claim, Verdict.SURVIVED, remarks=[remark])
        if remark or self.unusable:
            remark = remark or "No instance could be sampled in doubles."
            return Result(self.claim, Verdict.UNDECIDED, remarks=[remark])
        return Result(self.claim, Verdict.VACUOUS, unmet=list(self.examiner.refusals))

    def _sample(self) -> Result | None:
        """A result if the claim is doubted, or if even the screen finds no instance."""
        near: Point = {}
        tries = misses = 0
        while (tries * PILOT < self.budget.points and time.perf_counter() < self.deadline) or (
            not self.best and tries < 2 * _GUESSES
        ):
            tries += 1
            if tries == _GUESSES + 1 and not (self.best or self.unusable):
                result = self._screened()
                if not result.simplest:
                    return replace(result, claim=self.claim)
                near = result.simplest.outcome.point
                pilot = self._pilot(dict(near))
            elif near and tries % 3:
                # Where few instances are admitted, the moves get smaller until one is.
                pilot = self._pilot(self._wishes(near, _KEPT ** (1 / (1 + misses))))
                misses = 0 if pilot else misses + 1
            else:
                pilot = self._pilot(self._wishes({}, 0))
            if pilot and pilot.promise > 0 and self.tests < MOST_TESTS:
                self.testing = pilot
                if evidence := self._test(pilot):
                    return Result(self.claim, Verdict.DOUBTED, remarks=evidence)
                pilot, self.testing = replace(pilot, promise=-0.01), None
            if pilot and (not self.best or pilot.promise > self.best.promise):
                self.best, near = pilot, pilot.instance
        return None

    def _screened(self) -> Result:
        """Guesses seldom meet a condition such as a positive definite mean. The ordinary search does."""
        if (left := self.latest - time.perf_counter()) > 0:
            result = try_to_refute(self.experiment.denial(), Budget(left, _FINDING, self.budget.seed))
            if result.simplest or time.perf_counter() < self.latest:
                return result
        raise OutOfTime

    def _wishes(self, near: Point, kept: float) -> dict[Key, Wish]:
        """Round values. The builder moves each to the nearest that the assumptions allow."""
        rng, wishes = self.rng, dict[Key, Wish](near)
        for key in dict.fromkeys([*self.plan.scalars, *near]):
            if key in near and rng.random() < kept:
                continue
            value = 10 ** rng.normal(0, 0.8) * (-1 if rng.random() < 0.25 else 1)
            if near.get(key) and rng.random() < 0.7:
                value = float(near[key]) * 10 ** rng.normal(0, 0.3)
            if key[0] in self.plan.horizons:
                value = min(abs(value) if near else _USUAL_HORIZON ** rng.random(), 3 * _USUAL_HORIZON)
            wishes[key] = Fraction(f"{max(min(value, 1e9), -1e9):.2g}")
        return wishes

    def _pilot(self, wishes: dict[Key, Wish]) -> _Pilot | None:
        deadline = self.deadline if self.best else self.latest
        # Certifying cannot be cut short, and takes no longer than building the run did.
        halfway = (time.perf_counter() + deadline) / 2
        grant = granting(wishes, dict.fromkeys(self.experiment.draws, _DRAW))

        def choose(key: Key, room: Callable[[], Room], led: bool) -> Wish | None:
            if time.perf_counter() > halfway:
                raise OutOfTime
            return grant(key, room, led)

        outcome = self.examiner.examine(wishes, 4 * self.examiner.estimate(LONGEST), choose)
        self.unusable |= outcome.status is not Status.NOT_ADMITTED
        if not outcome.admitted:
            return None
        instance = {
            key: value for key, value in outcome.point.items() if key[0] not in self.experiment.random
        }
        samples, pilots = Samples(self.experiment, instance, PILOT, self.rng, deadline), []
        for mean in self.experiment.means:
            values = _checked(samples, mean)
            if values is not None and math.isfinite(bound := _bound(samples, mean)):
                estimate = float(values.mean())
                cap, low = best_cap(np.minimum(values, 1e300), TEST, self.level)
                if mean.is_probability:
                    low = estimate - 2 * math.sqrt(estimate * (1 - estimate) / PILOT)
                promise = (low - bound) / (abs(low) + abs(bound)) if low or bound else -1
                pilots.append(_Pilot(instance, mean, bound, estimate, cap, promise))
        self.runs, self.instances = self.runs + PILOT * bool(pilots), self.instances + bool(pilots)
        return max(pilots, key=lambda pilot: pilot.promise, default=None)

    def _test(self, pilot: _Pilot) -> list[str]:
        """The instance, the cap and the number of runs are all fixed before any of these draws."""
        self.tests += 1
        mean, cap = pilot.mean, 1 if pilot.mean.is_probability else pilot.cap
        steps = max((int(pilot.instance.get((name, None), 1)) for name in self.plan.horizons), default=1)
        batch = min(TEST, max(PILOT, 2 ** int(math.log2(_ELEMENTS_AT_ONCE / max(steps, 1)))))
        total = 0.0
        for _ in range(TEST // batch):
            samples = Samples(self.experiment, pilot.instance, batch, self.rng, self.latest)
            if (drawn := _checked(samples, mean)) is None:
                return []
            values = np.minimum(drawn, cap)
            total += values.sum()
        self.runs += TEST
        if mean.is_probability:
            low, rule = clopper_pearson(round(total), TEST, self.level), "Clopper-Pearson"
        else:
            low, rule = hoeffding(total / TEST, cap, TEST, self.level), f"Hoeffding, capped at {cap:.4g}"
        if not low > pilot.bound + _ROUNDING * abs(pilot.bound):
            return []
        # Doubles can stall or cancel, so the runs that count most against the claim are done again.
        for run in np.argsort(-values, kind="stable")[:_REPLAYS].tolist():
            if not min(samples.replayed(mean, run), cap) >= values[run] * (1 - _ROUNDING):
                return []
        return [
            f"With {self._values(pilot)}, {TEST:,} fresh runs put the"
            f" {'probability' if mean.is_probability else 'mean'} of line {mean.show.place and mean.show.place.line}"
            f" above {low:.4g} ({rule}); its bound is {pilot.bound:.4g}.",
            f"This is statistical evidence at the error level {self.budget.error_level:g}, not a certificate.",
        ]

    def _values(self, pilot: _Pilot) -> str:
        values = named(self.claim, pilot.instance)
        return ", ".join(f"{name} = {number_text(value)}" for name, value in values.items())


def _bound(samples: Samples, mean: Mean) -> float:
    """nan if it is undefined, or if doubles cannot hold it."""
    try:
        bound = float(samples.of(mean.bound)[0])
        return bound if abs(bound) > 1e-290 or samples.value(mean.bound) == 0 else math.nan
    except (Undefined, Unresolved, Missing):
        return math.nan


def _checked(samples: Samples, mean: Mean) -> Array | None:
    try:
        values = samples.of(mean.sample)
    except (Undefined, Unresolved, Missing):
        return None
    if mean.is_probability and not np.isin(values, (0, 1)).all():
        raise ClaimError("`tail` must be 0 or 1 on each run", mean.show.place)
    return values if (values >= 0).all() else None
