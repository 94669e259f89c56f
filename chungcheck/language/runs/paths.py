"""Following a method along one sequence of indices, or along all of them."""

import math
from collections.abc import Sequence
from fractions import Fraction

from chungcheck.language import limits
from chungcheck.language.claim import Range
from chungcheck.language.runs.machine import Machine, Move
from chungcheck.language.runs.orders import indicator
from chungcheck.language.runs.traced import Traced, select, traced
from chungcheck.language.runs.writer import K, at, compare, coordinates
from chungcheck.language.tree import ONE, fold, lift, local
from chungcheck.optimizers.chains import Chain
from chungcheck.optimizers.numbers import Number, Vector, maximum

Outcomes = Sequence[Sequence[int]]  # the indices that one step may go through
_SEARCHED_PATHS = 64


def _stay_inside(machine: Machine, index: Traced, moves: list[Move], over: tuple[Number, Number]) -> None:
    if outside := machine.problem.outside:
        excesses = [dict.fromkeys(traced(outside(point)).node for point in move.visited) for move in moves]
        machine.out.assume(select(index, [maximum(map(traced, e)) for e in excesses]), "<=", 0, over)


def one_path(machine: Machine, index: Traced, outcomes: Outcomes, watch_region: bool = True) -> None:
    """Step k goes through `outcomes[index - 1]`."""
    out, state = machine.out, [at(name, K) for name in machine.names]
    for name in machine.names:
        out.sequence(name)
    moves = [machine.move(state, indices, K) for indices in outcomes]
    for n, name in enumerate(machine.names):
        out.recursion(name, machine.start[n], select(index, [move.state[n] for move in moves]), machine.steps)
    if watch_region:
        _stay_inside(machine, index, moves, (0, machine.steps - 1))
    out.define("r", ("k",), machine.gap(state))
    if len(outcomes[0]) == 1:
        exact = machine.problem.gradient(machine.x(state))
        for vector, values in (
            ("g", [m.direction for m in moves]),
            ("err", [m.direction - exact for m in moves]),
        ):
            entries = Vector(
                out.define(name, ("k",), select(index, [value[n] for value in values]))(K)
                for n, name in enumerate(coordinates(vector, machine.problem.dimension))
            )
            out.define(f"{vector}_norm", ("k",), entries.norm())


def sampled_means(machine: Machine) -> None:
    """`y` and `tail` on one run. In a claim with random draws, a show is about their means."""
    gap = machine.gap([at(name, K) for name in machine.names])
    machine.out.define("y", ("k",), gap)
    machine.out.define("tail", ("k", "bound"), indicator(compare(gap, ">", local("bound"))))


def all_paths(machine: Machine, chain: Chain, outcomes: Outcomes) -> None:
    """The tree of all runs, level by level: node 0 is the start, and node n has children M*n + 1 to M*n + M."""
    out, width, j = machine.out, len(outcomes), traced(local("j"))
    if out.least(machine.steps) > math.log(limits.HORIZON, width):
        hint = "take fewer steps, or `expectation = sampled`"
        raise out.error(f"a run may have {limits.HORIZON:,} paths to list", hint, "steps")
    # The half changes no value, and keeps the floor safe from a power that was rounded down.
    first = out.define(
        "level_start", ("k",), Traced.call("floor", (width**K - 1) / (width - 1) + Fraction(1, 2))
    )
    last = first(machine.steps + 1) - 1
    # Node k + 1 is set from its parent. The `max` changes no value, and shows that the parent is no later than k.
    parent = out.define("parent", ("k",), K - Traced.call("max", K - Traced.call("floor", K / width), 0))(K)
    branch = 1 + Traced.call("mod", K, width)
    names = [f"node_{name}" for name in machine.names]
    for name in ("level", *names):
        out.sequence(name)
    level = at("level", parent)
    out.recursion("level", 0, level + 1, last)
    moves = [machine.move([at(name, parent) for name in names], indices, level) for indices in outcomes]
    for n, name in enumerate(names):
        out.recursion(name, machine.start[n], select(branch, [move.state[n] for move in moves]), last)
    _stay_inside(machine, branch, moves, (0, last - 1))
    weight, paths = traced(1), width**K
    if chain.moves:
        out.sequence("weight")
        before = 1 + Traced.call("mod", parent + width - 1, width)
        later = select(before, [select(branch, row) for row in chain.moves])
        chance = Traced.call("if_zero", parent, select(branch, chain.start), later)
        out.recursion("weight", 1, at("weight", parent) * chance, last)
        weight, paths = at("weight", j), traced(1)

    def expected(value: Traced) -> Traced:
        return traced(fold("add", "j", first(K).node, (first(K + 1) - 1).node, (weight * value).node)) / paths

    gap = machine.gap([at(name, j) for name in names])
    out.define("y", ("k",), expected(gap))
    out.define("tail", ("k", "bound"), expected(indicator(compare(gap, ">", local("bound")))))
    if machine.steps.node.op == "var":
        depth = max(int(math.log(_SEARCHED_PATHS + 1, width)), 2, int(out.least(machine.steps)) + 1)
        out.boxes[machine.steps.node.name] = Range(ONE, lift(depth), False, False)
