"""The order in which the prover's methods get their turn."""

import time
from contextlib import suppress
from dataclasses import replace

from chungcheck.language.claim import Claim
from chungcheck.prove import boxes, induction, models
from chungcheck.prove.attempt import Finding
from chungcheck.prove.terms import TooHard


def investigate(claim: Claim, seconds: float, admitted: bool = True) -> Finding:
    started = time.monotonic()

    def until(share: float) -> float:
        return started + share * seconds

    finding = Finding()
    if not admitted:
        with suppress(TooHard):
            if induction.Prover(claim, until(0.6)).contradictory():
                return Finding(contradictory=True)
    elif argument := boxes.argument(claim, until(0.15)):
        return Finding(argument)
    else:
        finding = induction.argument(claim, until(0.88))
    return finding if finding.argument else replace(finding, suspects=list(models.suspects(claim, until(1))))
