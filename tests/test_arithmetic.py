"""Each path of the arithmetic, against values from Python's own fractions and from mpmath."""

from fractions import Fraction as F
from itertools import product

import pytest
from flint import arb
from mpmath import mp

import chungcheck
from chungcheck.language.tree import apply
from chungcheck.numerics.arithmetic import Arithmetic, Undefined, Unresolved, fraction
from chungcheck.numerics.balls import Balls
from chungcheck.numerics.reals import Reals
from chungcheck.numerics.run import Run

EXACT = {
    "cos(pi + pi/3)": F(-1, 2),
    "sin(0 + pi/6 - 0)": F(1, 2),
    "cos(abs(-pi))": -1,
    "(2*pi)/(3*pi)": F(2, 3),
    "0*sqrt(2) + 0/sqrt(2)": 0,
    "(8/27)^(-2/3)": F(9, 4),
    "sqrt(9/4)": F(3, 2),
    "(-1)^(2^30 + 1)": -1,
    "(-1)^(2^30)": 1,
    "0^sqrt(2)": 0,
    "exp(0) + cos(0) + sin(0) + log(1)": 2,
    "log2(1/1024)": -10,
    "floor(-pi) + 10*ceil(sqrt(2))": 16,
    "7.5 mod (-2)": F(-1, 2),
}
INEXACT = {
    "pi + 1": lambda: mp.pi + 1,
    "pi*pi": lambda: mp.pi**2,
    "cos(pi/5) - sin(pi/6 + 1)": lambda: mp.cos(mp.pi / 5) - mp.sin(mp.pi / 6 + 1),
    "2^(1/3)": lambda: mp.cbrt(2),
    "1.5^(1/100)": lambda: mp.root(1.5, 100),
    "(-1.5)^1001": lambda: mp.mpf(-1.5) ** 1001,
    "log2(3) + log2(sqrt(3))": lambda: 1.5 * mp.log(3, 2),
    "exp(2^-22) - log(1 + 2^-35)": lambda: mp.exp(2**-22) - mp.log1p(2**-35),
    "max(sqrt(2)*sqrt(8), 4)": lambda: mp.mpf(4),
    "1 + (sqrt(2)^2 - 2)^3": lambda: mp.mpf(1),
    "1 + exp(-1e30)": lambda: mp.mpf(1),
    "(1 + 1e-300)*(1 + 1e-300)*pi": lambda: +mp.pi,
}


def value(text, arithmetic):
    claim = chungcheck.parse(f"claim c\nshow {text} = 0")
    with arithmetic.precision():
        return Run(claim, {}, arithmetic).value(claim.shows[0].condition.args[0])


@pytest.mark.parametrize("kind", [Balls, Reals])
@pytest.mark.parametrize("text", EXACT)
def test_a_rational_value_stays_exact(text, kind):
    assert fraction(value(text, kind(128))) == EXACT[text]


@pytest.mark.parametrize("text", INEXACT)
def test_a_ball_is_narrow_and_holds_the_value(text):
    balls = Balls(128)
    with balls.precision():
        low, high = balls.ends(value(text, balls))
    with mp.workdps(100):
        true = INEXACT[text]()
        assert low <= F(str(true)) <= high
        assert high - low < abs(F(str(true))) / 10**30
        assert mp.almosteq(Reals(128).inexact(value(text, Reals(128))), true, 1e-30)


OPERANDS = [
    "0",
    "1",
    "-2",
    "8/27",
    "1/2",
    "1/100",
    "3^600/7",
    "pi",
    "-pi/3",
    "sqrt(2)",
    "-sqrt(3)",
    "sqrt(2)^2 - 2",
]


@pytest.mark.parametrize("op", ["add", "sub", "mul", "div", "pow"])
def test_a_shortcut_agrees_with_the_general_case(op):
    balls = Balls(128)

    def attempt(kind, a, b):
        try:
            return getattr(kind, op)(balls, a, b)
        except (Undefined, Unresolved) as error:
            return error

    with balls.precision():
        for a, b in product([value(text, balls) for text in OPERANDS], repeat=2):
            short, general = attempt(Balls, a, b), attempt(Arithmetic, a, b)
            assert type(short) is type(general), (a, b)
            assert isinstance(short, Exception) or (
                short.overlaps(general) if type(short) is arb else short == general
            )


def test_an_operation_of_the_screen_alone_has_no_exact_value():
    with pytest.raises(ValueError, match="expm1 has no value"):
        Run(chungcheck.parse("claim c\nshow 1 = 1"), {}, Balls(64)).value(apply("expm1", 1))


def test_ends_too_small_to_write_out_are_rounded_outwards():
    low, high = Balls(64).ends(value("exp(-1e6)", Balls(64)))
    assert low == 0 < high < F(1, 10**1000)


def test_ends_too_large_to_write_out_are_refused():
    with pytest.raises(Unresolved):
        Balls(64).ends(value("exp(1e6)", Balls(64)))


def test_a_ball_that_arb_cannot_bound_is_unknown():
    with pytest.raises(Unresolved):
        Balls(64).log(arb("inf"))
