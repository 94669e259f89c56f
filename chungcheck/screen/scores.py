"""What the screen says of each point: how near it comes to breaking each show.

A show is scored at one instance, the probe, whose indices are coordinates like any other. Every instance of
its last loop is compared too, but only to tell where another probe would be worth a try.
"""

from dataclasses import dataclass

from chungcheck.domain.signs import reads
from chungcheck.language.claim import Loop
from chungcheck.language.links import Link, summands
from chungcheck.language.tree import TRUE, ZERO, Node, apply, choose, element, lift, local, substitute, var
from chungcheck.screen.cube import AT, GOAL, LONGEST
from chungcheck.screen.points import Points, shortfall
from chungcheck.screen.rounding import error
from chungcheck.screen.shared import index_at, larger, smaller
from chungcheck.screen.streams import T, between
from chungcheck.screen.vector import INFINITY, NAN

# A fitness below these is that of a point with nothing to compare, or of one that is not admitted.
UNSCORED, REFUSED = -1e100, -1e200
STARVED = 1e60 * REFUSED  # of a point that ran out of fuel
_PLATEAU = 1e-9


@dataclass(frozen=True)
class Gauge:
    """Rises with the ratio of one link of a show, or with the share of one of its terms that is needed."""

    link: int
    term: int | None
    node: Node
    value: Node  # the ratio or the share itself


class Scores:
    def __init__(self, points: Points) -> None:
        self.points = points
        self.goals: list[Node] = []  # each is above 0 where a show is broken
        self.gauges: list[Gauge] = []
        self.suspicion: Node = -INFINITY  # the relative margin, beyond rounding error
        self.nearness: Node = -INFINITY  # how near the two sides of a strict show are to a tie
        self.close = ZERO  # 1 where doubles cannot tell
        self.undefined = ZERO
        self.worst: Node = -INFINITY  # the largest relative margin over the last loops, and its index
        self.worst_at = NAN
        self.probes: dict[str, Node] = {}
        self.sides: list[tuple[Node, Node, Node]] = []  # smaller side, larger side, error
        self.guards: list[Node] = []  # 1 where the probe is an instance that applies
        for number, link in enumerate(points.plan.shows):
            self._link(number, link)

    def fitness(self, penalty: Node) -> Node:
        score = self.goals[0]
        for number, goal in enumerate(self.goals[1:], 1):
            score = choose(apply("=", GOAL, number), goal, score)
        return choose(apply("=", penalty, 0), score, (smaller(penalty, 1e50) + 1) * REFUSED)

    def _probe(self, loop: Loop, first: Node, last: Node, is_last: bool) -> Node:
        if loop.index not in self.probes:
            u = self.points.cube.coordinate()
            index = choose(apply(">", u, 0.7), last, index_at(first, last, u / 0.7))
            name = self.probes[loop.index] = var(loop.index)
            self.points.plan.signs.integers.add(name.name)
            self.points.streams.definitions[name] = (
                choose(between(first, AT, last), AT, index) if is_last else index
            )
        return self.probes[loop.index]

    def _link(self, number: int, link: Link) -> None:
        streams = self.points.streams
        formulas, probes = streams.formulas, dict[Node, Node]()

        def value(node: Node, loops: tuple[Loop, ...] = ()) -> Node:
            return node if node is TRUE else streams.extract(substitute(formulas(node), probes), loops)

        small, op, large = link.ordered
        filled = TRUE
        for loop in link.loops:
            first, last = (
                streams.extract(substitute(e, probes)) for e in formulas.ends(loop.first, loop.last)
            )
            filled &= apply("<=", first, last)
            if loop is link.loops[-1]:
                inner = Loop(loop.index, first, last)
                self._sweep(inner, op, *(value(node, (inner,)) for node in (small, large, link.guard)))
            probes[local(loop.index)] = self._probe(loop, first, last, loop is link.loops[-1])
        guard = filled & value(link.guard)
        scale = sum((abs(value(part)) for side in (small, large) for part in summands(side)), lift(1e-290))
        terms = [value(term) for term in link.terms]
        start = self._start(small)
        start = start and value(start)
        self._compare(number, op, value(small), value(large), guard, scale, terms, start)

    def _start(self, side: Node) -> Node | None:
        """The side as it would be if no sequence had moved from its first element."""
        sequences, found = self.points.plan.sequences, [node for node, _ in reads([side])]
        if not found or not all(
            sequences[node.name].heads and sequences[node.name].covered for node in found
        ):
            return None
        return substitute(side, {node: element(node.name, sequences[node.name].heads[0]) for node in found})

    def _sweep(self, loop: Loop, op: str, small: Node, large: Node, guard: Node) -> None:
        streams = self.points.streams
        margin = choose(guard, _gap(op, small, large) / (abs(small) + abs(large) + 1e-280), NAN)
        first, last, margin, delay = streams.aligned(loop, margin)
        key = (margin, first, last)
        margin = choose(between(first, T, last), margin, NAN)
        worst = streams.tally(key, first, last, -INFINITY, lambda old: larger(margin, old))
        better = apply(">", margin, Node("previous", name=worst.name))
        at = streams.tally((key, "at"), first, last, NAN, lambda old: choose(better, T, old))
        self.worst_at = choose(apply(">", worst, self.worst), at - delay, self.worst_at)
        self.worst = larger(worst, self.worst)

    def _compare(
        self,
        number: int,
        op: str,
        small: Node,
        large: Node,
        guard: Node,
        scale: Node,
        terms: list[Node],
        start: Node | None,
    ) -> None:
        noise = error(apply("sub", small, large), self.points.plan.signs.integers, LONGEST) * 4 + 1e-290
        gap = _gap(op, small, large)
        margin = choose(guard, (gap - noise) / scale, NAN)
        self.sides.append((small, large, noise))
        self.guards.append(choose(guard, 1, 0))
        self.suspicion = larger(margin, self.suspicion)
        if op in ("<", "!="):
            distance = abs(gap) if ZERO in (small, large) else abs(gap) / scale
            self.nearness = larger(choose(guard, -distance, NAN), self.nearness)
        finite = apply("<", abs(gap), INFINITY)
        self.close = choose(guard & finite & apply("not", apply(">", abs(gap), noise)), 1, self.close)
        self.undefined = choose(guard & apply("not", finite), 1, self.undefined)
        overall, ratio = margin, choose(apply(">", large, 0), small / large, NAN)
        if op in ("<", "<=") and ZERO not in (small, large):
            # A logarithm still has a slope where one side is far below the other.
            quotient = choose(apply(">", large, 0), (small - noise) / large, large / (small - noise))
            overall = choose(apply(">", quotient, 0), apply("log", quotient), margin * 1000)
        self.gauges.append(Gauge(number, None, choose(guard & apply(">", large, 0), overall, NAN), ratio))
        # As the steps go to 0, most bounds tend to ratio 1. These scores fall on that plateau.
        excess = gap - noise - scale * _PLATEAU
        goals = [overall, *(excess / abs(term) for term in terms)]
        if start:
            moved = abs(small - start) / (abs(small) + abs(start) + 1e-290)
            goals += [excess / (abs(term) * moved) for term in terms or [large]]
        if "num" in (small.op, large.op) or op == "!=":
            goals.append(gap - noise)
        idle = ZERO if guard is TRUE else shortfall(guard)
        self.goals += [choose(guard, larger(goal, UNSCORED), (idle + 2) * UNSCORED) for goal in goals]
        for position, term in enumerate(terms):
            share = choose(guard & apply(">", term, 0), (gap - noise) / term, NAN)
            self.gauges.append(Gauge(number, position, share, gap / term + 1))


def _gap(op: str, small: Node, large: Node) -> Node:
    difference = small - large
    return abs(difference) if op == "=" else -abs(difference) if op == "!=" else difference
