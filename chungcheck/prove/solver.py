"""Asking z3 whether formulas contradict each other. Its cost grows steeply with the number of symbols, so a
formula is handed over only once the model of those before it has broken it."""

import time
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import count, islice
from typing import Any

import z3

from chungcheck.prove.formulas import NO, Formula, Model

_AT_ONCE, _FIRST_MILLISECONDS = 2, 25


def solve(formulas: Sequence[Formula], seconds: float) -> Model | bool:
    """False if they have no real solution, and True if that is unknown. Irrational values are approximated.

    z3 answers at once or never, depending on the order of the symbols. So it gets many short tries.
    """
    deadline, symbols = time.monotonic() + seconds, sorted(_symbols(formulas))
    text = "".join(f"(declare-const x{symbol} Real)" for symbol in symbols)
    text += "".join(f"(assert {formula.text})" for formula in formulas)
    for number in count():
        solver = _tactic(number).solver()
        solver.set("timeout", _FIRST_MILLISECONDS + 4 * number)
        solver.set("ctrl_c", False)  # it would answer `unknown`, and the next try would start
        solver.from_string(text)
        answer = solver.check()
        if answer == z3.sat:
            model = solver.model()
            return {s: _fraction(model.eval(_constant(s), model_completion=True)) for s in symbols}
        if answer == z3.unsat or time.monotonic() > deadline:
            break
    return bool(answer != z3.unsat)


@cache
def _tactic(number: int) -> Any:
    """`qfnra-nlsat` is complete. `smt` linearizes, which suits many symbols."""
    if number % 8 == 3:
        return z3.With("smt", random_seed=number)
    return z3.With("qfnra-nlsat", seed=number, shuffle_vars=number > 1, reorder=number != 1)


@cache
def _constant(symbol: int) -> Any:
    return z3.Real(f"x{symbol}")


def _fraction(value: Any) -> Fraction:
    return Fraction((value.approx(30) if z3.is_algebraic_value(value) else value).as_string())


def contradicts(
    core: Formula, given: Sequence[Formula], facts: Sequence[Formula], seconds: float, most_symbols: int = 40
) -> bool:
    """Whether all of them have no solution together. Facts are many, and most of them beside the point."""
    if NO in (core, *given):
        return True
    deadline, waiting, hypotheses = time.monotonic() + seconds, [*given, *facts], set(given)
    taken: list[Formula] = []
    model: Model = {}
    fresh = [core]
    while fresh and (left := deadline - time.monotonic()) > 0:
        trial = [*taken, *fresh]
        active = _symbols(trial)
        trial += [f for f in waiting if len(f.symbols) == 1 and f.symbols <= active and f in hypotheses]
        answer = solve(trial, min(left, seconds / 3))
        if answer is False:
            return True
        if answer is not True or not taken:
            taken, model = trial, {} if answer is True else answer
        tried, active = set(fresh if answer is True else trial), _symbols(taken)
        waiting = [formula for formula in waiting if formula not in tried]
        broken = (f for f in waiting if f.symbols <= active and not (model and f.holds(model)))
        near = (
            f for f in waiting if f.symbols & active and len(active) < len(f.symbols | active) <= most_symbols
        )
        fresh = list(islice(broken, _AT_ONCE))
        fresh = fresh or sorted(near, key=lambda f: (f not in hypotheses, len(f.symbols - active)))[:1]
    return False


def _symbols(formulas: Sequence[Formula]) -> frozenset[int]:
    return frozenset().union(*(formula.symbols for formula in formulas))
