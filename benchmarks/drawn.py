"""The mutants of drawn.claim, each with the function that a peer's user would write. See lemmas.py for the form.

A first element that the bound does not read sits at its cap, which is the worst case of an increasing recursion.
"""

from pathlib import Path

from lemmas import SHARE, SIZE, SLACK, Case

BLOCKS = Path(__file__).with_suffix(".claim").read_text(encoding="utf-8").strip().split("\n\n")[1:]
TEXTS = {block.split()[1]: block + "\n" for block in BLOCKS}

# No logarithm reaches 0, so for a variable that is only `>= 0`, the decade below SIZE stands for it.
ZERO = SIZE[0]
SIZE_OR_ZERO = (ZERO / 10, SIZE[1])
OPEN = 1 - 1e-6  # keeps a share off an end that the claim excludes


def inexact_newton(name, cut=1.0, loose=1.0, power=1.0, fade=False):
    def make(exp, log):
        def ratio(arguments, K):
            C, eta_share, eps_share, start_share = arguments
            eta = OPEN * eta_share
            eps, e = eps_share * (1 - eta) ** 2 / (4 * C), start_share * (1 - eta) / (2 * C)
            rate, floor = ((1 + eta) / 2) ** power, 2 * eps / (1 - eta)
            transient, worst = cut * e, 0.0
            for k in range(1, K + 1):
                e = loose * ((C * e + eta) * e + eps)
                if transient > 1e-280:  # subnormal numbers are slow
                    transient *= rate
                bound = transient + floor
                if fade:
                    bound += bound * (2000 - k) / (100 * (k + 2000))
                worst = max(worst, e / bound)
                if e > 1e100:
                    break
            return worst

        return ratio

    return Case(TEXTS[name], make, [SIZE, SHARE, SHARE, SHARE])


def secant(name, cut=1.0, shift=0, first_cap=True):
    def make(exp, log):
        def ratio(arguments, K):
            # In logarithms of C*e, since both sides underflow within twenty steps.
            level, phi, offset = log(OPEN * arguments[0]), (1 + exp(log(5) / 2)) / 2, log(cut)
            before = level if first_cap else log(arguments[1] * arguments[2])
            now, order, worst = level, phi**shift, -600.0
            for _ in range(K):
                before, now, order = now, now + before, order * phi
                worst = max(worst, now - order * level - offset)
                if order > 1e30:  # from here on, a step only multiplies the gap by phi
                    break
            return exp(min(worst, 600.0))

        return ratio

    # With both caps, C cancels.
    return Case(TEXTS[name], make, [SHARE] if first_cap else [SHARE, SIZE, SIZE])


def damped_newton(name, cut):
    def make(exp, log):
        def ratio(arguments, K):
            lam, share = arguments
            step = share * lam / (1 + lam)
            rest = 1 - step
            # The quotient undoes the rounding of `rest`, as log1p would.
            loss = -log(rest) * step / (1 - rest) - step
            return (step * lam / 2 + loss) / (cut * step * lam)

        return ratio

    return Case(TEXTS[name], make, [SIZE, SHARE], longest=1)


def implicit_quadratic(name, cut):
    def make(exp, log):
        def ratio(arguments, K):
            gamma, start = arguments
            if K < 2:
                return 0.0
            a, scale = start, 4 / gamma
            for _ in range(K):
                a = 2 * a / (1 + (1 + scale * a) ** 0.5)  # the root, in the form that does not cancel
            return a / (cut * max(start * exp(-log(2) * (K - 1) / 2), 4 * gamma / (K - 1)))

        return ratio

    return Case(TEXTS[name], make, [SIZE, SIZE])


def momentum_variance(name, cut=1.0, capped=True):
    def make(exp, log):
        def ratio(arguments, K):
            b, e, c_slack, s_slack = arguments
            b, c = b if b > ZERO else 0.0, 1 + c_slack
            s = c**1.5 * (1 + s_slack) if capped else 1 + s_slack
            weight = exp(-2 * log(s) / 3)
            scale = cut * max(e / weight, b / (c - 1))
            worst = e / (scale * weight)
            for k in range(1, K + 1):
                e = (1 - c * weight) * e + b * weight * weight
                if not e > 1e-280:  # the steps so far are a run of their own, if there is one
                    return worst if k > 1 else 0.0
                weight = exp(-2 * log(k + s) / 3)
                worst = max(worst, e / (scale * weight))
            return worst

        return ratio

    return Case(TEXTS[name], make, [SIZE_OR_ZERO, SIZE, SLACK, SLACK])


def root_perturbed(name, cut):
    def make(exp, log):
        def ratio(arguments, K):
            mu, delta, sigma, start, share = arguments
            sigma, eta = sigma if sigma > ZERO else 0.0, share / (2 * mu)
            keep, push, noise, r = 1 - share, 2 * eta * delta, (eta * sigma) ** 2, start
            for _ in range(K):
                r = keep * r + push * r**0.5 + noise
            return r / ((1 - share / 2) ** K * start + (delta / mu) ** 2 + cut * eta * sigma**2 / mu)

        return ratio

    return Case(TEXTS[name], make, [SIZE, SIZE, SIZE_OR_ZERO, SIZE, SHARE])


def two_step(name, loose=1.0, shift=0):
    def make(exp, log):
        def ratio(arguments, K):
            sigma, start, sum_share, a2_share = arguments
            sigma, total = sigma if sigma > ZERO else 0.0, OPEN * sum_share
            a1, a2 = total * (1 - a2_share), total * a2_share
            q = (a1 + (a1 * a1 + 4 * a2) ** 0.5) / 2
            transient, floor = q**shift * (1 + q - a1) * start, sigma / (1 - total)
            before, now, worst = start, loose * start, 0.0
            for _ in range(K):
                before, now = now, a1 * now + a2 * before + sigma
                if transient > 1e-280:  # subnormal numbers are slow
                    transient *= q
                elif not floor > 0:
                    break
                worst = max(worst, now / (transient + floor))
            return worst

        return ratio

    return Case(TEXTS[name], make, [SIZE_OR_ZERO, SIZE, SHARE, SHARE])


def cubic_model(name, power):
    def make(exp, log):
        def ratio(arguments, K):
            L, g, h, r, slack = arguments
            g, h, r = g if g > ZERO else 0.0, h if h > ZERO else 0.0, r if r > ZERO else 0.0
            M = 2 * L * (1 + slack)
            # The negative terms have changed sides.
            left = g * r + h * r**2 / 2 + M * r**power / 24
            right = 8 * g**1.5 / (3 * M**0.5) + 128 * h**3 / (3 * M**2) + (M - L) * r**3 / 6
            return left / right if right > 0 else 0.0

        return ratio

    return Case(TEXTS[name], make, [SIZE, SIZE_OR_ZERO, SIZE_OR_ZERO, SIZE_OR_ZERO, SLACK], longest=1)


def estimate_sequence(name):
    def make(exp, log):
        def ratio(arguments, K):
            L, mu = arguments
            kappa = (mu if mu > ZERO else 0.0) / L
            rate, unit = (1 + kappa**0.5 / 2) ** 2, 1 / L
            A, geometric, worst = 0.0, unit, 0.0
            for k in range(1, K + 1):
                m = unit + kappa * A
                A += (m + (m * (m + 4 * A)) ** 0.5) / 2
                bound = max(unit * k * k / 4, geometric)
                worst = max(worst, (bound - bound * (20000 - k) / (100 * (k + 20000))) / A)
                geometric *= rate
                if A > 1e100:  # all is homogeneous in these three, so a change of units avoids overflow
                    A, unit, geometric = A / 1e100, unit / 1e100, geometric / 1e100
            return worst

        return ratio

    return Case(TEXTS[name], make, [SIZE, SIZE_OR_ZERO])


CASES = {
    "inexact-newton-local/cut 10%": inexact_newton("inexact-newton-local-cut-10", cut=0.9),
    "secant-fibonacci-order/cut 10%": secant("secant-fibonacci-order-cut-10", cut=0.9),
    "damped-newton-decrease/cut 1%": damped_newton("damped-newton-decrease-cut-1", cut=0.99),
    "implicit-quadratic-decrease/cut 1%": implicit_quadratic(
        "implicit-quadratic-decrease-cut-1", cut=0.3191191
    ),
    "momentum-variance-decay/cut 0.1%": momentum_variance("momentum-variance-decay-cut-0.1", cut=0.999),
    "root-perturbed-contraction/cut 0.1%": root_perturbed(
        "root-perturbed-contraction-cut-0.1", cut=0.9989999
    ),
    "momentum-variance-decay/dropped": momentum_variance("momentum-variance-decay-dropped", capped=False),
    "secant-fibonacci-order/dropped": secant("secant-fibonacci-order-dropped", first_cap=False),
    "inexact-newton-local/weakened": inexact_newton("inexact-newton-local-weakened", loose=1.001),
    "two-step-momentum/weakened": two_step("two-step-momentum-weakened", loose=1.001),
    "secant-fibonacci-order/index": secant("secant-fibonacci-order-index", shift=1),
    "two-step-momentum/index": two_step("two-step-momentum-index", shift=1),
    "inexact-newton-local/exponent": inexact_newton("inexact-newton-local-exponent", power=1.01),
    "cubic-model-decrease/exponent": cubic_model("cubic-model-decrease-exponent", power=3.03),
    "inexact-newton-local/large K": inexact_newton("inexact-newton-local-large-k", fade=True),
    "estimate-sequence-weights/large K": estimate_sequence("estimate-sequence-weights-large-k"),
}
