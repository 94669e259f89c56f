"""Damaged copies of true claims: each has one of the faults that a manuscript may have."""

import json
import random
import zlib
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path

from can_fail import comparing

import chungcheck
from chungcheck import catalogue
from chungcheck.domain.plan import plan_of
from chungcheck.language.claim import Claim, Unknown
from chungcheck.language.reader import read_file
from chungcheck.language.tree import ZERO, apply, local, substitute, var, walk
from chungcheck.meaning import meaning
from chungcheck.numerics.measure import links_of
from chungcheck.sharpen.edits import edited, places, put, without_each_hypothesis

CORPUS = Path(__file__).parents[1] / "tests" / "corpus"
CUTS = {"cut 10%": Fraction(1, 10), "cut 1%": Fraction(1, 100), "cut 0.1%": Fraction(1, 1000)}
WEAKER = Fraction(1, 1000)


@dataclass(frozen=True)
class Mutant:
    kind: str
    claim: Claim
    site: object  # tells it from the other mutants of its parent
    witness: dict | None = None  # a point that should break it by construction


def bare(claim):
    return replace(claim, search=(), known=(), expect=None)


def corpus(truth):
    key = json.loads((CORPUS / "key.json").read_text())
    return [bare(chungcheck.load(CORPUS / f"{id}.claim")) for id in key if key[id]["truth"] == truth]


def parents(half):
    """The halves share no file, since the claims of one file are much alike. `unseen` is in neither."""
    if half == "unseen":
        return read_file(Path(__file__).with_name("unseen.claim"))
    true = [c for c in catalogue.claims() if not (c.expect or c.rates or c.sampled)] + corpus("true")
    tuned = {claim.id: zlib.crc32(Path(claim.place.file).name.encode()) % 2 for claim in true}
    return [bare(claim) for claim in true if half == "all" or tuned[claim.id] == (half == "tune")]


@cache
def _shares(claim, link):
    """How much of each term a long search finds to be needed."""
    peaks = chungcheck.check(comparing(claim, link, *link.ordered), points=400_000, seed=99).peaks
    shares = {peak.link.terms.index(term): peak for term, peak in peaks.terms} or {0: peaks.overall}
    return {number: peak for number, peak in shares.items() if peak and peak.confirmed and peak.value > 1e-3}


def _cuts(claim, rng, seen):
    links = [link for link in links_of(claim) if link.op not in ("=", "!=") and link.ordered[2] is not ZERO]
    if not links:
        return
    link = rng.choice(links)
    (small, op, large), shares = link.ordered, _shares(claim, link)
    for kind, cut in CUTS.items():
        if numbers := [number for number in sorted(shares) if (kind, link, number) not in seen]:
            number, terms = rng.choice(numbers), list(link.terms or [large])
            terms[number] *= Fraction(f"{shares[number].value * (1 - cut):.7g}")
            mutated = comparing(claim, link, small, op, sum(terms, ZERO))
            yield Mutant(kind, mutated, (kind, link, number), shares[number].point)


def _weakened(claim):
    for item in claim.body:
        if isinstance(item, Unknown) and not item.integer:
            for end, sign in (("low", -1), ("high", 1)):
                if (value := getattr(item.range, end)) and value is not ZERO:
                    wider = replace(item.range, **{end: value + abs(value) * (sign * WEAKER)})
                    yield edited(claim, item, replace(item, range=wider))
    for item in claim.assumptions:
        if item.condition.op in ("<", "<=", ">", ">=") and item.condition.args[1] is not ZERO:
            left, right = item.condition.args
            looser = right + abs(right) * (WEAKER if "<" in item.condition.op else -WEAKER)
            yield edited(claim, item, replace(item, condition=item.condition.over(left, looser)))


def _in_bounds(claim):
    """Each show that is one comparison, its right side, and the index or horizon that the side depends on."""
    for show in claim.shows:
        if show.condition.op in ("<", "<=", ">", ">="):
            counters = [local(loop.index) for loop in show.loops] + [
                var(h) for h in plan_of(claim).horizons[:1]
            ]
            yield show, show.condition.args[1], counters


def _with_bound(claim, show, bound):
    return edited(claim, show, replace(show, condition=put(show.condition, (1,), bound)))


def _shifted(claim):
    for show, bound, counters in _in_bounds(claim):
        for counter in [counter for counter in counters if counter in walk(bound)][:1]:
            yield _with_bound(claim, show, substitute(bound, {counter: counter + 1}))


def _wrong_exponents(claim):
    for show, bound, _ in _in_bounds(claim):
        for path, node in places(bound):
            if node.op in ("pow", "exp"):
                wrong = node.over(*node.args[:-1], node.args[-1] * Fraction(101, 100))
                yield _with_bound(claim, show, put(bound, path, wrong))


def _fading(claim, rng):
    """1% too generous at the start, and 1% too tight in the limit."""
    for show, bound, counters in _in_bounds(claim):
        for k in counters[:1]:
            turn = rng.choice([2_000, 20_000, 200_000])
            change = abs(bound) * apply("div", (-k + turn) / 100, k + turn)
            yield _with_bound(claim, show, bound + change if "<" in show.condition.op else bound - change)


def _drawn(claim, rng, seen):
    kinds = {
        "dropped": [rest for text, rest in without_each_hypothesis(claim) if " for " not in text],
        "weakened": list(_weakened(claim)),
        "index": list(_shifted(claim)),
        "exponent": list(_wrong_exponents(claim)),
        "large K": list(_fading(claim, rng)),
    }
    found = []
    for kind, choices in kinds.items():
        if unseen := [choice for choice in choices if meaning(choice) not in seen]:
            choice = rng.choice(unseen)
            found.append(Mutant(kind, choice, meaning(choice)))
    return [*_cuts(claim, rng, seen), *found]


def mutants(claim, draw=0):
    """At most one of each kind. No draw repeats a mutant of an earlier one."""
    seen = set()
    for number in range(draw + 1):
        found = _drawn(claim, random.Random(claim.id + "'" * number), seen)
        seen.update(mutant.site for mutant in found)
    return found
