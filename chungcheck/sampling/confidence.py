"""Lower confidence limits. Each exceeds the true value with probability at most `level`."""

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def hoeffding(capped_mean: float, cap: float, count: int, level: float) -> float:
    """For the mean of values >= 0, from the mean of min(value, cap). The cap must not depend on these values."""
    return capped_mean - cap * math.sqrt(-math.log(level) / (2 * count))


def best_cap(pilot: Array, count: int, level: float) -> tuple[float, float]:
    """The cap that should give `count` further values the highest limit, and that limit."""
    # A higher cap gains the share of the values above it, and costs the width.
    width = -hoeffding(0, 1, count, level)
    cap = float(np.quantile(pilot, max(1 - width, 0), method="lower"))
    return cap, hoeffding(float(np.minimum(pilot, cap).mean()), cap, count, level)


def clopper_pearson(hits: int, count: int, level: float) -> float:
    """The probability under which `hits` or more, out of `count`, have the chance `level`."""
    if not hits:
        return 0.0
    more = np.arange(hits, count + 1)
    log_factorials = np.concatenate([[0], np.log(np.arange(1, count + 1)).cumsum()])
    ways = log_factorials[count] - log_factorials[more] - log_factorials[count - more]
    low, high = 0.0, hits / count
    for _ in range(40):
        p = (low + high) / 2
        chance = np.logaddexp.reduce(ways + more * math.log(p) + (count - more) * math.log1p(-p))
        low, high = (p, high) if chance < math.log(level) else (low, p)
    return low
