"""Whether one series keeps to its rate."""

import math

import numpy as np

from chungcheck.language.claim import Key, Statement
from chungcheck.rates.fit import FEWEST, gathers_pace, growth, ragged_slope, slopes
from chungcheck.result import Growth, RateReading, Trend
from chungcheck.screen.kernel import Array

# The least excess that is held against a claim.
POWER, LOG_POWER = 0.01, 0.1
_STEEP = 8  # a slope that belongs to an exponential rather than to a power
_FADING = 0.5  # a smaller excess logarithm passes if it is within its own resolution
_RAGGED_POWER = 0.1  # a straight line cannot tell a smaller power from a transient
_CLEAR = 0.1
_TINY, _HUGE = 1e-290, 1e290


def read_rate(
    statement: Statement,
    point: dict[Key, float],
    horizons: Array,
    quantity: Array,
    rate: Array,
    clearance: float = math.inf,
) -> RateReading | None:
    """None if too few horizons have values. `clearance` is how far the point is from an open end of a range."""
    quantity, two_sided = np.abs(quantity), statement.condition.op == "="
    defined = ~np.isnan(quantity) & (rate > _TINY) & (rate < _HUGE)
    if np.count_nonzero(defined) < FEWEST:
        return None
    horizons, quantity, rate = horizons[defined], quantity[defined], rate[defined]
    vanished = bool(quantity[-1] <= _TINY and rate[-1] > math.sqrt(_TINY))
    exploded = bool(quantity[-1] >= _HUGE and rate[-1] < math.sqrt(_HUGE))
    usable = (quantity > _TINY) & (quantity < _HUGE)
    if np.count_nonzero(usable) >= FEWEST:
        horizons, quantity, rate = horizons[usable], quantity[usable], rate[usable]
        logs = np.log(quantity), np.log(rate), np.log(quantity) - np.log(rate)
        fits = [growth(horizons, series) for series in logs]
        own, ratio = slopes(horizons, logs[0]), slopes(horizons, logs[2])
        signs = (1, -1)[: 1 + two_sided]
        if ragged := ragged_slope(horizons, logs[2]):
            trends = [_ragged_trend(sign * ragged.value, ragged.resolution) for sign in signs]
        else:
            trends = [_trend(own, ratio, fits[2], sign, clearance) for sign in signs]
    else:
        trends, fits = [Trend.UNSETTLED], []
    if vanished or exploded:
        trends = [Trend.BREAKS if exploded or two_sided else Trend.KEEPS]
    return RateReading(
        statement, point, horizons.tolist(), quantity.tolist(), rate.tolist(), max(trends), *fits
    )


def _ragged_trend(slope: float, error: float) -> Trend:
    if slope - 4 * error > _RAGGED_POWER:
        return Trend.BREAKS
    return Trend.KEEPS if slope - 2 * error <= POWER else Trend.UNSETTLED


def _trend(own: Array, ratio: Array, excess: Growth, sign: int, clearance: float) -> Trend:
    """From the slopes of the quantity and of the ratio. With sign -1, of the ratio's inverse."""
    ratio = sign * ratio[-3:]
    if ratio[-1] > _STEEP and (ratio[1:] > 1.3 * np.abs(ratio[:-1])).all():
        return Trend.BREAKS
    # Before a recursion has forgotten its start it is nearly flat, which looks like a settled power 0.
    starting = gathers_pace(own) and abs(own[-1]) < _STEEP
    # The joint fit magnifies a transient most, so it has to be the clearest.
    tests = [(excess.power, POWER, 100), (excess.power_alone, POWER, 2)]
    # With c just above q, Chung's ratio levels off like 1 - K^(q - c), which no run can tell from log(K).
    if clearance >= _CLEAR:
        tests.append((excess.log_power_alone, LOG_POWER, 2))
    if not starting and any(
        sign * fit.value - margin * fit.resolution > least for fit, least, margin in tests
    ):
        return Trend.BREAKS
    logarithm = sign * excess.log_power_alone.value
    fading = not starting and logarithm < min(excess.log_power_alone.resolution, _FADING)
    return Trend.KEEPS if logarithm <= LOG_POWER or fading else Trend.UNSETTLED
