"""Section 3.6 of the Chung paper: what each step-size rule loses when θ or the noise is not what it was tuned to."""

import numpy as np

from chungcheck.audit.exhibit import Exhibit
from chungcheck.audit.simulation import STEPS, THETAS, best_p, exponent, simulate, slope

_HORIZONS = np.array([2.5e5, 5e5])
_THETA = np.array([*THETAS.values()])
_SMALLEST = 1e-290
_CHOICES = (
    " Our choices: recursion (17) with equality, ℓ1 = ℓ2 = ℓ3 = 1, τ = 2, y[0] = 1, the slope from K = 250,000 to"
    " 500,000, and the steps "
    + "; ".join(f"{rule} {step}" for rule, step in STEPS.items()).replace("tuned", "ϱ")
    + "."
)


def landscape_adaptivity() -> Exhibit:
    best = exponent(_THETA, best_p(_THETA))
    rows = [["ω of (36)", "", *(f"{w:.3f}" for w in best), ""]]
    for rule, step in STEPS.items():
        guesses = THETAS if "tuned" in step else {"nothing": 1.0}
        tuned = best_p([*guesses.values()])[:, None]
        measured = -slope(_HORIZONS, simulate(rule, _HORIZONS, _THETA, tuned)[0])
        for guess, row in zip(guesses, measured, strict=True):
            tuning = f"θ = {guess}" if guess in THETAS else guess
            rows.append([rule, tuning, *(f"{w:.3f}" for w in row), f"{(row / best).min():.0%}"])
    caption = (
        "The exponent w in y[K] ~ K^-w when the steps are tuned to one θ and the recursion has another. A factor"
        " log(K) costs about 8% of w at these horizons, and a transient can lift w above ω." + _CHOICES
    )
    heads = ("steps", "tuned to", *(f"θ = {name}" for name in THETAS), "worst share of the best")
    return Exhibit("table-3.6.1", "Section 3.6.1: landscape adaptivity", caption, heads, rows)


def noise_adaptivity() -> Exhibit:
    rows = []
    for rule in STEPS:
        gaps, sums = simulate(rule, _HORIZONS, _THETA, best_p(_THETA), noise=np.array([[1], [0]]))
        measured, growth = -slope(_HORIZONS, np.maximum(gaps, _SMALLEST)), slope(_HORIZONS, sums[:, 0])
        for column, (name, theta) in enumerate(THETAS.items()):
            quiet = f"{measured[1, column]:.3f}" if gaps[-1, 1, column] > _SMALLEST else f"y[K] < {_SMALLEST}"
            best = f"{1 / (2 * theta - 1):.3f}" if theta > 1 / 2 else "geometric"
            rows.append([name, rule, f"{measured[0, column]:.3f}", f"{growth[column]:.3f}", quiet, best])
    caption = (
        "Each rule is tuned to θ for the noisy case, and then run without noise (ℓ1 = ℓ3 = 0). The entries are the"
        " exponents w in y[K] ~ K^-w, and the power of K in the sum of the steps." + _CHOICES
    )
    heads = ("θ", "steps", "with noise", "sum of the steps", "without noise", "best without noise")
    rows.sort(key=lambda row: THETAS[row[0]])
    return Exhibit("table-3.6.2", "Section 3.6.2: noise adaptivity", caption, heads, rows)
