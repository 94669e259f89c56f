"""All that a report says of one claim and that takes time to work out. A worker process compiles it."""

from dataclasses import dataclass, replace

from chungcheck import saved
from chungcheck.budget import Budget
from chungcheck.checking import check_claim
from chungcheck.language.claim import Claim
from chungcheck.meaning import meaning
from chungcheck.report.fuzzed import Fuzzed, FuzzedClaim
from chungcheck.report.script import script
from chungcheck.report.severity import severity
from chungcheck.report.trajectory import Plot, plot_of
from chungcheck.result import Result


@dataclass(frozen=True)
class Dossier:
    result: Result
    plot: Plot | None
    severity: list[str]
    script: str | None
    fuzzed: FuzzedClaim | None  # None also if the claim has changed its meaning since the campaign


def compile_dossier(claim: Claim, budget: Budget, fuzzed: Fuzzed | None = None) -> Dossier:
    result = check_claim(claim, budget)
    earlier = fuzzed.claims.get((claim.id, meaning(claim))) if fuzzed else None
    if earlier and earlier.counterexample is not None and not result.simplest:
        if again := saved.recertified(claim, earlier.counterexample):
            result = replace(
                again, remarks=["The campaign found this counterexample, and it was certified again."]
            )
        else:
            result.warnings.append(
                f"the campaign's counterexample to {claim.id} could not be certified again"
            )
            earlier = None
    if not result.simplest:
        return Dossier(result, plot_of(result), [], None, earlier)
    return Dossier(result, plot_of(result), severity(result, budget), script(claim, result.simplest), earlier)
