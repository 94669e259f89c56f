"""What people do without chungcheck: a Hypothesis + mpmath test, or a numba kernel under a global optimizer."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import mpmath
import numba
import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import seed as seeded
from hypothesis import strategies as st
from scipy.optimize import differential_evolution


@dataclass
class Run:
    cap: float
    started: float
    points: int = 0
    found: bool = False
    seconds: float = 0

    def over(self):
        self.seconds = time.process_time() - self.started
        return self.found or self.seconds > self.cap


class Stop(BaseException):
    """Hypothesis lets it through, so that no time goes to shrinking."""


def is_violated(case, arguments, horizon):
    with mpmath.workdps(50):
        return case.make(mpmath.exp, mpmath.log)(
            [mpmath.mpf(x) for x in arguments], horizon
        ) > 1 + mpmath.mpf(1e-30)


def with_hypothesis(case, seed, cap, horizon=None):
    run = Run(cap, time.process_time())
    # Short runs are quick and long ones may be needed, so a user draws both.
    horizons = st.just(horizon) if horizon else st.integers(1, 20) | st.integers(1, 10_000)

    @seeded(seed)
    @settings(
        max_examples=10**9,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=[*HealthCheck],
    )
    @given(st.tuples(*(st.floats(low, high) for low, high in case.ranges)), horizons)
    def test(arguments, K):
        run.points += 1
        run.found = is_violated(case, arguments, K)
        if run.over():
            raise Stop

    with suppress(Stop):
        test()
    return run


@cache
def _kernel(make, count):
    kernel = numba.njit(make(math.exp, math.log), error_model="numpy")
    kernel(np.full(count, 0.5), 1)
    return kernel


def with_numba(case, seed, cap, horizon=None):
    """Log-scaled, with restarts. A suspect is confirmed in mpmath."""
    kernel = _kernel(case.make, len(case.ranges))
    bounds = np.log([*case.ranges, (1, case.longest)])
    run, rng = Run(cap, time.process_time()), np.random.default_rng(seed)

    def objective(x):
        arguments, K = np.exp(x[:-1]), horizon or round(math.exp(x[-1]))
        ratio = kernel(arguments, K)
        run.points += 1
        if 1 + 1e-9 < ratio < math.inf:
            run.found = is_violated(case, arguments, K)
        if run.over():
            raise Stop
        return -ratio if ratio <= 1 + 1e-9 else 0

    with suppress(Stop):
        while True:
            differential_evolution(objective, bounds, rng=rng, polish=False)
    return run
