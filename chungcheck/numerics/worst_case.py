"""The trajectory that makes a one-step recursion as large as it can be.

If y[k+1] <= f(y[k]) and f falls somewhere, then equality is not the worst case: the largest y[k+1] is the
maximum of f over all that y[k] may be. Taking that maximiser at each step is itself an admitted trajectory.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from mpmath import mp

from chungcheck.language.claim import Claim
from chungcheck.language.expand import Expander
from chungcheck.language.tree import walk
from chungcheck.numerics.arithmetic import Number, Undefined, exact
from chungcheck.numerics.evaluator import Scope
from chungcheck.numerics.reals import Reals
from chungcheck.numerics.run import Point, Recursion, Run, recursions

_GRID = 16


def worst_case(claim: Claim, point: Point, bits: int) -> Point:
    """`point`, with the elements that are better off below their recursion."""
    chosen = dict(point)
    run = Run(claim, chosen, Reals(bits))
    with run.arithmetic.precision():
        for recursion in filter(partial(_is_one_step, claim), recursions(claim)):
            name, bounds = recursion.target.name, claim.unknowns[recursion.target.name].range
            floor = run.arithmetic.inexact(run.value(bounds.low)) if bounds.low else None
            for scope in run.instances(recursion.statement.loops):
                index = run.index(run.value(recursion.target.args[0], scope)) - 1
                top = run.arithmetic.inexact(run.read(name, index))
                if floor is None or (name, index) in point or top <= floor:
                    continue
                step = partial(_step_from, run, recursion, scope, index)
                best = _maximiser(step, floor + (top - floor) * 1e-12 * bounds.low_open, top)
                run.values[name][index] = top
                if top - best > (top - floor) * 1e-9:
                    chosen[name, index] = Fraction(mp.nstr(best, 15))
                    run.values[name][index] = exact(chosen[name, index])
    return chosen


def _is_one_step(claim: Claim, recursion: Recursion) -> bool:
    formula = Expander(claim.lets).expression(recursion.formula)
    own = [node for node in walk(formula) if node.op == "element" and node.name == recursion.target.name]
    return recursion.statement.condition.op == "<=" and len(own) == 1 and own[0].free <= recursion.target.free


def _step_from(run: Run, recursion: Recursion, scope: Scope, index: int, value: Number) -> Number:
    run.values[recursion.target.name][index] = value
    try:
        return run.arithmetic.inexact(run.step(recursion, scope))
    except Undefined:
        return -mp.inf


def _maximiser(function: Callable[[Number], Number], low: Number, high: Number) -> Number:
    """By grids that close in on the best point. Of equal values the last wins, so a flat step takes no slack."""
    for _ in range(24):
        grid = mp.linspace(low, high, _GRID + 1)
        best = max(range(_GRID + 1), key=lambda i: (function(grid[i]), i))
        if best == _GRID and function(high) >= function(high - (high - low) * 1e-9):
            break
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, _GRID)]
    return grid[best]
