"""Which constants, ranges and hypotheses are put to the test, for a claim that survives and for one that does not."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from chungcheck.budget import Budget
from chungcheck.language.claim import Claim, Statement
from chungcheck.language.errors import ClaimError
from chungcheck.language.points import named
from chungcheck.refute import try_to_refute
from chungcheck.result import Result, Verdict
from chungcheck.sharpen import edits
from chungcheck.sharpen.boundary import Boundary, boundary

_EACH_HYPOTHESIS = 1 / 3  # of the budget


@dataclass(frozen=True)
class Sharpening:
    result: Result  # of the claim as stated
    constants: list[Boundary] = field(default_factory=list)
    ranges: list[Boundary] = field(default_factory=list)  # each repairs a refuted claim by itself
    hypotheses: list[tuple[str, Result | None]] = field(default_factory=list)  # the claim without each


def sharpen(claim: Claim, budget: Budget, constants: Sequence[str] = ()) -> Sharpening:
    """If `constants` are named, only those."""
    if claim.sampled or not claim.shows:
        raise ClaimError(
            f"{claim.id} cannot be sharpened: no run can refute a rate or a sampled claim", claim.place
        )
    dials = [edits.named_dial(claim, name) for name in constants]
    result = try_to_refute(claim, budget)
    if dials or result.verdict not in (Verdict.REFUTED, Verdict.SURVIVED):
        return Sharpening(result, [boundary(dial, budget) for dial in dials])
    if result.verdict is Verdict.REFUTED:
        return _repairs(result, budget)
    each = budget.part(_EACH_HYPOTHESIS)
    hypotheses = [(text, _checked(rest, each)) for text, rest in edits.without_each_hypothesis(claim)]
    return Sharpening(result, [boundary(dial, budget) for dial in edits.leading_dials(claim)], [], hypotheses)


def _checked(claim: Claim, budget: Budget) -> Result | None:
    try:
        return try_to_refute(claim, budget)
    except ClaimError:
        return None


def _repairs(result: Result, budget: Budget) -> Sharpening:
    assert result.simplest
    claim, outcome = result.claim, result.simplest.outcome
    dials = list(edits.leading_dials(claim))
    if isinstance(show := outcome.line, Statement) and show.condition.op in ("<", "<=", ">", ">="):
        dials.append(edits.factor_dial(claim, show))
    variables = {name: value for name, value in named(claim, outcome.point).items() if name in claim.unknowns}
    ranges = [
        boundary(edits.range_dial(claim, name, op, value), budget, (direction,))
        for name, value in variables.items()
        for op, direction in ((">=", 1), ("<=", -1))
    ]
    constants = [boundary(dial, budget) for dial in dials]
    return Sharpening(result, _repairing(constants), _repairing(ranges))


def _repairing(boundaries: list[Boundary]) -> list[Boundary]:
    return [found for found in boundaries if found.best is not None]
