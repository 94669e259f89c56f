"""One claim, from its text to a verdict."""

from chungcheck.budget import Budget
from chungcheck.language.claim import Claim
from chungcheck.refute import try_to_refute
from chungcheck.result import Result
from chungcheck.sampling import check_by_sampling


def check_claim(claim: Claim, budget: Budget) -> Result:
    if claim.sampled:
        return check_by_sampling(claim, budget)
    return try_to_refute(claim, budget)
