"""Which index each step takes."""

from collections.abc import Callable
from functools import reduce
from itertools import accumulate

from chungcheck.language.claim import Range
from chungcheck.language.runs.traced import Traced, select, traced
from chungcheck.language.runs.writer import K, Writer, at, compare
from chungcheck.language.tree import ONE, ZERO, Node, choose, lift
from chungcheck.optimizers.chains import Chain
from chungcheck.optimizers.numbers import Number, total

RANDOM = ("iid", "markov", "reshuffle")
FIXED = ("cyclic", "periodic", "adversary")


def indicator(condition: Node) -> Traced:
    return traced(choose(condition, 1, 0))


def chain_of(out: Writer, order: str, count: int) -> Chain:
    """`move` is the probability of going from i to another index j. What is left over stays at i."""
    uniform = Chain.uniform(count, traced(1))
    if order != "markov":
        return uniform
    move, indices = out.function("move", "i", "j"), range(1, count + 1)
    rows = []
    for i in indices:
        away = {j: move(i, j) for j in indices if j != i}
        rows.append([away[j] if j != i else 1 - total([traced(0), *away.values()]) for j in indices])
    for node in dict.fromkeys(probability.node for row in rows for probability in row):
        out.assume(node, ">=", 0)
    if not out.has("first"):
        return Chain(uniform.start, rows)
    first = out.size("first", 1, count)
    return Chain([traced(int(i == first)) for i in indices], rows)


def _indices(count: int) -> Range:
    return Range(ONE, lift(count), False, False)


def _declare_ages(out: Writer, count: int) -> list[Traced]:
    """Their range is the good event: any `staleness` consecutive draws contain every index."""
    staleness = out.number("staleness")
    out.assume(staleness, ">=", count)
    for j in range(1, count + 1):
        out.sequence(f"age{j}", Range(high=(staleness - 1).node, high_open=False))
    return [at(f"age{j}", K) for j in range(1, count + 1)]


def _count_ages(out: Writer, ages: list[Traced], index: Traced, steps: Number) -> None:
    for j, age in enumerate(ages, 1):
        out.recursion(age.node.name, 0, choose(compare(index, "=", j), 0, (age + 1).node), steps)


def _adversary(out: Writer, count: int, steps: Traced) -> Traced:
    """It gets its wish, unless that would leave too few draws for the older indices: then the oldest is taken."""
    out.sequence("wish", _indices(count), of_run=False, integer=True)
    out.sequence("i")
    ages, wish = _declare_ages(out, count), at("wish", K)
    wished, staleness = select(wish, ages), out.number("staleness")
    index: Number = wish
    for j, age in reversed(list(enumerate(ages, 1))):
        others = [other for other in ages if other is not age]
        waiting = total([traced(1), *(indicator(compare(other, ">=", age)) for other in others)])
        due = compare(wished, "<", age) & compare(age + waiting, ">=", staleness)
        oldest: Number = j
        for number, other in enumerate(ages, 1):
            if count > 2 and other is not age:
                is_oldest = reduce(Node.__and__, (compare(other, ">=", a) for a in ages if a is not other))
                oldest = choose(is_oldest, number, oldest)
        index = choose(due, oldest, traced(index).node)
    out.assume(at("i", K), "=", index, (0, steps - 1))
    _count_ages(out, ages, at("i", K), steps)
    return at("i", K)


def fixed_index(out: Writer, order: str, count: int, steps: Traced) -> Traced:
    """`i[k]`, which counts from 1. With the option `staleness`, only orders in the good event are admitted."""
    if order == "adversary":
        return _adversary(out, count, steps)
    if order == "cyclic":
        if out.has("staleness"):
            out.assume(out.number("staleness"), ">=", count)
        return out.define("i", ("k",), 1 + Traced.call("mod", K, count))(K)
    if order == "periodic":
        out.sequence("cycle", _indices(count), of_run=False, integer=True)
        period = out.number("period")
        out.assume(period, ">=", 1)
        index = out.define("i", ("k",), at("cycle", Traced.call("mod", K, period)))(K)
        if out.has("staleness"):
            steps = period + out.number("staleness")  # later windows repeat these
    else:
        index = out.define("i", ("k",), out.number("order", scope=("k",)))(K)
        is_index = reduce(Node.__or__, (compare(index, "=", j) for j in range(1, count + 1)))
        out.assume(indicator(is_index), ">", 0, (0, steps - 1))
    if out.has("staleness"):
        _count_ages(out, _declare_ages(out, count), index, steps)
    return index


def random_index(out: Writer, chain: Chain, steps: Traced) -> Traced:
    """`i[k]`, by inverting the distribution function at a uniform draw."""
    out.sequence("draw", Range(ZERO, ONE, False, True), of_run=False, random=True)
    if chain.moves is None:
        return out.define("i", ("k",), 1 + Traced.call("floor", len(chain.start) * at("draw", K)))(K)

    def inverse(draw: Traced) -> Callable[[int | None], Traced]:
        return lambda i: total(
            [traced(1), *(indicator(compare(draw, ">=", p)) for p in accumulate(chain.after(i)[:-1]))]
        )

    out.sequence("i")
    following = select(at("i", K), list(map(inverse(at("draw", K + 1)), range(len(chain.start)))))
    out.recursion("i", inverse(at("draw", 0))(None), following, steps - 1)
    return at("i", K)
