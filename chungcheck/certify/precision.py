"""Raising the precision until a point is decided."""

from dataclasses import replace

from chungcheck.certify.judge import Judge, Outcome, Status
from chungcheck.certify.mean_value import MeanValueRun
from chungcheck.language.claim import Claim
from chungcheck.numerics.balls import Balls
from chungcheck.numerics.evaluator import Meter, OutOfSteps
from chungcheck.numerics.leaps import LeapingRun
from chungcheck.numerics.run import Point
from chungcheck.numerics.truth import Doubt

PRECISIONS = (128, 512, 2048)
_SHRINKING = 2**64


def certify(claim: Claim, point: Point, meter: Meter | None = None) -> Outcome:
    """Raises `Missing` if the point is incomplete."""
    before: list[Doubt] = []
    for bits in PRECISIONS:
        run = (LeapingRun if bits == PRECISIONS[0] else MeanValueRun)(claim, point, Balls(bits), meter)
        judge = Judge(run)
        try:
            outcome = judge.outcome()
        except OutOfSteps:
            return Outcome(Status.UNDECIDED, point, bits, reason="the horizon is too long for the budget")
        if outcome.status is not Status.UNDECIDED:
            return outcome
        if bits == PRECISIONS[-1] and judge.only_doubts and _are_ties(judge.doubts, before):
            return replace(outcome, status=Status.TIE, reason="", ties=len(judge.doubts))
        before = judge.doubts
    return outcome


def _are_ties(doubts: list[Doubt], before: list[Doubt]) -> bool:
    """A difference is taken for 0 if its ball kept shrinking around 0. That clears only a show that allows 0."""
    if not before or not all(doubt.if_tied for doubt in doubts):
        return False
    return bool(max(doubt.radius for doubt in doubts) * _SHRINKING < max(doubt.radius for doubt in before))
