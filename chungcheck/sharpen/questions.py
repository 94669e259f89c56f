"""Which constants, ranges and hypotheses are put to the test, for a claim that survives and for one that does not."""

from collections.abc import Callable, Sequence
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
Progress = Callable[[str], None]


@dataclass(frozen=True)
class Sharpening:
    result: Result  # of the claim as stated
    constants: list[Boundary] = field(default_factory=list)
    ranges: list[Boundary] = field(default_factory=list)  # each repairs a refuted claim by itself
    hypotheses: list[tuple[str, Result | None]] = field(default_factory=list)  # the claim without each
    futile: Boundary | None = None  # the factor on the right side, if no positive one survived


def sharpen(
    claim: Claim, budget: Budget, constants: Sequence[str] = (), progress: Progress | None = None
) -> Sharpening:
    """If `constants` are named, only those. `progress` is told of each question as it is taken up."""
    if claim.sampled or not claim.shows:
        raise ClaimError(
            f"{claim.id} cannot be sharpened: no run can refute a rate or a sampled claim", claim.place
        )
    dials = [edits.named_dial(claim, name) for name in constants]
    asker = _Asker(claim, budget, progress)
    asker.tell("as stated")
    result = try_to_refute(claim, budget)
    if dials or result.verdict not in (Verdict.REFUTED, Verdict.SURVIVED):
        asker.total = len(dials)
        return Sharpening(result, [asker.boundary(dial) for dial in dials])
    if result.verdict is Verdict.REFUTED:
        return _repairs(result, asker)
    dials, others = list(edits.leading_dials(claim)), list(edits.without_each_hypothesis(claim))
    asker.total = len(dials) + len(others)
    hypotheses = [(text, asker.without(text, rest)) for text, rest in others]
    return Sharpening(result, [asker.boundary(dial) for dial in dials], [], hypotheses)


@dataclass
class _Asker:
    claim: Claim
    budget: Budget
    progress: Progress | None
    asked: int = 0
    total: int = 0

    def tell(self, text: str) -> None:
        if self.progress:
            self.progress(f"{self.claim.id}: {text}")

    def _next(self, question: str) -> None:
        self.asked += 1
        self.tell(f"question {self.asked} of {self.total}, {question}")

    def boundary(self, dial: edits.Dial, directions: tuple[int, ...] = (-1, 1)) -> Boundary:
        self._next(dial.name)
        return boundary(dial, self.budget, directions)

    def without(self, hypothesis: str, rest: Claim) -> Result | None:
        self._next(f"without {hypothesis}")
        try:
            return try_to_refute(rest, self.budget.part(_EACH_HYPOTHESIS))
        except ClaimError:
            return None


def _repairs(result: Result, asker: _Asker) -> Sharpening:
    assert result.simplest
    claim, outcome = result.claim, result.simplest.outcome
    dials, factor = list(edits.leading_dials(claim)), None
    if isinstance(show := outcome.line, Statement) and show.condition.op in ("<", "<=", ">", ">="):
        dials.append(factor := edits.factor_dial(claim, show))
    variables = {name: value for name, value in named(claim, outcome.point).items() if name in claim.unknowns}
    asker.total = 2 * len(variables) + len(dials)
    ranges = [
        asker.boundary(edits.range_dial(claim, name, op, value), (direction,))
        for name, value in variables.items()
        for op, direction in ((">=", 1), ("<=", -1))
    ]
    constants = [asker.boundary(dial) for dial in dials]
    last = constants[-1] if factor else None
    futile = last if last and not _repairs_it(last) else None
    return Sharpening(
        result, [*filter(_repairs_it, constants)], [*filter(_repairs_it, ranges)], futile=futile
    )


def _repairs_it(found: Boundary) -> bool:
    return found.best is not None and (not found.dial.scales or found.best * found.dial.stated > 0)
