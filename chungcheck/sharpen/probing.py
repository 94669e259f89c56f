"""A search whose exact work is limited too. `check` may give one suspect a minute; a bisection cannot."""

import time
from collections.abc import Mapping
from dataclasses import replace

from chungcheck.budget import Budget
from chungcheck.certify import Outcome, Status
from chungcheck.domain.build import Chooser, continuing
from chungcheck.domain.plan import plan_of
from chungcheck.domain.room import Wish
from chungcheck.language.claim import Claim, Key
from chungcheck.search.admitting import find_admitted
from chungcheck.search.examiner import CERTIFYING, Examiner
from chungcheck.search.search import Search
from chungcheck.search.suspects import Find

_SECOND, _POINT, _LEAST = 1e9, 1e4, 2e8  # in units of work


class _TooLong(Exception):
    """The exact work has used up what it was allowed."""


class _Limited(Examiner):
    def __init__(self, claim: Claim, allowance: float) -> None:
        super().__init__(plan_of(claim))
        self.allowance = allowance

    def examine(
        self, wishes: Mapping[Key, Wish], work: float = CERTIFYING, choose: Chooser | None = None
    ) -> Outcome:
        if self.work > self.allowance:
            raise _TooLong
        return super().examine(wishes, min(work, self.allowance - self.work), choose)


def exact_work(budget: Budget) -> float:
    """What one search may spend on certifying: about as much as on searching."""
    return max(min(budget.seconds * _SECOND, budget.points * _POINT), _LEAST)


def probe(claim: Claim, budget: Budget, work: float, near: Find | None = None) -> Find | None:
    """The first counterexample, or else a point at which the claim holds. None if that was not settled.

    `near` is a counterexample to a similar claim, and the search starts from there.
    """
    examiner = _Limited(claim, work)
    if examiner.estimate(examiner.plan.least_horizon) > work:
        return None
    if near:
        point = near.outcome.point
        outcome = _Limited(claim, work / 10).examine(point, choose=continuing(point))
        if outcome.status is Status.VIOLATED:
            return replace(near, outcome=outcome)
    search = Search(examiner, budget, time.perf_counter())
    try:
        find = search.run(near.column if near else None) or find_admitted(search)
    except _TooLong:
        return None
    other = examiner.undefined or search.suspects.undecided or examiner.sample
    return find or (Find(other) if other else None)
