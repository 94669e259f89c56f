"""Rounds of long runs: which points get one, and what their runs do to the rates."""

import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from chungcheck.budget import Budget, OutOfTime
from chungcheck.rates.fit import FEWEST
from chungcheck.rates.judge import read_rate
from chungcheck.rates.ladder import Ladder, horizons_to
from chungcheck.result import RateReading, Trend
from chungcheck.screen.kernel import Array

_DRAWN, _KEPT = 128, 16  # points of one round: those that get short runs, and those that go on
_SHORT = 64  # how many times shorter the short runs are
_WITNESSES = 4  # points of one round that must break a rate: a lone one is often a slow transient
_ROUNDS, _ROUND_POINTS = 4, 10**5


@dataclass
class Survey:
    """Of the rounds that were run whole. Shorter runs would pass a transient off as the rate."""

    rounds: int = 0
    found: list[list[RateReading]] = field(default_factory=list)  # for each point, a reading of each rate
    admitted: bool = False
    broken: bool = False


def survey(ladder: Ladder, horizon: int, budget: Budget, started: float) -> Survey:
    done, rng, deadline = Survey(), np.random.default_rng(budget.seed), started + budget.seconds
    ladder.deadline, begun = deadline + budget.overtime, time.perf_counter()
    with suppress(OutOfTime):
        horizons = horizons_to(ladder.reach(horizon))
        while not done.broken and done.rounds < min(_ROUNDS, budget.points / _ROUND_POINTS):
            if done.rounds and begun + (time.perf_counter() - begun) * (1 + 1 / done.rounds) > deadline:
                break
            readings, admitted = _readings(ladder, _promising(ladder, rng, horizons), horizons)
            fresh = [point for point in readings if point]
            breaking = sum(worst(point) is Trend.BREAKS for point in fresh)
            broken = breaking > 0 and breaking >= min(_WITNESSES, len(fresh) / 2)
            done = Survey(done.rounds + 1, done.found + fresh, done.admitted or admitted, broken)
    return done


def worst(readings: list[RateReading]) -> Trend:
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
        trend = worst(readings) if readings and not ladder.is_wild(readings[0].point) else None
        places[trend] += 1
        ranks.append(
            places[trend] * {Trend.BREAKS: 1, Trend.KEEPS: 2, Trend.UNSETTLED: 2, None: _DRAWN * 2}[trend]
        )
    return points[:, np.argsort(ranks, kind="stable")[:_KEPT]]
