"""O(.) and Theta(.): long runs in doubles, and a fit. That is evidence, so a rate is never refuted."""

import math
import time
from collections import Counter
from dataclasses import replace

import numpy as np

from chungcheck.budget import Budget
from chungcheck.language.claim import Claim, key_text
from chungcheck.rates.fit import FEWEST
from chungcheck.rates.judge import read_rate
from chungcheck.rates.ladder import Ladder, horizons_to
from chungcheck.result import RateReading, Result, Trend, Verdict
from chungcheck.screen.kernel import Array

_USUAL, _FAR = 10**6, 10**7
_FAR_SECONDS, _FAR_POINTS = 10, 10**7  # the budgets that buy the longer runs
_DRAWN, _KEPT = 128, 16  # points of one round: those that get short runs, and those that go on
_SHORT = 64  # how many times shorter the short runs are
_WITNESSES = 4  # points of one round that must break a rate: a lone one is often a slow transient
_ROUNDS, _ROUND_POINTS = 4, 10**5


def check_rates(claim: Claim, budget: Budget) -> Result:
    """The first round is always run whole, so a slow machine reaches the same horizon."""
    started, ladder, rng = time.perf_counter(), Ladder(claim), np.random.default_rng(budget.seed)
    ample = min(budget.seconds / _FAR_SECONDS, budget.points / _FAR_POINTS) >= 1
    horizons = horizons_to(ladder.reach(_FAR if budget.wide or ample else _USUAL))
    found: list[list[RateReading]] = []  # for each point, a reading of each rate
    admitted = False
    for number in range(1, _ROUNDS + 1):
        points = _promising(ladder, rng, horizons)
        readings, any_admitted = _readings(ladder, points, horizons)
        fresh = [point for point in readings if point]
        found, admitted = found + fresh, admitted or any_admitted
        broken = len(fresh) and sum(_worst(point) is Trend.BREAKS for point in fresh) >= min(
            _WITNESSES, len(fresh) / 2
        )
        next_end = (time.perf_counter() - started) * (number + 1) / number
        if broken or next_end > budget.seconds or number * _ROUND_POINTS >= budget.points:
            break
    result = (
        _result(claim, ladder.growing[0], found, bool(broken))
        if found
        else _unmeasured(claim, ladder, admitted)
    )
    result.warnings.extend(claim.warnings)
    return replace(result, seconds=time.perf_counter() - started)


def _worst(readings: list[RateReading]) -> Trend:
    return max(reading.trend for reading in readings)


def _readings(ladder: Ladder, points: Array, horizons: Array) -> tuple[list[list[RateReading] | None], bool]:
    """For each point, and whether any was admitted at its last horizon."""
    runs = ladder.run(points, horizons)
    found: list[list[RateReading] | None] = []
    admitted = False
    for column in range(points.shape[1]):
        finished = np.flatnonzero(~np.isnan(runs.admitted[:, column]))
        allowed = runs.admitted[:, column] == 1
        # A rate is about large horizons, so a point that they exclude says nothing.
        if not len(finished) or not allowed[finished[-2:]].any():
            found.append(None)
            continue
        admitted, last = True, np.flatnonzero(allowed)[-1]
        point = {key: float(row[last, column]) for key, row in runs.values.items() if key != ladder.growing}
        sides = zip(
            ladder.rates, runs.quantities[:, allowed, column], runs.rates[:, allowed, column], strict=True
        )
        readings = [
            read_rate(statement, point, horizons[allowed], quantity, rate, runs.clearance[last, column])
            for statement, quantity, rate in sides
        ]
        ceiling = Trend.UNSETTLED if ladder.is_wild(point) else Trend.BREAKS
        found.append([replace(r, trend=min(r.trend, ceiling)) for r in readings if r] or None)
    return found, admitted


def _promising(ladder: Ladder, rng: np.random.Generator, horizons: Array) -> Array:
    """Short runs pick the points: up to half that seem to break a rate, then those that keep to them."""
    short = horizons[: max(np.count_nonzero(horizons <= horizons[-1] / _SHORT), FEWEST)]
    points = ladder.drawn(rng, _DRAWN, short[1::2])
    places: Counter[Trend | None] = Counter()
    ranks = []
    for readings in _readings(ladder, points, short)[0]:
        trend = _worst(readings) if readings and not ladder.is_wild(readings[0].point) else None
        places[trend] += 1
        ranks.append(
            places[trend] * {Trend.BREAKS: 1, Trend.KEEPS: 2, Trend.UNSETTLED: 2, None: _DRAWN * 2}[trend]
        )
    return points[:, np.argsort(ranks, kind="stable")[:_KEPT]]


def _result(claim: Claim, horizon: str, found: list[list[RateReading]], broken: bool) -> Result:
    chosen, remarks = [], []
    if not broken and (lone := [r for point in found for r in point if r.trend is Trend.BREAKS]):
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
    trends = Counter(map(_worst, found))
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


def _unmeasured(claim: Claim, ladder: Ladder, admitted: bool) -> Result:
    name = ladder.growing[0]
    if admitted:
        remark = f"A fit needs {FEWEST} doublings of {name} at which both sides are defined and the rate is above 0."
    else:
        remark = (
            f"A rate holds the other variables fixed as {name} grows, and runs each recursion with equality."
        )
    return Result(claim, Verdict.UNDECIDED if admitted else Verdict.VACUOUS, horizon=name, remarks=[remark])
