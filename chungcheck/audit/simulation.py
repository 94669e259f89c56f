"""Recursion (17) with equality and ℓ2 = 1, from y[0] = 1: the simulation behind the Chung paper's figures."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from chungcheck import catalogue
from chungcheck.language.claim import Key
from chungcheck.language.reader import read
from chungcheck.rates.ladder import Ladder
from chungcheck.screen.kernel import Array

# The paper gives no α or γ. These keep every step at most 1, and are large enough for its theorems.
# `tuned` is the p of polynomial steps, and the ϱ that constant and cosine steps are tuned to.
STEPS = {
    "exponential": "(1/K)^(k/K)/2",
    "cosine": "(4*log(K)/K)^tuned*(1 + cos(k*π/K))/2",
    "constant": "(4*log(K)/K)^tuned",
    "polynomial": "(8/(k + 8))^tuned/2",
}
THETAS = {"1/2": 1 / 2, "2/3": 2 / 3, "1": 1.0}

_CLAIM = """
claim worst-case
real θ, τ, tuned, noise
integer K >= 2
let ℓ1 = noise
let ℓ2 = 1
let ℓ3 = noise
let δ = 1
use "shared/constants-17.inc"
let step[k] = {step}
sequence y
assume y[0] = 1
assume y[k+1] = next(y[k], step[k])  for k in 0..K-1
show y[K] = O(1)
show sum(step[k] for k in 0..K-1) = O(1)
"""


@cache
def _ladder(rule: str) -> Ladder:
    return Ladder(read(_CLAIM.format(step=STEPS[rule]), folder=catalogue.FOLDER)[0])


def simulate(
    rule: str, horizons: Array, theta: ArrayLike, tuned: ArrayLike, tau: ArrayLike = 2, noise: ArrayLike = 1
) -> Array:
    """y[K] and the sum of the steps. Each has an axis for the horizons, then the axes of the arguments."""
    arrays = np.broadcast_arrays(theta, tuned, tau, noise)
    values: dict[Key, Array] = {
        (name, None): a.ravel() for name, a in zip(("θ", "tuned", "τ", "noise"), arrays, strict=True)
    }
    ladder = _ladder(rule)
    return ladder.run(ladder.given(values), horizons).quantities.reshape(2, -1, *arrays[0].shape)


def slope(horizons: Array, series: Array) -> Array:
    """On logarithmic axes, between the last two horizons."""
    rise: Array = np.log(series[-1] / series[-2]) / np.log(horizons[-1] / horizons[-2])
    return rise


def best_p(theta: ArrayLike, tau: ArrayLike = 2) -> Array:
    """ϱ of section 3.2."""
    twice = 2 * np.asarray(theta, dtype=float)
    return np.asarray(twice / ((twice - 1) * np.asarray(tau) + 1))


def exponent(theta: ArrayLike, p: ArrayLike, tau: ArrayLike = 2) -> Array:
    """That of (46) for τ = 2, and of (48) for τ = 3."""
    twice, p = 2 * np.asarray(theta, dtype=float), np.asarray(p, dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.fmin(p * (np.asarray(tau) - 1) / twice, (1 - p) / (twice - 1)))
