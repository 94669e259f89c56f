"""Figures 1 and 2 of the Chung paper."""

import numpy as np
lazy from matplotlib.figure import Figure

from chungcheck.audit.exhibit import Exhibit
from chungcheck.audit.simulation import THETAS, best_p, exponent, simulate, slope
from chungcheck.rates.ladder import horizons_to

_METHODS = {"SGD": 2, "RR": 3}  # with their τ
_POWERS = {"1": 1.0, "4/5": 4 / 5, "2/3": 2 / 3, "1/2": 1 / 2}


def figure_1() -> Exhibit:
    horizons, thetas, powers = np.array([2e5, 4e5]), np.linspace(0.5, 1, 6), np.linspace(0.1, 1, 10)
    # The axes are method, θ and p. The last p of each row is the best one.
    theta, tau = thetas[:, None], np.array([*_METHODS.values()])[:, None, None]
    p = np.concatenate(
        [np.broadcast_to(powers, (len(tau), len(thetas), len(powers))), best_p(theta, tau)], axis=2
    )
    measured, formula = (
        -slope(horizons, simulate("polynomial", horizons, theta, p, tau)[0]),
        exponent(theta, p, tau),
    )
    rows = [
        [
            method,
            f"{thetas[row]:.1f}",
            *(f"{value:.3f}" for value in (p[m, row, -1], formula[m, row, -1], measured[m, row, -1])),
            f"{p[m, row, measured[m, row].argmax()]:.3f}",
            *(f"{gap:+.3f}" for gap in np.sort(measured[m, row] - formula[m, row])[[0, -1]]),
        ]
        for m, method in enumerate(_METHODS)
        for row in range(len(thetas))
    ]

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        grid, fine = figure.subplots(2, 2, sharex=True, sharey=True, squeeze=False), np.linspace(0.5, 1, 50)
        for m, (method, its_tau) in enumerate(_METHODS.items()):
            for axes, (name, values) in zip(
                grid[m], {"formula": formula, "measured": measured}.items(), strict=True
            ):
                cells = axes.pcolormesh(powers, thetas, values[m, :, :-1], vmin=0, vmax=formula[m].max())
                axes.plot(best_p(fine, its_tau), fine, color="red")
                axes.set(title=f"{method}, {name}", xlabel="p", ylabel="θ")
                axes.label_outer()
            figure.colorbar(cells, ax=grid[m], label="exponent")

    caption = (
        "The exponent w in y[K] ~ K^-w for polynomial steps, from (46) and (48) and measured on recursion (17) with"
        " equality. The red line is p = ϱ. Our choices: ℓ1 = ℓ2 = ℓ3 = 1, y[0] = 1, steps (8/(k + 8))^p/2, and the"
        " slope from K = 200,000 to 400,000. Above ϱ the measured slope nears the formula only slowly, so the best p"
        " tried lies a little above ϱ. At p = 1 with θ > 1/2 the slope is that of a power of log(K)."
    )
    heads = (
        "method",
        "θ",
        "ϱ",
        "w at ϱ",
        "measured",
        "best p tried",
        "least measured - w",
        "most measured - w",
    )
    return Exhibit("fig-1", "Figure 1: the exponent over p and θ", caption, heads, rows, draw)


def figure_2() -> Exhibit:
    horizons, theta = horizons_to(1e6), np.array([*THETAS.values()])
    powers = np.array([*_POWERS.values()])
    polynomial = simulate("polynomial", horizons, theta[:, None], powers)[0]
    exponential = simulate("exponential", horizons, theta, 1)[0]
    slopes, best = -slope(horizons, polynomial), exponent(theta, best_p(theta))
    plain, without_log = (-slope(horizons, exponential / np.log(horizons[:, None]) ** w) for w in (0, best))
    rows = [
        [
            name,
            *(f"{value:.3f}" for value in slopes[row]),
            [*_POWERS][slopes[row].argmax()],
            *(f"{values[row]:.3f}" for values in (plain, without_log, best)),
        ]
        for row, name in enumerate(THETAS)
    ]

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("constrained")
        panels = figure.subplots(1, len(THETAS), squeeze=False)[0]
        for row, (axes, name) in enumerate(zip(panels, THETAS, strict=True)):
            axes.plot(np.log2(horizons), np.log2(polynomial[:, row]), label=[f"p = {p}" for p in _POWERS])
            axes.plot(np.log2(horizons), np.log2(exponential[:, row]), "k--", label="exponential")
            axes.set(title=f"θ = {name}", xlabel="log2 K")
        panels[0].set_ylabel("log2 y[K]")
        panels[0].legend()

    caption = (
        "How fast y[K] falls under (17) with equality, ℓ1 = ℓ2 = ℓ3 = 1 and τ = 2. The paper finds the best p to be"
        " 1, 4/5 and 2/3, and exponential steps to match it, which (36) says up to log(K)^ω. Our choices: y[0] = 1,"
        " steps (8/(k + 8))^p/2 and (1/K)^(k/K)/2, and the slope from K = 500,000 to 1,000,000."
    )
    heads = ("θ", *(f"p = {p}" for p in _POWERS), "best p", "exponential", "the same, over log(K)^ω", "ω")
    return Exhibit(
        "fig-2", "Figure 2: slopes of polynomial and exponential steps", caption, heads, rows, draw
    )
