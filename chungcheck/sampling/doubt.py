"""Small pilot samples steer a search over instances. A promising one is then tested on fresh draws."""

import time
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from chungcheck.budget import Budget, OutOfTime
from chungcheck.certify import Status
from chungcheck.domain.build import granting
from chungcheck.domain.plan import plan_of
from chungcheck.domain.room import Room, Wish
from chungcheck.language.claim import Claim, Key
from chungcheck.language.errors import ClaimError
from chungcheck.numerics.run import Point
from chungcheck.refute import try_to_refute
from chungcheck.result import Result, Verdict
from chungcheck.sampling.experiment import Experiment
from chungcheck.sampling.trials import MOST_TESTS, PILOT, Pilot, Trials
from chungcheck.search.examiner import Examiner
from chungcheck.search.shrink import shrink

LONGEST = 5_000
_USUAL_HORIZON = 100
_GUESSES, _FINDING = 15, 50_000  # round instances, and then points of the screen, to find a first one
_KEPT = 0.6  # the share of its values that an instance passes on to a neighbour
# Each draw of the run that admits an instance. log(u) has no value at 0, nor has 1/(2*u - 1) at 1/2.
_DRAW = Fraction(3, 7)
_SHRINKING = 1e8


def check_by_sampling(claim: Claim, budget: Budget) -> Result:
    """`points` counts the sampled runs."""
    started = time.perf_counter()
    search = _Search(claim, budget, started + budget.seconds)
    result = search.run()
    return replace(
        result, seconds=time.perf_counter() - started, points=search.trials.runs, warnings=[*claim.warnings]
    )


class _Search:
    def __init__(self, claim: Claim, budget: Budget, deadline: float) -> None:
        self.deadline, self.latest = deadline, deadline + budget.overtime
        self.claim, self.budget, self.experiment = claim, budget, Experiment(claim)
        self.plan = plan_of(self.experiment.one_run)
        self.examiner, self.rng = Examiner(self.plan), np.random.default_rng(budget.seed)
        self.trials = Trials(self.experiment, self.plan.horizons, budget.error_level, self.rng)
        self.best: Pilot | None = None
        self.testing: Pilot | None = None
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
                remark = f"A pilot sample with {self.trials.values(self.testing)} speaks against the claim, but the"
                remark += " time ran out in its test, so nothing is shown. Give more --seconds."
            elif not self.best:
                remark = "The time ran out before one instance was sampled, so nothing is shown. Give more --seconds."
        if undefined := self.examiner.undefined:
            return Result(
                self.claim, Verdict.UNDECIDED, obstacle=shrink(self.examiner, undefined, _SHRINKING)
            )
        if not remark and (best := self.best):
            remark = (
                f"Sampled on {self.trials.instances:,} instances. The closest has the estimate {best.estimate:.4g}"
                f" against the bound {best.bound:.4g}, with {self.trials.values(best)}."
            )
            return Result(self.claim, Verdict.SURVIVED, remarks=[remark])
        if remark or self.unusable or (self.examiner.out_of_reach and not self.examiner.refusals):
            remark = remark or "No instance could be sampled in doubles."
            return Result(self.claim, Verdict.UNDECIDED, remarks=[remark])
        return Result(self.claim, Verdict.VACUOUS, unmet=list(self.examiner.refusals))

    def _sample(self) -> Result | None:
        """A result if the claim is doubted, or if even the screen finds no instance."""
        near: Point = {}
        tries = misses = 0
        while (tries * PILOT < self.budget.points and time.perf_counter() < self.deadline) or (
            not (self.best or self.examiner.undefined) and tries < 2 * _GUESSES  # there is no verdict yet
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
            if pilot and pilot.promise > 0 and self.trials.tests < MOST_TESTS:
                self.testing = pilot
                if evidence := self.trials.test(pilot, self.latest):
                    return Result(self.claim, Verdict.DOUBTED, remarks=evidence)
                pilot, self.testing = replace(pilot, promise=-0.01), None
            if pilot and (not self.best or pilot.promise > self.best.promise):
                self.best, near = pilot, pilot.instance
        return None

    def _screened(self) -> Result:
        """Guesses seldom meet a condition such as a positive definite mean. The ordinary search does."""
        if (left := self.latest - time.perf_counter()) > 0:
            budget = Budget(0.75 * left, _FINDING, self.budget.seed, overtime=0.25 * left)
            result = try_to_refute(self.experiment.denial(), budget)
            if result.simplest or result.seconds < budget.seconds:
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

    def _pilot(self, wishes: dict[Key, Wish]) -> Pilot | None:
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
        return self.trials.pilot(instance, deadline)
