"""Reading K^power * log(K)^log_power off a series, and how far to trust the reading.

The series are exact up to rounding, so what limits a fit is not noise but the transient. Each estimate is
therefore made at every horizon, and its resolution is how far it still seems to be going to move.
"""

import math

import numpy as np

from chungcheck.result import Estimate, Growth
from chungcheck.screen.kernel import Array

FEWEST = 6  # horizons: three for a fit, and three more to see it settle
# An estimate that nears its limit like 1/log(K), as most with a logarithm do, has twice the geometric tail.
_TAIL = 2.5
_TURNING = 0.01
_ROUNDING = 1e-7  # of a slope, after a million steps
_RAGGED, _RAGGED_HORIZONS = 1e-3, 12
_EVEN = 0.02  # moves that grow this evenly are no rounding error, however small


def slopes(horizons: Array, logs: Array) -> Array:
    return np.diff(logs[-FEWEST:]) / np.diff(np.log(horizons[-FEWEST:]))


def growth(horizons: Array, logs: Array) -> Growth:
    """From the logarithms of the last values of a series."""
    t = np.log(horizons[-FEWEST:])
    slope, log_slope = slopes(horizons, logs), slopes(horizons, np.log(np.log(horizons)))
    log_power = np.diff(slope) / np.diff(log_slope)
    last, doublings = float(t[-1]), float(t[-1] / (t[-1] - t[-2]))
    return Growth(
        power=_steadiest(slope[1:] - log_power * log_slope[1:], _ROUNDING * last, doublings),
        log_power=_steadiest(log_power, _ROUNDING * last**2, doublings),
        power_alone=_steadiest(slope, _ROUNDING, doublings),
        log_power_alone=_steadiest(slope / log_slope, _ROUNDING * last, doublings),
    )


def gathers_pace(estimates: Array) -> bool:
    """Whether it moves further at each doubling, in one direction."""
    moves, earlier, later = _moves(estimates)
    return (
        min(earlier, later) > 0
        and later >= 1
        and (abs(moves[-1]) > _ROUNDING or abs(later - earlier) < _EVEN)
    )


def ragged_slope(horizons: Array, logs: Array) -> Estimate | None:
    """For a series that jumps about, as with `floor` or `sin`: a least-squares slope and its standard error."""
    t, logs = np.log(horizons[-_RAGGED_HORIZONS:]), logs[-_RAGGED_HORIZONS:]
    bends = np.diff(logs, 2)
    if np.count_nonzero(bends[1:] * bends[:-1] < -(_RAGGED**2)) < 3:
        return None
    (slope, _), covariance = np.polyfit(t, logs, 1, cov=True)
    return Estimate(float(slope), math.sqrt(covariance[0, 0]))


def _moves(estimates: Array) -> tuple[Array, float, float]:
    """The last three, and the quotient of each by the one before."""
    moves = np.diff(estimates[-4:])
    with np.errstate(divide="ignore", invalid="ignore"):
        earlier, later = (moves[1:] / moves[:-1]).tolist()
    return moves, earlier, later


def _limit(estimates: Array, rounding: float) -> Estimate:
    value, (moves, earlier, later) = float(estimates[-1]), _moves(estimates)
    if np.abs(moves[1:]).max() <= rounding:
        return Estimate(value, rounding)
    # Moves that shrink ever faster are not coming to rest: the estimate is about to turn round.
    if not (0 < earlier < 1 and 0 < later < 1 and later > earlier - _TURNING):
        return Estimate(value, math.inf)
    slowest = max(earlier, later)
    return Estimate(value, rounding + _TAIL * abs(float(moves[-1])) * slowest / (1 - slowest))


def _steadiest(estimates: Array, rounding: float, doublings: float) -> Estimate:
    """An estimate may wander too slowly to show a tail. Then its pace is carried on to the horizon's square."""
    limit, paced = _limit(estimates, rounding), float(np.abs(_moves(estimates)[0]).max()) * doublings
    return Estimate(limit.value, min(limit.resolution, rounding + paced))
