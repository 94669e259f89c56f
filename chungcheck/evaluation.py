"""A claim at one point that the user gives."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from chungcheck.certify import Outcome, Status, certify
from chungcheck.certify.judge import Judge
from chungcheck.language import limits
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError
from chungcheck.language.points import named
from chungcheck.numerics import worst_case
from chungcheck.numerics.arithmetic import Number
from chungcheck.numerics.evaluator import OutOfSteps
from chungcheck.numerics.measure import Measure, Reading
from chungcheck.numerics.run import Missing, Point

# A longer linear run is taken by matrix powers, and lists only the elements that are read.
_LONGEST_LISTED = 20_000


@dataclass(frozen=True)
class Evaluation:
    claim: Claim
    outcome: Outcome
    readings: list[Reading]  # every instance of every show, if the point is admitted
    sequences: dict[str, dict[int, Number]]

    @property
    def status(self) -> Status:
        return self.outcome.status

    @property
    def point(self) -> dict[str, Fraction]:
        return named(self.claim, self.outcome.point)

    @property
    def tightest(self) -> Reading | None:
        return max(self.readings, key=lambda reading: reading.margin, default=None)

    @property
    def ratio(self) -> float | None:
        return max((reading.ratio for reading in self.readings if reading.ratio is not None), default=None)


def evaluate(claim: Claim, point: Point, bits: int, worst: bool = False) -> Evaluation:
    """The numbers are mpmath's. So is the status, if the certifier cannot tell and all holds by a clear margin."""
    try:
        if worst and certify(claim, point).admitted:
            point = worst_case.worst_case(claim, point, bits)
        measure = Measure(claim, point, bits, _LONGEST_LISTED)
        rough = outcome = certify(claim, point)
        # With too few digits, mpmath may ask for an element that the claim does not read.
        with suppress(Missing):
            rough = Judge(measure.run).outcome()
        may_hold = rough.status is Status.HOLDS and outcome.status is Status.UNDECIDED
        readings = [
            reading
            for link in measure.links
            if outcome.admitted or may_hold
            for reading in measure.readings(link)
        ]
        if may_hold and all(abs(reading.margin) >= 2.0 ** (-bits / 2) for reading in readings):
            outcome = rough
    except Missing as missing:
        raise ClaimError(str(missing)) from None
    except OutOfSteps:
        raise ClaimError(f"the run is too long: a horizon may be {limits.HORIZON:,}") from None
    sequences: dict[str, dict[int, Number]] = {name: {} for name, u in claim.unknowns.items() if u.sequence}
    for row in measure.rows(float("inf")):
        for name, value in row.values.items():
            sequences[name][row.index] = value
    return Evaluation(claim, outcome, readings, sequences)
