"""From a search to a verdict."""

import math
import time
from dataclasses import replace

from chungcheck.budget import Budget
from chungcheck.certify import Outcome, Status, certify
from chungcheck.confirm import Confirmer, violation
from chungcheck.domain.explain import loose_ends
from chungcheck.domain.plan import Plan, plan_of
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError
from chungcheck.numerics.run import Missing
from chungcheck.prove.attempt import attempt
from chungcheck.result import Result, Verdict
from chungcheck.search.admitting import find_admitted
from chungcheck.search.examiner import CERTIFYING, Examiner
from chungcheck.search.gaps import idle_shows, short_runs
from chungcheck.search.search import Search
from chungcheck.search.shrink import shrink
from chungcheck.search.suspects import Find
from chungcheck.search.taming import shortened, tamed

_TAMING, _SHRINKING, _LONG_SHRINKING = 2e7, 1.2e8, 1e9
_CONFIRMING = 0.15  # as a share of the search's work


def try_to_refute(claim: Claim, budget: Budget) -> Result:
    started = time.perf_counter()
    plan = plan_of(claim)
    result = Result(claim, Verdict.UNDECIDED, horizon="".join(plan.horizons[:1]))
    result.warnings.extend([*claim.warnings, *loose_ends(plan)])
    examiner = Examiner(plan)
    if known := _known_counterexample(plan, examiner, result.warnings):
        found_after = time.perf_counter() - started
        result = replace(result, verdict=Verdict.REFUTED, points=1, found_after=found_after)
        result = replace(result, simplest=violation(plan, known))
    else:
        search = Search(examiner, budget, started)
        result = _searched(result, search, started)
        if budget.proving and not (result.simplest or claim.rates or examiner.undefined):
            result = _with_prover(result, search, started)
    return replace(result, seconds=time.perf_counter() - started)


def _with_prover(result: Result, search: Search, started: float) -> Result:
    examiner = search.examiner
    finding = attempt(result.claim, search.budget.proving, admitted=examiner.sample is not None)
    if finding.contradictory:
        remark = "The assumptions contradict each other: z3 shows that no point meets them all."
        return replace(result, verdict=Verdict.VACUOUS, obstacle=None, remarks=[remark])
    if finding.argument:
        return replace(result, verdict=Verdict.PROVED, obstacle=None, remarks=finding.argument)
    for wishes in finding.suspects:
        outcome = examiner.examine(wishes)
        if outcome.status is Status.VIOLATED:
            return _refuted(replace(result, found_after=time.perf_counter() - started), search, Find(outcome))
    unknowns = result.claim.unknowns.values()
    if any(unknown.of_run for unknown in unknowns):
        remark = "No proof was attempted: the prover does not take a claim with a `run`."
    else:
        inductive = examiner.plan.horizons or any(unknown.sequence for unknown in unknowns)
        hint = " An `invariant` line may help." * bool(inductive and not result.claim.invariants)
        remark = f"No proof was found.{hint}"
    return replace(result, remarks=[*result.remarks, *finding.progress, remark])


def _known_counterexample(plan: Plan, examiner: Examiner, warnings: list[str]) -> Outcome | None:
    claim = plan.claim
    for point in claim.known:
        meter = examiner.meter(CERTIFYING)
        try:
            outcome = certify(claim, dict(point), meter)
        except Missing as missing:
            raise ClaimError(f"a `known` point of {claim.id} is incomplete: {missing}", claim.place) from None
        examiner.count(outcome, meter)
        if outcome.status is Status.VIOLATED:
            return outcome
        if not outcome.admitted or claim.expect == "refuted":
            warnings.append(f"{claim.place}: the certifier says `{outcome.status}` of a `known` point")
    return None


def _searched(result: Result, search: Search, started: float) -> Result:
    if search.examiner.is_too_long:
        return replace(
            result, remarks=["Its shortest run is too long to certify. Let the horizon start lower."]
        )
    find, records, examiner = search.run(), search.records, search.examiner
    if records and not find:
        confirmer = Confirmer(records, examiner, _CONFIRMING * search.work + 2e7)
        result = replace(result, peaks=confirmer.tightness())
        find = Find(confirmer.violated) if confirmer.violated else find_admitted(search)
    result = replace(result, points=search.drawn + (records.compared if records else 0), ties=examiner.ties)
    if find:
        return _refuted(replace(result, found_after=time.perf_counter() - started), search, find)
    if records:
        result = replace(result, ranges=records.ranges)
    else:
        result.remarks.append(
            "Its elements do not suit a sweep in doubles, so only a few exact points were tried."
        )
    if obstacle := examiner.undefined or search.suspects.undecided:
        return replace(result, obstacle=shrink(examiner, obstacle, _SHRINKING))
    if not examiner.sample:
        return _without_a_point(result, search)
    if records and not records.compared:
        result.remarks.append(
            "Doubles overflowed or failed at every point, so only a few exact ones were tried."
        )
        return replace(result, points=examiner.admitted)
    if search.suspects.extreme:
        result.remarks.append(
            f"Points too extreme for the certifier to decide, and left out: {search.suspects.extreme}."
        )
    if records:
        result.warnings.extend(idle_shows(records))
        result.remarks.extend(short_runs(records))
    return replace(result, verdict=Verdict.SURVIVED)


def _without_a_point(result: Result, search: Search) -> Result:
    """`vacuous`, unless there is reason to think that only the certifier's limits stood in the way."""
    examiner, in_floats = search.examiner, bool(search.records and search.records.admitted)
    starved = search.records and not search.records.nearest
    unmet = sorted(examiner.refusals, key=lambda line: line.place.line if line.place else 0)
    if (unsure := examiner.undecided) and (unsure.admitted or not unmet):
        return replace(result, points=0, obstacle=shrink(examiner, unsure, _SHRINKING))
    if in_floats and any(link.op == "=" and link.statement in unmet for link in examiner.plan.assumed):
        remark = (
            "Floats meet its equations, but no fractions were found that do. Solve each for one variable or"
            " element, as in `t[k+1] = (1 + sqrt(1 + 4*t[k]^2))/2`."
        )
    elif starved and search.budget.overtime < math.inf:
        remark = "The time ran out before one run was finished, so nothing is shown. Give more --seconds."
    elif starved or ((in_floats or examiner.out_of_reach) and not unmet):
        remark = "No point could be evaluated exactly: the runs are too long, or the numbers too large."
    else:
        return replace(result, verdict=Verdict.VACUOUS, points=0, unmet=unmet)
    return replace(result, points=0, remarks=[*result.remarks, remark])


def _refuted(result: Result, search: Search, find: Find) -> Result:
    examiner, plan, simplest = search.examiner, search.examiner.plan, find.outcome
    pass_work = examiner.estimate(
        max((float(simplest.point.get((n, None), 0)) for n in plan.horizons), default=0)
    )
    worst, is_short = simplest, pass_work < _LONG_SHRINKING
    wildest = search.worst_of_a_generation() if find.worst is None and is_short else find.worst
    if search.records and find.column is not None and is_short:
        screen = search.records.screen
        column = tamed(
            screen, find.column, lambda batch: batch[screen.suspicion], search.rng, _TAMING + pass_work
        )
        column = shortened(screen, column, lambda batch: batch[screen.suspicion])
        tame = examiner.examine(screen.wishes(column), _SHRINKING + 4 * pass_work)
        simplest = tame if tame.status is Status.VIOLATED else simplest
    if search.records and wildest is not None and is_short:
        wild = examiner.examine(search.records.screen.wishes(wildest), _SHRINKING)
        worst = wild if wild.status is Status.VIOLATED else worst
    simplest = shrink(examiner, simplest, min(_SHRINKING + 40 * pass_work, _LONG_SHRINKING))
    first = violation(plan, simplest)
    second = violation(plan, worst) if worst is not simplest and is_short else first
    is_worse = first.reading and second.reading and second.reading.margin > first.reading.margin
    return replace(result, verdict=Verdict.REFUTED, simplest=first, worst=second if is_worse else None)
