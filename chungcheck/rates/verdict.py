"""From a survey of long runs to a verdict."""

import math
import time
from collections import Counter
from dataclasses import replace

from chungcheck.budget import Budget
from chungcheck.language.claim import Claim, key_text
from chungcheck.rates.fit import FEWEST
from chungcheck.rates.ladder import Ladder
from chungcheck.rates.survey import Survey, survey, worst
from chungcheck.result import RateReading, Result, Trend, Verdict

_USUAL, _FAR = 10**6, 10**7
_FAR_SECONDS, _FAR_POINTS = 10, 10**7  # the budgets that buy the longer runs


def check_rates(claim: Claim, budget: Budget, started: float) -> Result:
    """The budget counts from `started`."""
    ladder = Ladder(claim)
    far = budget.wide or (budget.seconds >= _FAR_SECONDS and budget.points >= _FAR_POINTS)
    # If the far runs may be cut short, one round of the usual ones is kept in reserve. It costs a tenth.
    at_risk = far and budget.overtime < math.inf
    reserve = survey(ladder, _USUAL, replace(budget, points=1), started) if at_risk else Survey()
    wanted = survey(ladder, _FAR if far else _USUAL, budget, started)
    done = wanted if wanted.rounds else reserve
    result = (_result if done.found else _unmeasured)(claim, ladder.growing[0], done)
    if done.rounds and not wanted.rounds:
        result.remarks.append("The time ran out in the longer runs, so this rests on the usual ones.")
    return replace(result, seconds=time.perf_counter() - started, warnings=[*claim.warnings])


def _result(claim: Claim, horizon: str, done: Survey) -> Result:
    found, chosen, remarks = done.found, [], []
    if not done.broken and (lone := [r for point in found for r in point if r.trend is Trend.BREAKS]):
        where = ", ".join(
            f"{key_text(key)} = {value:.4g}" for key, value in max(lone, key=_interest).point.items()
        )
        remarks.append(
            f"The ratio kept growing at a few points, too few to tell from a slow transient. One is {where}."
        )
        found = [[replace(r, trend=min(r.trend, Trend.UNSETTLED)) for r in point] for point in found]
    for statement in claim.rates:
        readings = [reading for point in found for reading in point if reading.statement is statement]
        telling = [reading for reading in readings if reading.trend is not Trend.UNSETTLED]
        chosen += [max(telling or readings, key=_interest)] if readings else []
    trends = Counter(map(worst, found))
    if any(reading.trend is Trend.BREAKS for reading in chosen):
        verdict = Verdict.DOUBTED
    elif len(chosen) == len(claim.rates) and all(reading.trend is Trend.KEEPS for reading in chosen):
        verdict = Verdict.SURVIVED
    else:
        verdict = Verdict.UNDECIDED
        remarks.append(
            f"No run shows the rate yet. Try `search` ranges that act sooner, or --seconds {_FAR_SECONDS}."
        )
    if trends[Trend.UNSETTLED] and verdict is Verdict.SURVIVED:
        remarks.append(
            f"At {trends[Trend.UNSETTLED]} of {len(found)} points the run had not settled, and says nothing."
        )
    ranges = {}
    for key in found[0][0].point:
        values = [point[0].point[key] for point in found]
        ranges[key] = min(values), max(values)
    ends = [reading.horizons[end] for point in found for reading in point for end in (0, -1)]
    ranges[horizon, None] = min(ends), max(ends)
    return Result(
        claim, verdict, points=len(found), ranges=ranges, horizon=horizon, rates=chosen, remarks=remarks
    )


def _interest(reading: RateReading) -> tuple[Trend, float]:
    """The best resolved breach, or else the run that follows the rate most closely."""
    if not reading.excess:
        return reading.trend, -math.inf
    slope, blur = reading.excess.power_alone, reading.excess.power.resolution
    return reading.trend, -blur - (0 if reading.trend is Trend.BREAKS else abs(slope.value))


def _unmeasured(claim: Claim, name: str, done: Survey) -> Result:
    if not done.rounds:
        remark = "The time ran out before one round of runs was finished, so nothing is shown. Give more --seconds."
    elif done.admitted:
        remark = f"A fit needs {FEWEST} doublings of {name} at which both sides are defined and the rate is above 0."
    else:
        remark = (
            f"A rate holds the other variables fixed as {name} grows, and runs each recursion with equality."
        )
        return Result(claim, Verdict.VACUOUS, horizon=name, remarks=[remark])
    return Result(claim, Verdict.UNDECIDED, horizon=name, remarks=[remark])
