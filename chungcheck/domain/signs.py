"""Rough ranges of expressions, from the declared ranges. They tell the solver and the screen about signs."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from chungcheck.domain.linear import linear, tidy, total
from chungcheck.language.claim import Loop, Range
from chungcheck.language.links import Link
from chungcheck.language.tree import FLIPPED, ONE, TRUE, ZERO, Node, apply, local, substitute, walk

Interval = tuple[float, float]
INF = math.inf
EVERYTHING = (-INF, INF)
_TINY = 1e-300  # as a lower end it stands for "above 0"


def as_float(value: Fraction) -> float:
    try:
        return value.numerator / value.denominator
    except OverflowError:
        return INF if value > 0 else -INF


class Signs:
    def __init__(self, ranges: dict[str, Range], integers: Iterable[str]) -> None:
        self.ranges, self.integers = ranges, set(integers)
        self.loops: dict[str, Loop] = {}
        self._facts: dict[Node, Interval] = {}
        self._known: dict[Node, Interval] = {}

    def learn_loops(self, loops: Iterable[Loop], *roots: Node) -> None:
        self.loops |= {loop.index: loop for loop in loops}
        self.loops |= {n.name: Loop(n.name, n.args[0], n.args[1]) for n in walk(*roots) if n.op == "fold"}

    def learn(self, link: Link) -> None:
        small, op, large = link.ordered
        if link.guard is TRUE and not link.loops and op in ("<", "<="):
            gap = _TINY if op == "<" else 0.0
            self._facts[large - small] = _meet((gap, INF), self._facts.get(large - small, EVERYTHING))
            self._known.clear()

    def positive(self, node: Node) -> bool:
        return self.interval(node)[0] > 0

    def nonnegative(self, node: Node) -> bool:
        return self.interval(node)[0] >= 0

    def interval(self, node: Node) -> Interval:
        if node not in self._known:
            low, high = _meet(self._compute(node), self._facts.get(node, EVERYTHING))
            self._known[node] = (-INF if math.isnan(low) else low, INF if math.isnan(high) else high)
        return self._known[node]

    def _compute(self, node: Node) -> Interval:
        op = node.op
        if op == "num":
            value = as_float(node.value) or (_TINY if node.value > 0 else -_TINY if node.value else 0.0)
            return value, value
        if op in ("var", "element", "unknown") and node.name in self.ranges:
            return self.declared(node.name)
        if op == "local" and node.name in self.loops:
            loop = self.loops[node.name]
            return self.interval(loop.first)[0], self.interval(loop.last)[1]
        if op == "if":
            (a, b), (c, d) = map(self.interval, node.args[1:])
            return min(a, c), max(b, d)
        if op == "fold":
            low, high = self.interval(node.args[2])
            if node.kind not in ("add", "mul"):
                return low, high
            return (_TINY if node.kind == "mul" and low > 0 else 0, INF) if low >= 0 else EVERYTHING
        return _combine(op, [self.interval(arg) for arg in node.args], node)

    def declared(self, name: str) -> Interval:
        bounds = self.ranges[name]
        low = self.interval(bounds.low)[0] if bounds.low else -INF
        high = self.interval(bounds.high)[1] if bounds.high else INF
        if bounds.low_open and math.isfinite(low):
            low = math.floor(low) + 1 if name in self.integers else low + abs(low) * 1e-15 + _TINY
        if bounds.high_open and math.isfinite(high):
            high = math.ceil(high) - 1 if name in self.integers else high - abs(high) * 1e-15 - _TINY
        return low, high

    def extreme(self, node: Node, sign: int, loops: Sequence[Loop]) -> Node:
        """An index's largest (sign 1) or smallest (-1) value as `loops` run, the innermost last."""
        names = [loop.index for loop in loops]
        form = linear(node)
        moving = [part for part in form if part.free & set(names)]
        if not moving:
            return total(form)
        # Unwrap first, then take the innermost index, so that equal terms have the chance to cancel.
        part = max(moving, key=lambda p: names.index(p.name) if p.op == "local" else len(names))
        scale = form.pop(part)
        upward = scale * sign > 0
        values = [
            self.extreme(total(form) + v * scale, sign, loops) for v in self._candidates(part, upward, loops)
        ]
        one_suffices = part.op == ("min" if upward else "max")
        return self.outermost(values, -sign if one_suffices else sign)

    def _candidates(self, part: Node, upward: bool, loops: Sequence[Loop]) -> Sequence[Node]:
        if part.op in ("min", "max", "if"):
            return part.args[-2:]
        if part.op in ("floor", "ceil"):
            return [part.args[0] + (0 if upward == (part.op == "floor") else 1 if upward else -1)]
        if part.op == "mod":
            return [part.args[1] - 1 if upward else ZERO]
        if part.op == "element":
            bounds = self.ranges.get(part.name, Range())
            return [(bounds.high if upward else bounds.low) or (ONE * 64 if upward else ONE * -64)]
        loop = next(loop for loop in reversed(loops) if loop.index in part.free)
        if part.op == "local":
            return [loop.last if upward else loop.first]
        return [substitute(part, {local(loop.index): end}) for end in (loop.first, loop.last)]

    def outermost(self, values: Iterable[Node], sign: int) -> Node:
        """The max (sign 1) or min (-1) of some values, without those that can never be it."""
        kept: list[Node] = []
        for value in values:
            if not any(self.nonnegative(tidy((other - value) * sign)) for other in kept):
                kept = [other for other in kept if not self.nonnegative(tidy((value - other) * sign))] + [
                    value
                ]
        result = kept[0]
        for value in kept[1:]:
            result = apply("max" if sign > 0 else "min", result, value)
        return result

    def reach(self, index: Node, base: Node, loops: Sequence[Loop]) -> Interval:
        """How far an index lies from `base`."""
        low, high = (self.extreme(index - base, sign, loops) for sign in (-1, 1))
        return self.interval(low)[0], self.interval(high)[1]

    def cases(self, factor: Node, op: str) -> list[tuple[Node, str]]:
        """What becomes of `op` when both sides are divided by `factor`: each condition, and the new `op`."""
        low, high = self.interval(factor)
        if low > 0 or high < 0:
            return [(TRUE, op if low > 0 else FLIPPED[op])]
        above = [(apply(">", factor, 0), op)] if high > 0 else []
        return [*above, (apply("<", factor, 0), FLIPPED[op])] if low < 0 else above


def reads(roots: Iterable[Node], loops: Sequence[Loop] = ()) -> Iterator[tuple[Node, tuple[Loop, ...]]]:
    """Each element that is read, with the loops around it."""
    seen: set[Node] = set()
    stack = [(root, tuple(loops)) for root in roots]
    while stack:
        node, around = stack.pop()
        if node.reads and node not in seen:
            seen.add(node)
            if node.op == "element":
                yield node, around
            stack += [(arg, around) for arg in node.args[: 2 if node.op == "fold" else None]]
            if node.op == "fold":
                stack.append((node.args[2], (*around, Loop(node.name, node.args[0], node.args[1]))))


@lru_cache(maxsize=1024)
def reads_of(link: Link) -> tuple[tuple[Node, tuple[Loop, ...]], ...]:
    """It is kept, because each sequence asks it of every link."""
    return tuple(reads(link.nodes, link.loops))


def _meet(a: Interval, b: Interval) -> Interval:
    return max(a[0], b[0]), min(a[1], b[1])


def _corners(function: Callable[[float, float], float], a: Interval, b: Interval) -> Interval:
    values = [0.0 if math.isnan(value := function(x, y)) else value for x in a for y in b]
    return min(values), max(values)


def _times(a: Interval, b: Interval) -> Interval:
    low, high = _corners(operator.mul, a, b)
    signs = [1 if x[0] > 0 else -1 if x[1] < 0 else 0 for x in (a, b)]
    sign = signs[0] * signs[1]
    return (
        (max(low, _TINY), max(high, _TINY)) if sign > 0 else (low, min(high, -_TINY)) if sign else (low, high)
    )


def _exp(a: Interval) -> Interval:
    return max(math.exp(min(a[0], 700)), _TINY), max(math.exp(a[1]), _TINY) if a[1] < 700 else INF


def _log(a: Interval) -> Interval:
    return math.log(a[0]) if a[0] > _TINY else -INF, math.log(a[1]) if a[1] > 0 else -INF


def _combine(op: str, args: list[Interval], node: Node) -> Interval:
    match op, args:
        case "pi", _:
            return math.pi, math.pi
        case "add", [a, b]:
            return a[0] + b[0], a[1] + b[1]
        case "sub", [a, b]:
            return a[0] - b[1], a[1] - b[0]
        case "neg", [a]:
            return -a[1], -a[0]
        case "mul", [a, b]:
            return _times(a, b)
        case "div", [a, b] if b[0] >= 0 and b[1] > 0:
            return _times(a, (max(1 / b[1], _TINY), 1 / b[0] if b[0] > _TINY else INF))
        case "pow", [a, b] if a[0] >= 0:
            low, high = _exp(_times(b, _log(a)))
            return low if a[0] > 0 else 0, high
        case "pow", _ if node.args[1].op == "num" and node.args[1].value % 2 != 1:
            return 0, INF
        case "exp", [a]:
            return _exp(a)
        case "log", [a]:
            return _log(a)
        case "log2", [a]:
            low, high = _log(a)
            return low / math.log(2), high / math.log(2)
        case "sqrt", [a]:
            return math.sqrt(max(a[0], 0)), math.sqrt(max(a[1], 0))
        case "abs", [a]:
            return max(a[0], -a[1], 0), max(a[1], -a[0])
        case "sin" | "cos", _:
            return -1, 1
        case "floor" | "ceil", [a]:
            low, high = (getattr(math, op)(end) if math.isfinite(end) else end for end in a)
            return float(low), float(high)
        case "mod", [_, b] if b[0] >= 0:
            return 0, b[1]
        case "min", [a, b]:
            return min(a[0], b[0]), min(a[1], b[1])
        case "max", [a, b]:
            return max(a[0], b[0]), max(a[1], b[1])
    return EVERYTHING
