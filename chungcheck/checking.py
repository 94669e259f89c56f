"""One claim, from its text to a verdict."""

import time
from dataclasses import replace

from chungcheck.budget import Budget
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError
from chungcheck.rates import check_rates
from chungcheck.refute import try_to_refute
from chungcheck.result import Result, Verdict
from chungcheck.sampling import check_by_sampling


def check_claim(claim: Claim, budget: Budget) -> Result:
    result = _checked(claim, budget)
    if budget.proving and (claim.sampled or claim.rates) and not result.simplest:
        result.remarks.append("No proof was attempted: the prover does not take rates or sampled claims.")
    return result


def _checked(claim: Claim, budget: Budget) -> Result:
    if claim.sampled and claim.rates:
        raise ClaimError("a rate cannot be fitted to a sampled claim", claim.rates[0].place)
    if claim.sampled:
        return check_by_sampling(claim, budget)
    if not claim.rates:
        return try_to_refute(claim, budget)
    started = time.perf_counter()
    if not claim.shows:
        return check_rates(claim, budget, started)
    bounds = try_to_refute(claim, replace(budget, seconds=budget.seconds / 2))
    return bounds if bounds.simplest else _with_rates(bounds, check_rates(claim, budget, started))


def _with_rates(bounds: Result, rates: Result) -> Result:
    """The claim survives only if both parts do."""
    decisive = rates if bounds.verdict is Verdict.SURVIVED or rates.verdict is Verdict.DOUBTED else bounds
    verdict = (
        Verdict.UNDECIDED if decisive is rates and rates.verdict is Verdict.VACUOUS else decisive.verdict
    )
    remarks = bounds.remarks + rates.remarks
    return replace(bounds, verdict=verdict, rates=rates.rates, seconds=rates.seconds, remarks=remarks)
