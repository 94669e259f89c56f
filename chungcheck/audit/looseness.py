"""How loose the staleness, the rate and the constant of the SAG, SAGA and IAG theorem are."""

import math
from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from mpmath import mp

from chungcheck import catalogue
from chungcheck.audit.exhibit import Exhibit
from chungcheck.certify import Status, certify
from chungcheck.language.claim import Claim
from chungcheck.language.points import read_point
from chungcheck.language.reader import read
from chungcheck.numerics.measure import Measure, Reading
from chungcheck.numerics.run import Point
from chungcheck.optimizers.chains import Chain
from chungcheck.optimizers.staleness import miss_bound, miss_probability

_DELTA = Fraction(1, 20)
_BITS = 256
_RUN = """
claim run
problem quadratic_sum(components = 2)
{staleness}
use "shared/slides-rates.inc"
run {run}
show {show}
"""
_ANY_STALENESS = "integer τ >= N\ninteger K > τ"
_SLIDES_STALENESS = 'use "shared/slides-tau.inc"'


def _claim(staleness: str, run: str, show: str) -> Claim:
    return read(_RUN.format(staleness=staleness, run=run, show=show), "<looseness>", catalogue.FOLDER)[0]


def _point(claim: Claim, kappa: int, start: int = 1, **rest: int | Fraction) -> Point:
    """Curvatures κ and 2 - κ, so that L = κ and μ = 1."""
    return read_point(claim, {"h1": kappa, "h2": 2 - kappa, "v1": 1, "x0": start, **rest})


def _readings(claim: Claim, point: Point) -> list[Reading]:
    measure = Measure(claim, point, _BITS)
    return list(measure.readings(measure.links[0]))


def _slides_staleness(count: int, steps: int) -> int:
    return math.ceil(8 * count / 3 * math.log(count * steps / _DELTA))


def _least(probability: Callable[[int], float], most: int) -> int:
    return bisect_left(range(most), True, 1, key=lambda staleness: probability(staleness) <= _DELTA)


def staleness() -> Exhibit:
    samplers = [
        ("IID", Chain.uniform(n, 1.0), steps) for n, steps in ((2, 100), (2, 5000), (3, 100), (3, 1000))
    ]
    for switch in (0.3, 0.1, 0.03):
        chain = Chain([0.5, 0.5], [[1 - switch, switch], [switch, 1 - switch]])
        samplers.append((f"Markov, switch {switch}", chain, 5000))
    rows = []
    for name, chain, steps in samplers:
        count, exact = len(chain.start), partial(miss_probability, chain, steps)
        slides, union = _slides_staleness(count, steps), _least(partial(miss_bound, chain, steps), steps + 1)
        rows.append(
            [name, *map(str, (count, steps, slides, union, _least(exact, union))), f"{exact(slides):.2g}"]
        )
    return Exhibit(
        "sag-staleness",
        "SAG and SAGA: how much staleness is needed",
        f"The least τ that keeps the probability of a stale gradient at δ = {float(_DELTA)} or below. The slides give"
        " their τ for IID draws only; the Markov rows show that it does not carry over. The union bound is derived"
        " here. The exact values come from the chain on the indices' ages, in doubles, from a uniform start.",
        ["draws", "N", "K", "slides' τ", "union bound's τ", "least τ", "probability at the slides' τ"],
        rows,
    )


def rate() -> Exhibit:
    rows = []
    for method in ("iag", "sag", "saga"):
        run = f"{method}(step = α, steps = K)"
        if method == "iag":
            claim = _claim(_ANY_STALENESS, run, "r[K] <= ρ^K*r0")
        else:
            claim = _claim(_SLIDES_STALENESS, run, "y[K] <= δ*ρ^K*r0")
        for kappa in (1, 100, 1000):
            tau, steps = 2, 128 * kappa
            while method != "iag" and tau < _slides_staleness(2, steps):  # τ grows with K, and K with τ
                tau = _slides_staleness(2, steps)
                steps = 64 * tau * kappa
            point = _point(claim, kappa, K=steps, **({"τ": tau} if method == "iag" else {"δ": _DELTA}))
            exponent = float(-steps / (tau * kappa) / mp.log(_readings(claim, point)[0].small * 2))
            certified = "yes" if certify(claim, point).status is Status.HOLDS else "no"
            figures = (f"{exponent:.2f}", f"{64 / exponent:.1f}", f"{16 / exponent:.1f}")
            rows.append([method.upper(), str(kappa), str(tau), f"{steps:,}", *figures, certified])
    return Exhibit(
        "sag-rate",
        "SAG, SAGA and IAG: how loose the rate is",
        "Two quadratics with curvatures κ and 2 - κ, the slides' step, a filled table, and K = 64τκ, where the bound"
        " has fallen by a factor e. The gap falls like exp(-K/(cτκ)); the slides state c = 64, and c = 16 is derived"
        " here. IAG is cyclic. For SAG and SAGA the gap is the exact mean under IID draws with the slides' τ, and an"
        f" instance is certified where that mean is at most δ = {float(_DELTA)} times the bound (Markov's inequality).",
        ["method", "κ", "τ", "K", "c", "slides' c / c", "derived c / c", "instance certified"],
        rows,
    )


def constant() -> Exhibit:
    tau, rows = 16, []
    order = "order = if k mod τ = τ - 1 then 2 else 1, staleness = τ"
    tables = (("filled", "r0", "1"), ("frozen", "r0", "64/63"), ("zero", "G0^2/L", "(1 - 1/N)^2/15"))
    for table, scale, derived in tables:
        run = f"sag(step = α, steps = K, {order}, table = {table})"
        claim = _claim(_ANY_STALENESS, run, f"r[k] <= {derived}*{scale}*ρ^k for k in τ+1..K")
        for kappa in (1, 100):
            point = _point(claim, kappa, start=table != "zero", τ=tau, K=16 * tau)
            tightest = max(_readings(claim, point), key=lambda reading: reading.margin)
            rows.append(
                [table, f"{derived}*{scale}", str(kappa), str(tightest.indices["k"]), f"{tightest.ratio:.4g}"]
            )
    return Exhibit(
        "sag-constant",
        "SAG: how loose the constant is",
        f"The slides state O(ρ^K) and no constant. These are derived here, for each start of the table. τ = {tau},"
        " the second index is drawn once in τ steps, and the ratio is the largest for K from τ + 1 to 16τ. The zero"
        " table starts at the minimiser, where r0 = 0; G0 is the largest norm of a component's gradient there.",
        ["table", "constant", "κ", "at K", "gap / bound"],
        rows,
    )
