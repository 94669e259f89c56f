"""Lemmas with faults planted in them, each as a claim and as the function that a peer's user would write.

A function returns the largest ratio of the two sides, or 0 where the point is not admitted. It meets the
hypotheses by construction, from free `slack` and `share` arguments, and hoists what no step changes. The same
source runs under numba and, with mpmath's exp and log, under Hypothesis.
"""

from collections.abc import Callable
from dataclasses import dataclass

SIZE, SLACK, SHARE = (1e-4, 1e4), (1e-6, 1e3), (1e-6, 1.0)


@dataclass(frozen=True)
class Case:
    text: str
    make: Callable  # exp, log -> the ratio, as a function of (arguments, K)
    ranges: list[tuple[float, float]]
    longest: int = 100_000


def chung(cut=1.0, shift=0, gap=1.0, power=1.0, fade=0.0):
    text = (
        f"""claim chung
real c, d, q, gamma > 0
integer K >= 1
assume c > q
assume gamma >= {gap}*c
let r(x) = d/(c - q) * x^(-q)
sequence a > 0
assume a[k+1] <= (1 - c/(k + gamma))*a[k] + d/(k + gamma)^(1 + q)  for k in 0..K-1
show a[k] <= {cut}*r(k + {shift} + gamma){f"*(1 + {fade}*(1 - k/5000)/(1 + k/5000))" if fade else ""}
    + gamma^c * max(a[0] - r(gamma), 0) * (k + gamma)^(-{power}*c)  for k in 1..K
""".replace("*1.0", "")
        .replace("1.0*", "")
        .replace(" + 0 ", " ")
    )

    def make(exp, log):
        def ratio(arguments, K):
            q, d, a, c_slack, gamma_slack = arguments
            c = q * (1 + c_slack)
            gamma = gap * c * (1 + gamma_slack)
            scale, start = d / (c - q), log(gamma)
            excess, worst, before = max(a - scale * exp(-q * start), 0), 0.0, exp(-q * start)
            for k in range(1, K + 1):
                x = k - 1 + gamma
                a = (1 - c / x) * a + d * before / x
                if not a > 0:
                    break
                now = log(k + gamma)
                before = exp(-q * now)
                first = cut * scale * (exp(-q * log(k + shift + gamma)) if shift else before)
                first *= 1 + fade * (1 - k / 5000) / (1 + k / 5000) if fade else 1
                bound = first + excess * exp(c * (start - power * now))
                if bound > 1e-280:
                    worst = max(worst, a / bound)
            return worst

        return ratio

    return Case(text, make, [SIZE, SIZE, SIZE, SLACK, SLACK])


def constant_step(cut=1.0, speed=1.0, loose=1.0, first_cap=True):
    caps = "min((θ*(2*θ - 1)^(2*θ - 1)*ℓ2*δ^(2*θ - 1)/ℓ1)^(2*θ/(τ - 1)), ξ^(-ϱ))" if first_cap else "ξ^(-ϱ)"
    text = f"""claim constant-step
real ℓ1, ℓ2, ℓ3, δ > 0
real θ in [1/2, 1]
real τ > 1
let ϱ = 2*θ/((2*θ - 1)*τ + 1)
let ζ = max((2*θ - 1)*δ, (ℓ3/ℓ2)^(1/(2*θ)))
let ξ = θ*ℓ2*ζ^(2*θ - 1)
real α in (0, {loose}*{caps}]
integer K >= 1
sequence y >= 0
assume y[k+1] <= (1 + ℓ1*α^τ)*y[k] - ℓ2*α*y[k]^(2*θ) + ℓ3*α^τ  for k in 0..K-1
show y[K] <= {cut}*2*ζ*α^((τ - 1)/(2*θ)) + y[0]*exp(-{speed}*ξ*α^(1/ϱ)*K)
"""

    def make(exp, log):
        def ratio(arguments, K):
            l1, l2, l3, delta, start, tau_slack, theta_share, share = arguments
            theta, tau = (1 + theta_share) / 2, 1 + tau_slack
            s = 2 * theta - 1
            rho, zeta = 2 * theta / (s * tau + 1), max(s * delta, (l3 / l2) ** (1 / (2 * theta)))
            xi = theta * l2 * zeta**s
            cap = xi**-rho
            if first_cap:
                cap = min(cap, (theta * (s * delta) ** s * l2 / l1) ** (2 * theta / (tau - 1)))
            alpha, y = loose * cap * share, start
            grow, pull, noise = 1 + l1 * alpha**tau, l2 * alpha, l3 * alpha**tau
            for _ in range(K):
                y = grow * y - pull * y ** (2 * theta) + noise
                if not y >= 0:
                    return 0.0
            bound = cut * 2 * zeta * alpha ** ((tau - 1) / (2 * theta))
            bound += start * exp(-speed * xi * alpha ** (1 / rho) * K)
            return y / bound if bound > 1e-280 else 0.0

        return ratio

    return Case(text, make, [SIZE, SIZE, SIZE, SIZE, SIZE, (1e-2, 10.0), SHARE, SHARE])


def exponential_step(cut=1.0, speed=1.0, shift=0):
    text = f"""claim exponential-step
real c, d, ν, q, p > 0
integer K >= 1
real α in (0, c^(-1/ν)]
real β in (0, K)
let step[k] = α*(β/K)^(p*k/K)
sequence y >= 0
assume y[k+1] <= (1 - c*step[k]^ν)*y[k] + d*step[k]^(ν + q)  for k in 0..K-1
show y[K] <= {cut}*2*d/c*max((2*p*q*log(K/β)/(c*(K + {shift})))^(q/ν), α^q*(β/K)^(p*q))
    + y[0]*exp(-{speed}*c*α^ν*(1 - (β/K)^(p*ν))*K/(p*ν*log(K/β)))
"""

    def make(exp, log):
        def ratio(arguments, K):
            c, d, start, nu, q, p, share, beta_share = arguments
            alpha, span = c ** (-1 / nu) * share, -log(beta_share * 0.999)
            pull, noise, y = c * alpha**nu, d * alpha ** (nu + q), start
            pull_rate, noise_rate = exp(-p * nu * span / K), exp(-p * (nu + q) * span / K)
            for _ in range(K):
                y = (1 - pull) * y + noise
                pull, noise = pull * pull_rate, noise * noise_rate
            floor = max((2 * p * q * span / (c * (K + shift))) ** (q / nu), alpha**q * exp(-p * q * span))
            decay = speed * c * alpha**nu * (1 - exp(-p * nu * span)) * K / (p * nu * span)
            bound = cut * 2 * d / c * floor + start * exp(-decay)
            return y / bound if bound > 1e-280 else 0.0

        return ratio

    return Case(text, make, [SIZE, SIZE, SIZE, (1e-2, 1e2), (1e-2, 1e2), (1e-2, 1e2), SHARE, SHARE])


def polynomial_step(cut=1.0):
    text = f"""claim polynomial-step
real ℓ1, ℓ2, ℓ3, δ, α, γ > 0
real θ in [1/2, 1]
real τ > 1
let ϱ = 2*θ/((2*θ - 1)*τ + 1)
let u = (τ - 1)/((2*θ - 1)*τ + 1)
let ζ = max((2*θ - 1)*δ, (ℓ3/ℓ2)^(1/(2*θ)))
let ξ = θ*ℓ2*ζ^(2*θ - 1)
assume α/γ^ϱ <= min((θ*(2*θ - 1)^(2*θ - 1)*ℓ2*δ^(2*θ - 1)/ℓ1)^(2*θ/(τ - 1)), ξ^(-ϱ))
assume α >= (2*u/ξ)^ϱ
integer K >= 1
sequence y >= 0
let s[k] = α/(k + γ)^ϱ
assume y[k+1] <= (1 + ℓ1*s[k]^τ)*y[k] - ℓ2*s[k]*y[k]^(2*θ) + ℓ3*s[k]^τ  for k in 0..K-1
show y[k] <= {cut}*4*ζ*α^((τ - 1)/(2*θ))*(k + γ)^(-u) + y[0]*((k + γ)/γ)^(-ξ*α^(1/ϱ))  for k in 1..K
"""

    def make(exp, log):
        def ratio(arguments, K):
            l1, l2, l3, delta, start, tau_slack, theta_share, alpha_slack, gamma_slack = arguments
            theta, tau = (1 + theta_share) / 2, 1 + tau_slack
            s = 2 * theta - 1
            rho, u = 2 * theta / (s * tau + 1), (tau - 1) / (s * tau + 1)
            zeta = max(s * delta, (l3 / l2) ** (1 / (2 * theta)))
            xi = theta * l2 * zeta**s
            cap = min(xi**-rho, (theta * (s * delta) ** s * l2 / l1) ** (2 * theta / (tau - 1)))
            if not cap > 0:
                return 0.0
            alpha = (2 * u / xi) ** rho * (1 + alpha_slack)
            gamma = (alpha / cap) ** (1 / rho) * (1 + gamma_slack)
            scale, rate = cut * 4 * zeta * alpha ** ((tau - 1) / (2 * theta)), xi * alpha ** (1 / rho)
            y, worst, level, first = start, 0.0, log(alpha), log(gamma)
            now = first
            for k in range(1, K + 1):
                size = level - rho * now
                y = y + exp(tau * size) * (l1 * y + l3) - l2 * exp(size) * y ** (2 * theta)
                if not y >= 0:
                    break
                now = log(k + gamma)
                bound = scale * exp(-u * now) + start * exp(rate * (first - now))
                if bound > 1e-280:
                    worst = max(worst, y / bound)
            return worst

        return ratio

    return Case(text, make, [SIZE, SIZE, SIZE, SIZE, SIZE, (1e-2, 10.0), SHARE, SLACK, SLACK])


# The sharp constants are 1 for the first two lemmas, and at least 0.99 and 0.8243 for the other two.
CASES = {
    "chung/true": chung(),
    "chung/cut 1%": chung(cut=0.99),
    "chung/cut 0.1%": chung(cut=0.999),
    "chung/index": chung(shift=1),
    "chung/weakened": chung(gap=0.999),
    "chung/exponent": chung(power=1.01),
    "chung/large K": chung(fade=0.01),
    "constant/cut 10%": constant_step(cut=0.9),
    "constant/cut 0.1%": constant_step(cut=0.999),
    "constant/dropped": constant_step(first_cap=False),
    "constant/weakened": constant_step(loose=1.01),
    "exponential/cut 1%": exponential_step(cut=0.98),
    "exponential/index": exponential_step(shift=1),
    "exponential/exponent": exponential_step(speed=1.01),
    "polynomial/cut 10%": polynomial_step(cut=0.7418),
    "polynomial/cut 1%": polynomial_step(cut=0.816),
}
