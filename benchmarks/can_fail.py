"""Shows that every true claim of the catalogue can fail, one term at a time.

    python benchmarks/can_fail.py [ID ...] [--points N]

Each comparison of a claim is searched alone, for the share of each term that is needed. That term is then cut
to just below its share, and a new search with another seed has to refute the result. An identity is perturbed,
and a rate is made faster. The exit status is 1 if a damaged claim survives.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from chungcheck import catalogue
from chungcheck.budget import Budget
from chungcheck.checking import check_claim
from chungcheck.language.claim import Claim, Statement
from chungcheck.language.links import Link
from chungcheck.language.tree import TRUE, ZERO, Node, apply, local, substitute, var
from chungcheck.numerics.measure import links_of, plain_name
from chungcheck.rates.ladder import Ladder
from chungcheck.result import Peak, Verdict
from chungcheck.sources import claims_in

CUT = Fraction(1, 20)  # how far below its share a term is cut
PERTURBATION = Fraction(1, 10**6)
# Tried in turn where no share is known, as for a negative term: the part of its size that is taken away.
SIZES = Fraction(1, 20), Fraction(1, 2), Fraction(1), Fraction(2), Fraction(100)
FACTORS = Fraction(1, 2), Fraction(1, 10), Fraction(1, 100)
POWERS = Fraction(1, 20), Fraction(1, 4), Fraction(1)


@dataclass(frozen=True)
class Trial:
    where: str
    kind: str
    damage: str
    caught: bool


def with_only(claim: Claim, show: Statement) -> Claim:
    body = [item for item in claim.body if not isinstance(item, Statement) or item.keyword == "assume"]
    return replace(claim, body=(*body, show), known=())


def comparing(claim: Claim, link: Link, small: Node, op: str, large: Node) -> Claim:
    condition = apply(op, small, large)
    condition = condition if link.guard is TRUE else apply("implies", link.guard, condition)
    typed = {local(loop.index): local(plain_name(loop.index)) for loop in link.loops}
    return with_only(claim, replace(link.statement, condition=substitute(condition, typed)))


def fails(claim: Claim, budget: Budget) -> bool:
    return check_claim(claim, replace(budget, seed=budget.seed + 1)).verdict in (
        Verdict.REFUTED,
        Verdict.DOUBTED,
    )


def link_trials(claim: Claim, link: Link, where: str, budget: Budget) -> Iterator[Trial]:
    small, op, large = link.ordered
    if op == "=":
        moved = large * (1 + PERTURBATION) if large is not ZERO else large + PERTURBATION
        yield Trial(where, "identity", "1e-6", fails(comparing(claim, link, small, op, moved), budget))
        return
    alone = comparing(claim, link, small, op, large)
    peaks, terms = check_claim(alone, budget).peaks, link.terms or [large]
    # The loops of `alone` have new names, so its terms are matched by their position.
    shares: dict[int, Peak | None] = {peak.link.terms.index(term): peak for term, peak in peaks.terms}
    for number, term in enumerate(terms):
        peak = shares.get(number) if link.terms else peaks.overall

        def cut(new: Node, number: int = number) -> Claim:
            return comparing(claim, link, small, op, sum([*terms[:number], new, *terms[number + 1 :]], ZERO))

        name = f"{where}, term {number + 1}"
        if peak:
            share, seen = Fraction(f"{peak.value:.6g}"), f"share {peak.value:.3g}"
            damaged = cut(term - abs(term) * (1 - share + CUT * (abs(share) or 1)))
            if fails(damaged, budget):
                yield Trial(name, "term, by a new search", seen, True)
                continue
            if peak.confirmed:
                caught = fails(replace(damaged, known=(tuple(peak.point.items()),)), budget)
                yield Trial(name, "term, at its tightest point", seen, caught)
                continue
        whole = abs(small) if term is ZERO else abs(term)
        size = next((size for size in SIZES if fails(cut(term - whole * size), budget)), None)
        if size is None and not fails(comparing(claim, link, term, "=", ZERO), budget):
            yield Trial(name, "term that is always 0, with nothing to cut", "", True)
            continue
        yield Trial(name, "term without a confirmed share", f"less {size} of its size", size is not None)


def rate_trials(claim: Claim, rate: Statement, where: str, budget: Budget) -> Iterator[Trial]:
    horizon, (quantity, order) = var(Ladder(claim).growing[0]), rate.condition.args

    def faster(power: Fraction) -> Claim:
        return with_only(
            claim, replace(rate, condition=rate.condition.over(quantity, order / horizon**power))
        )

    power = next((power for power in POWERS if fails(faster(power), budget)), None)
    yield Trial(where, f"rate, faster by {power}", "", power is not None)


def sampled_trial(claim: Claim, show: Statement, budget: Budget) -> Trial:
    """Sampling measures no shares, so the whole bound is scaled. In `tail(K, LEVEL) <= δ` the bound is LEVEL."""
    mean, bound = show.condition.args

    def scaled(factor: Fraction) -> Claim:
        is_tail = mean.name == "tail"
        sides = (mean.over(mean.args[0], mean.args[1] * factor), bound) if is_tail else (mean, bound * factor)
        return with_only(claim, replace(show, condition=show.condition.over(*sides)))

    factor = next((factor for factor in FACTORS if fails(scaled(factor), budget)), None)
    return Trial(claim.id, "sampled bound", f"times {factor}", factor is not None)


def trials(claim: Claim, budget: Budget) -> Iterator[Trial]:
    if claim.sampled:
        yield from (sampled_trial(claim, show, budget) for show in claim.shows)
        return
    for number, link in enumerate(links_of(claim), 1):
        yield from link_trials(claim, link, f"{claim.id}, comparison {number}", budget)
    for number, rate in enumerate(claim.rates, 1):
        yield from rate_trials(claim, rate, f"{claim.id}, rate {number}", budget)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ids", nargs="*")
    parser.add_argument("--points", type=int, default=100_000)
    options = parser.parse_args()
    claims = [claim for id in options.ids for claim in claims_in(id)] or catalogue.claims()
    counts: Counter[str] = Counter()
    for claim in (claim for claim in claims if not claim.expect):
        for trial in trials(claim, Budget(points=options.points)):
            print(
                f"{'caught' if trial.caught else 'MISSED'}  {trial.where}: {trial.kind}  {trial.damage}",
                flush=True,
            )
            counts[trial.kind if trial.caught else "missed"] += 1
    print(*(f"{count:5}  {kind}" for kind, count in sorted(counts.items())), sep="\n")
    return 1 if counts["missed"] else 0


if __name__ == "__main__":
    sys.exit(main())
