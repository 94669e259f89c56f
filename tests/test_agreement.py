"""The screen, mpmath and Arb give one meaning to a claim."""

import ctypes
import math
import os
from contextlib import suppress
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_claims import claims
from short_claims import one_line

import chungcheck
from chungcheck.domain.build import DeadEnd, build, granting
from chungcheck.domain.plan import plan_of
from chungcheck.language.operations import OPERATIONS
from chungcheck.language.printing import Printer
from chungcheck.language.tree import apply
from chungcheck.numerics.arithmetic import Undefined, Unresolved, exact
from chungcheck.numerics.balls import Balls
from chungcheck.numerics.reals import Reals
from chungcheck.numerics.run import Missing, Run
from chungcheck.screen.cube import Cube
from chungcheck.screen.kernel import Kernel
from chungcheck.screen.runtime import compile_module
from chungcheck.screen.screen import Screen
from chungcheck.screen.streams import Streams


@given(claims(3))
def test_a_printed_claim_reads_back_as_itself(text):
    claim = chungcheck.parse(text)
    assert chungcheck.parse(Printer(claim).text()) == claim


def compared(text, seed):
    """For each point at which Arb has a value: that ball, mpmath's value, the screen's, and its error estimate."""
    claim = chungcheck.parse(text)
    plan = plan_of(claim)
    screen, link = Screen(plan), plan.shows[0]
    inputs = screen.blank(4, 10, shortest=1, longest=4, limit=100, spread=0, goal=0)
    screen.coordinates(inputs)[:] = np.random.default_rng(seed).uniform(
        0.35, 0.85, screen.coordinates(inputs).shape
    )
    batch = screen(inputs)
    for column in np.flatnonzero(batch[screen.undefined] == 0):
        scope = {name: exact(int(batch[node][column])) for name, node in screen.scores.probes.items()}
        small, large, noise = (batch[node][column] for node in screen.scores.sides[0])
        with suppress(Undefined, Unresolved, DeadEnd, Missing):
            point, values = build(plan, granting(screen.wishes(inputs[:, column]))), []
            for arithmetic in (Balls(200), Reals(400)):
                with arithmetic.precision():
                    value = Run(claim, point, arithmetic).value(apply("sub", link.left, link.right), scope)
                    values.append(
                        arithmetic.ends(value) if isinstance(arithmetic, Balls) else arithmetic.inexact(value)
                    )
            yield *values, small - large, noise + 1e-7 * (abs(small) + abs(large) + 1)


def test_the_screen_and_mpmath_and_arb_agree():
    agreed = []

    @settings(max_examples=120)
    @given(claims(), st.integers(0, 99))
    def compare(text, seed):
        for (low, high), reference, screened, tolerance in compared(text, seed):
            with mpmath.workprec(500):
                slack = 1e-50 * (abs(reference) + 1)
                assert mpmath.fdiv(*low.as_integer_ratio()) - slack <= reference
                assert reference <= mpmath.fdiv(*high.as_integer_ratio()) + slack
            agreed.append(not abs(screened - reference) > tolerance)

    compare()
    # Doubles may take the other side of a jump, as in floor(1/x*x).
    assert len(agreed) > 200
    assert sum(agreed) >= 0.99 * len(agreed)


@settings(max_examples=40)
@given(claims(), st.integers(0, 99))
def test_compiling_a_sweep_changes_no_result(text, seed):
    screen = Screen(plan_of(chungcheck.parse(text)))
    inputs = screen.blank(64, 10, shortest=0, longest=12, limit=100, spread=4, goal=0)
    screen.coordinates(inputs)[:] = np.random.default_rng(seed).random(screen.coordinates(inputs).shape)
    interpreted = screen(inputs)
    screen.kernel.compile()
    compiled = screen(inputs)
    assert compiled.work == interpreted.work
    np.testing.assert_array_equal(compiled[screen.fitness], interpreted[screen.fitness])
    np.testing.assert_array_equal(compiled[screen.suspicion], interpreted[screen.suspicion])


def test_kept_machine_code_is_used_again_unless_it_is_damaged(tmp_path):
    def answer():
        engine = compile_module(["define i64 @answer() { ret i64 42 }"], tmp_path)
        return ctypes.CFUNCTYPE(ctypes.c_int64)(engine.get_function_address("answer"))()

    assert answer() == 42
    (kept,) = tmp_path.iterdir()
    whole = kept.read_bytes()
    os.utime(kept, (0, 0))
    assert (answer(), kept.stat().st_mtime) == (42, 0)
    kept.write_bytes(whole[:-100])
    assert (answer(), kept.read_bytes()) == (42, whole)
    kept.unlink()
    tmp_path.rmdir()
    assert answer() == 42


REFERENCE = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "mod": lambda a, b: a % b,
    "neg": lambda a: -a,
    "pow": math.pow,
    "abs": abs,
    "min": min,
    "max": max,
    "pi": lambda: math.pi,
}


@pytest.mark.parametrize("op", OPERATIONS)
@pytest.mark.parametrize("a", ["-2.5", "-2", "0", "0.375", "7"])
@pytest.mark.parametrize("b", ["-3", "0", "1.25"])
def test_each_operation_is_pythons(op, a, b):
    args = [Fraction(a), Fraction(b)][: OPERATIONS[op].arity]
    for arithmetic in (Balls(100), Reals(100)):
        with arithmetic.precision():
            try:
                expected = (REFERENCE.get(op) or getattr(math, op))(*map(float, args))
            except ValueError, ZeroDivisionError:
                with pytest.raises(Undefined):
                    getattr(arithmetic, op)(*map(exact, args))
            else:
                value = arithmetic.inexact(getattr(arithmetic, op)(*map(exact, args)))
                assert float(value) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("name", ["exp", "log", "expm1", "log1p", "sinpi"])
def test_the_vector_functions_are_right_to_a_few_units_in_the_last_place(name):
    rng = np.random.default_rng(0)
    sizes = np.concatenate(
        [np.exp(rng.uniform(-744, 709, 500)), rng.uniform(0, 3, 500), rng.uniform(0, 750, 500)]
    )
    x = np.concatenate([sizes, -sizes, [0, 1, -1, np.inf, -np.inf, np.nan, 5e-324, 0.5]])
    x = np.clip(x, -1e6, 1e6) if name == "sinpi" else x
    cube = Cube()
    kernel = Kernel(cube, Streams(None), [apply(name, cube.coordinate())])
    found = kernel(np.tile(x, (cube.rows, 1)), 0)[1]
    with np.errstate(all="ignore"):
        expected = np.array([float(mpmath.sinpi(v)) for v in x]) if name == "sinpi" else getattr(np, name)(x)
    np.testing.assert_allclose(found, expected, rtol=1e-15, atol=1e-322)


@pytest.mark.parametrize("end", ["log2(K)", "pi", "2 + sin(K)", "2 + cos(K)"])
@pytest.mark.parametrize(
    "lines",
    [
        "assume a[k] <= sum(1 for i in 1..k) for k in 0..END; show a[0] <= 0",
        "assume a[k] <= sum(1 for i in k..9) for k in ceil(END)..9; show a[9] <= 1 or K > 512",
        "integer sequence j in [0, END]; show sum(1 for i in 1..j[k]) >= 0 for k in 0..K",
        "integer sequence j in [0, END]; show a[j[k]]^2 >= 0 for k in 0..K",
    ],
)
def test_any_function_may_end_a_loop_or_bound_an_index(lines, end):
    claim = one_line(f"integer K >= 1; sequence a; {lines}".replace("END", end))
    assert chungcheck.check(claim, points=2000).verdict == "survived"
