"""The formulas that build a point from its coordinates, by following the plan."""

from dataclasses import dataclass, replace
from functools import cache, reduce

from chungcheck.domain.linear import tidy
from chungcheck.domain.plan import Plan
from chungcheck.domain.scalars import Scalar
from chungcheck.domain.sequences import Rule, Sequence
from chungcheck.domain.solve import Bound
from chungcheck.language.claim import Key, key_text
from chungcheck.language.links import Link, plain
from chungcheck.language.tree import (
    ONE,
    TRUE,
    ZERO,
    Node,
    apply,
    choose,
    element,
    fold,
    lift,
    local,
    rewrite,
    var,
    walk,
)
from chungcheck.screen.cube import LONGEST, SHORTEST, Cube, Span
from chungcheck.screen.formulas import Formulas
from chungcheck.screen.shared import distance, graded_distance, larger, smaller
from chungcheck.screen.streams import Stream, Streams, T, at_time, between
from chungcheck.screen.vector import INFINITY

_INSIDE = 1e-12  # how far a value stays from an open end


@dataclass(frozen=True)
class _Limit:
    op: str
    value: Node
    applies: Node
    leads: bool
    natural: bool  # the value is known not to be negative


def shortfall(condition: Node) -> Node:
    """0 where a condition holds, and otherwise a measure of how far it is from that."""
    return _shortfall(plain(condition))


def _shortfall(condition: Node) -> Node:
    a, b = condition.args
    if condition.op in ("and", "or"):
        return (Node.__add__ if condition.op == "and" else smaller)(_shortfall(a), _shortfall(b))
    close = [apply("<=", distance(a, b), 1e-14)] if condition.op in ("=", "<=", ">=") else []
    return choose(reduce(Node.__or__, close, condition), 0, graded_distance(a, b))


def _counts(plan: Plan, nodes: list[Node]) -> set[Node]:
    """What may have to be whole: what is in an index, the start of a loop, or a power of a negative number."""
    roots = [loop.first for loop in plan.signs.loops.values()]
    roots += [node.args[0] for node in nodes if node.op == "element"]
    roots += [
        node.args[1] for node in nodes if node.op == "pow" and plan.signs.interval(node.args[0])[1] <= 0
    ]
    return set(walk(*roots))


class Points:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.cube, self.streams = plan, Cube(), Streams(Formulas(plan.signs))
        self.penalty = ZERO  # 0 at an admitted point
        self.wishes: dict[Key, Node] = {}
        # The stream of each sequence that is not 0 where an element was chosen.
        self.slack: dict[str, str] = {}
        self.horizon = ZERO
        self.horizon_row: int | None = None
        nodes = list(walk(*(node for link in plan.assumed + plan.shows for node in link.nodes)))
        self._tested = [(node.args[0], node.args[1]) for node in nodes if node.op in ("=", "!=")]
        self._counts = _counts(plan, nodes)
        for key, scalar in plan.scalars.items():
            if key[1] is not None:
                self.streams.heads[scalar.node] = var(key_text(key))
        for key, scalar in plan.scalars.items():
            self._scalar(key, scalar)
        for sequence in plan.sequences.values():
            self._sequence(sequence)
        for link in plan.checks:
            self._check(link)

    def _limit(self, bound: Bound, rule: Rule | None = None, applies: Node = TRUE) -> _Limit:
        def value(node: Node) -> Node:
            if not rule:
                return self.streams.value(node)
            node = rewrite(self.streams.formulas(node), lambda part: self._in_sweep(part, rule))
            node = self.streams.extract(node, (rule.loop,))
            return at_time(node, rule.loop.index, self._counter(rule))

        guard = TRUE if bound.guard is TRUE else value(bound.guard)
        natural = self.plan.signs.nonnegative(bound.value)
        return _Limit(bound.op, value(bound.value), applies & guard, bool(rule and rule.leads), natural)

    def _in_sweep(self, node: Node, rule: Rule) -> Node:
        """A recursion that reads its own a[1] cannot wait for the sweep to end. So the index has to seem to move."""
        if node.op == "element" and (index := node.args[0]).op == "num" and node not in self.streams.heads:
            return node.over(apply("max", index, apply("min", index, local(rule.loop.index))))
        return node

    def _counter(self, rule: Rule) -> Node:
        return tidy((T - self.streams.value(rule.shift)) / rule.stride)

    def _span(self, limits: list[_Limit], integer: bool) -> Span:
        ends, closed = [], []
        for sign, excluded, outer in ((1, "<", -INFINITY), (-1, ">", INFINITY)):
            end, side = outer, [limit for limit in limits if excluded not in limit.op]
            for limit in side:
                value, strict = limit.value, "=" not in limit.op
                if integer:
                    rounding = "floor" if (sign > 0) == strict else "ceil"
                    value = apply(rounding, value) + sign * strict
                elif strict:
                    value += abs(value) * (sign * _INSIDE)
                value = choose(limit.applies, value, outer)
                end = value if end is outer else apply("max" if sign > 0 else "min", end, value)
            ends.append(end)
            closed.append(integer or any("=" in limit.op for limit in side))
        natural = any(limit.natural and limit.applies is TRUE for limit in limits if "<" not in limit.op)
        return Span(ends[0], ends[1], closed[0], closed[1], not natural)

    def _scalar(self, key: Key, scalar: Scalar) -> None:
        limits = [self._limit(bound) for bound in scalar.bounds]
        span, horizons = self._span(limits, scalar.integer), self.plan.horizons
        if any(limit.op == "=" and limit.applies is TRUE for limit in limits):
            value = span.low
        elif key[0] in horizons[:1]:
            self.horizon_row = self.cube.rows
            value = span.clamp(Span(SHORTEST, LONGEST).clamp(self._evenly()))
        elif key[0] in horizons:
            low = larger(span.low, -LONGEST)
            count = smaller(span.high - low, LONGEST) + 1.999
            value = low + apply("floor", apply("exp", self.cube.coordinate() * apply("log", count))) - 1
        else:
            value = (span.whole_at if scalar.integer else span.at)(self.cube.coordinate())
            whole = [apply("ceil", value)] if scalar.node in self._counts and not scalar.integer else []
            for special in whole + self._special_values(scalar.node):
                taken = apply(">", self.cube.coordinate(), 0.85) & between(span.low, special, span.high)
                value = choose(taken, special, value)
        name = self.streams.heads.get(scalar.node, scalar.node)
        self.streams.definitions[name] = value
        if key[0] in horizons[:1]:
            self.horizon = name
        self.wishes[key] = name
        self.penalty += choose(apply("<", abs(name), INFINITY), 0, 2)
        if span.low is not -INFINITY and span.high is not INFINITY:
            self.penalty += shortfall(apply("<=", span.low, span.high))

    def _special_values(self, node: Node) -> list[Node]:
        """What an `if` or a premise tests it against with `=`. No random value would hit that."""
        later = {scalar.node for key, scalar in self.plan.scalars.items() if key not in self.wishes}
        pairs = [(link.left, link.right) for link in self.plan.shows if link.op == "!="] + self._tested
        others = dict.fromkeys(b for pair in pairs for a, b in (pair, pair[::-1]) if a is node and not b.free)
        ready = (b for b in others if not any(n in later or n.op in ("element", "fold") for n in walk(b)))
        return [self.streams.value(other) for other in ready][:4]

    def _evenly(self) -> Node:
        return SHORTEST + apply("floor", self.cube.coordinate() * (LONGEST - SHORTEST + 1))

    def _applies(self, rule: Rule, sequence: Sequence) -> Node:
        first, last = rule.ends
        gaps = (sequence.first - first, last - sequence.last)
        spans = all(self.plan.signs.nonnegative(tidy(gap)) for gap in gaps) or rule is sequence.covered
        counter = self._counter(rule)
        first, last = map(self.streams.extract, self.streams.formulas.ends(rule.loop.first, rule.loop.last))
        inside = TRUE if spans else between(first, counter, last)
        return inside if abs(rule.stride) == 1 else inside & apply("=", apply("floor", counter), counter)

    def _sequence(self, sequence: Sequence) -> None:
        name, integer, streams = sequence.unknown.name, sequence.unknown.integer, self.streams
        first, last = map(streams.extract, streams.formulas.ends(sequence.first, sequence.last))
        limits = [
            self._limit(b, rule, self._applies(rule, sequence))
            for rule in sequence.rules
            for b in rule.bounds
        ]
        limits += [self._limit(bound) for bound in sequence.range]
        span = self._span(limits, integer)
        value, chosen = self._element(sequence, limits, span, first, last)
        if any(rule.numerical for rule in sequence.rules):
            chosen = ONE  # the certifier cannot work these elements out
        self.slack[name] = f"{name}#slack"
        for head in sequence.heads:
            value = choose(apply("=", T, head), streams.heads[element(name, head)], value)
        start = lift(sequence.heads[0]) if sequence.heads else first
        streams.all[self.slack[name]] = Stream(self.slack[name], start, last, chosen, sequence.backward)
        streams.all[name] = Stream(name, start, larger(last, first - 1), value, sequence.backward)
        if sequence.rules or span.high is not INFINITY:
            tolerance = abs(span.high) * 1e-14 if len(limits) > len(sequence.range) + 1 else ZERO
            failed = apply("not", apply("<=", span.low, span.high + tolerance)) & between(first, T, last)
            count = streams.tally(name, first, last, ZERO, lambda old: old + choose(failed, 1, 0))
            streams.all[count.name].backward = sequence.backward
            self.penalty += count / (abs(last - first) + 1)

    def _element(
        self, sequence: Sequence, limits: list[_Limit], span: Span, first: Node, last: Node
    ) -> tuple[Node, Node]:
        """Element T, and what is not 0 if it does not follow a recursion with equality."""
        integer = sequence.unknown.integer

        @cache
        def slack(bounded: bool) -> Node:
            return self.cube.slack(
                first, last, Span(ZERO, ONE if bounded else INFINITY, False, bounded, False)
            )

        cases: list[tuple[Node, Node, Node]] = []
        for limit in sorted((limit for limit in limits if limit.leads), key=lambda limit: limit.op != "="):
            if limit.op == "=":
                cases.append((limit.applies, limit.value, ZERO))
            else:
                upper = "<" in limit.op
                edge, other = (span.high, span.low) if upper else (span.low, span.high)
                walls = [x for x in limits if x.applies is TRUE and ("<" if upper else ">") not in x.op]
                if walls:
                    share = smaller(slack(True), 1 if all("=" in wall.op for wall in walls) else 1 - _INSIDE)
                    value = edge - share * (edge - other)
                else:
                    share, size = slack(False), choose(apply("=", edge, 0), 1, abs(edge))
                    value = span.clamp(edge - share * size if upper else edge + share * size)
                cases.append((limit.applies, apply("floor", value) if integer else value, share))
            if limit.applies is TRUE:
                break
        else:
            if box := sequence.box:
                low, high = (self.streams.value(end) for end in box.ends)
                span = replace(
                    span, low=span.clamp(low), high=span.clamp(high), low_closed=True, high_closed=True
                )
            free = (span.whole_at if integer else span.at)(*self.cube.shape(first, last))
            cases.append((TRUE, free, ONE))
        _, value, chosen = cases.pop()
        for applies, other_value, share in reversed(cases):
            value, chosen = choose(applies, other_value, value), choose(applies, share, chosen)
        return value, chosen

    def _check(self, link: Link) -> None:
        formulas = self.streams.formulas
        missed = shortfall(apply(link.op, formulas(link.left), formulas(link.right)))
        missed = choose(TRUE if link.guard is TRUE else formulas(link.guard), missed, 0)
        for loop in reversed(link.loops):
            missed = fold("add", loop.index, *formulas.ends(loop.first, loop.last), missed)
        self.penalty += self.streams.extract(missed)
