"""The plan of a claim: which assumption bounds what, and what is left to check."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product

from chungcheck.domain import scalars
from chungcheck.domain.linear import linear, offset, tidy
from chungcheck.domain.sequences import Rules, Sequence
from chungcheck.domain.signs import INF, Signs, as_float, reads, reads_of
from chungcheck.domain.solve import Bound
from chungcheck.language import limits
from chungcheck.language.claim import Claim, Key, Loop, Range
from chungcheck.language.errors import ClaimError
from chungcheck.language.expand import Expander
from chungcheck.language.links import Link, links, show_links
from chungcheck.language.tree import (
    ONE,
    TRUE,
    ZERO,
    Node,
    apply,
    element,
    lift,
    local,
    rewrite,
    substitute,
    var,
    walk,
)

_MOST_HEADS = 16
SHORT_LOOP = 64
_FAR = 50_000  # an index
_PLACES = 4  # of the ends of a horizon, so that 10^6 is not 1000000.000000001


def key_of(node: Node) -> Key:
    return node.name, offset(node.args[0]) if node.args else None


def plan_of(claim: Claim) -> Plan:
    return _cached(claim, id(claim))  # equal claims may stand at different places in different files


@lru_cache(maxsize=32)
def _cached(claim: Claim, identity: int) -> Plan:
    return Plan(claim)


class Plan:
    """scalars    variables, and the elements that start recursions, each with its bounds
    sequences  the bounds on every other element
    checks     the assumptions that the bounds do not guarantee
    horizons   the integers that say how long loops run, the main one first
    """

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.sequences: dict[str, Sequence]
        self.checks: list[Link]
        expander = Expander(claim.lets)
        self.ranges = {name: expander.range(unknown.range) for name, unknown in claim.unknowns.items()}
        self.boxes = {name: expander.range(box) for name, box in claim.search}
        self.signs = Signs(self.ranges, (name for name, unknown in claim.unknowns.items() if unknown.integer))
        self.shows = [_tidied(link) for link in show_links(claim, expander)]
        self.assumed = [
            _tidied(link) for statement in claim.assumptions for link in links(statement, expander)
        ]
        variables = [var(name) for name, unknown in claim.unknowns.items() if not unknown.sequence]
        given = [link for variable in variables for link in self._within(variable)] + self.assumed
        for link in given + self.shows:
            self.signs.learn_loops(link.loops, *link.nodes)
        for link in given:
            self.signs.learn(link)
        self.horizons = self._horizons()
        ends = {node for link in given for node, _ in reads(link.nodes[3:])}
        given = self._plan_sequences(given, {node for node in ends if node.args[0].op == "num"})
        solved = {rule.bounds[0].link for sequence in self.sequences.values() for rule in sequence.rules}
        for link in self.checks:
            if link.op == "=" and link.statement and link not in solved and any(reads(link.nodes[3:])):
                message = "the search cannot follow this equation, because its loop ends at an element"
                raise ClaimError(message, link.statement.place, "declare `integer n`, and end the loop at n")
        heads = [
            element(name, index) for name, sequence in self.sequences.items() for index in sequence.heads
        ]
        given += [link for head in heads for link in self._within(head)]
        hints = [hint for link in self.checks for hint in self._at_the_ends(link)]
        plain = [link for link in given if self._is_scalar(link)]
        planned, unsolved = scalars.assign(variables + heads, plain, hints, self.signs, self._reluctance)
        self.checks += unsolved
        self.scalars = {key_of(scalar.node): scalar for scalar in planned}
        for link in given:
            if link not in plain:
                variable, op, value = self._late(link, given)
                if op:
                    self.scalars[key_of(variable)].bounds.append(Bound(op, value, link.guard, link, True))
                else:
                    self.checks.append(link)
        for name in self.horizons:
            if self.shortest(name) > limits.HORIZON:
                message = f"{name} is at least {self.shortest(name):.3g}; a horizon may be {limits.HORIZON:,}"
                raise ClaimError(message, claim.unknowns[name].place)

    def is_head(self, node: Node) -> bool:
        return node.op == "element" and offset(node.args[0]) in self.sequences[node.name].heads

    def shortest(self, name: str) -> float:
        """What is known, without a point, of how small a variable can be."""
        lows = [b.value for b in self.scalars[name, None].bounds if "<" not in b.op and b.guard is TRUE]
        return round(max((self.signs.interval(low)[0] for low in lows), default=-INF), _PLACES)

    @property
    def least_horizon(self) -> float:
        return max([0, *map(self.shortest, self.horizons)])

    @cached_property
    def has_short_loops(self) -> bool:
        """Whether no horizon makes a loop long, as with the log2(K) epochs of the doubling trick."""
        widest = Range(ONE, lift(limits.HORIZON), False, False)
        signs = Signs(self.ranges | dict.fromkeys(self.horizons, widest), self.signs.integers)
        signs.loops = self.signs.loops
        ends = [end for loop in signs.loops.values() for end in (loop.first, loop.last)]
        ends += [sequence.last for sequence in self.sequences.values()]
        return bool(self.horizons) and all(max(map(abs, signs.interval(end))) <= SHORT_LOOP for end in ends)

    @property
    def is_sparse(self) -> bool:
        """Whether short runs read far elements, such as b[k + 1e6]. A sweep would pass all those between."""
        signs, everything = self.signs, self.assumed + self.shows
        found = (read for link in everything for read in reads_of(link))
        indices = [signs.extreme(node.args[0], 1, loops) for node, loops in found]
        # A horizon may grow up to a fixed index, but does not catch up with one that moves.
        moving = [index for index in indices if index.op != "num" or not self.horizons]
        reach = max(map(self._least_size, moving), default=0)
        if reach < _FAR:
            return False
        lengths = [loop.last - loop.first for link in everything for loop in link.loops]
        lengths += [n.args[1] - n.args[0] for link in everything for n in walk(*link.nodes) if n.op == "fold"]
        return 100 * max([self.least_horizon, *map(self._least_size, lengths)]) < reach

    def _least_size(self, node: Node) -> float:
        """Roughly: a variable without a lower bound counts as 0."""
        return max(self.signs.interval(tidy(node))[0], as_float(Fraction(linear(node).get(ONE, 0))))

    def longest(self, name: str) -> float:
        highs = [b.value for b in self.scalars[name, None].bounds if ">" not in b.op and b.guard is TRUE]
        return round(min((self.signs.interval(high)[1] for high in highs), default=INF), _PLACES)

    def _within(self, node: Node) -> list[Link]:
        ranges = [self.ranges[node.name], self.boxes.get(node.name, Range())]
        return [
            Link(node, c.op, c.args[1], origins=(self.claim.unknowns[node.name],))
            for bounds in ranges
            for c in bounds.conditions(node)
        ]

    def _horizons(self) -> list[str]:
        lasts = [loop.last for loop in self.signs.loops.values()]
        others = [loop.first for loop in self.signs.loops.values()]
        others += [node.args[0] for link in self.assumed + self.shows for node, _ in reads(link.nodes)]
        weights: Counter[str] = Counter()
        for weight, root in [*product([100], lasts), *product([1], others)]:
            weights.update(
                {n.name: weight for n in walk(root) if n.op == "var" and n.name in self.signs.integers}
            )
        # An index that is capped by another, as k by K, is not the length of the run.
        capped = {name for name in weights for end in [self.ranges[name].high] if end and end.op != "num"}
        return sorted(weights, key=lambda name: (name in capped, -weights[name]))

    def _reluctance(self, node: Node) -> int:
        """Integers, and most of all horizons and pinned values, are chosen first and the reals fit around them."""
        box = self.boxes.get(node.name)
        if box and box.low is box.high:
            return 4
        return (
            (node.name in self.signs.integers)
            + (node.name in self.horizons)
            + ([node.name] == self.horizons[:1])
        )

    def _is_scalar(self, link: Link) -> bool:
        return not link.loops and all(self.is_head(node) for node, _ in reads(link.nodes))

    def _late(self, link: Link, given: list[Link]) -> tuple[Node, str, Node]:
        """A variable that this link alone ties to a sequence, as in M >= max(...), is chosen after it."""
        others = [n for other in given if other is not link and other.right.op != "num" for n in other.nodes]
        others += [end for name in self.sequences for end in self.ranges[name].ends]
        others += [other.left for other in given if other is not link and other.left.op != "var"]
        small, op, large = link.ordered
        for variable, side, value in ((small, op, large), (large, op.replace("<", ">"), small)):
            alone = variable.op == "var" and variable not in walk(value, link.guard, *others)
            if alone and not link.loops and op != "!=" and variable.name not in self.horizons:
                return variable, side, value
        return ZERO, "", ZERO

    def _plan_sequences(self, given: list[Link], ends: set[Node]) -> list[Link]:
        """Returns the links that are for the scalars. A rule's loop may end at those of `ends` that are heads."""
        self.sequences = {
            name: Sequence(unknown, _bounds(self.ranges[name]), self.boxes.get(name))
            for name, unknown in self.claim.unknowns.items()
            if unknown.sequence
        }
        rules = Rules(self.sequences, self.signs, ends)
        indices = {link: [node.args[0] for node, _ in reads(link.nodes)] for link in given}
        late = [link for link in given if indices[link] and self._late(link, given)[1]]
        moving = [k for k in given if k not in late and (k.loops or any(i.op != "num" for i in indices[k]))]
        self.checks = rules.assign(moving)
        ranges = [bound.link for sequence in self.sequences.values() for bound in sequence.range]
        for sequence in self.sequences.values():
            self._measure(sequence, given + self.shows + ranges)
        if (heads := set(filter(self.is_head, ends))) != ends:  # only the rules tell which they are
            return self._plan_sequences(given, heads)
        fixed = [link for link in given if link not in late + moving and not self._is_scalar(link)]
        self.checks += rules.assign(fixed)
        rules.leave_room()
        for sequence in self.sequences.values():
            if sequence.unknown.monotone:
                rules.add_monotone(sequence, sequence.first - len(sequence.heads[:1]), sequence.last)
        return [link for link in given if link not in moving + fixed]

    def _measure(self, sequence: Sequence, everything: list[Link]) -> None:
        """Find the indices that are read, and which of them no rule can reach."""
        signs, name = self.signs, sequence.unknown.name
        found = [(n.args[0], loops) for k in everything for n, loops in reads_of(k) if n.name == name]
        lows, highs = ([signs.extreme(index, sign, loops) for index, loops in found] for sign in (-1, 1))
        least = min((signs.interval(low)[0] for low in lows), default=0)
        lowest = int(min(max(0, least), limits.HORIZON))  # it may be beyond the range of doubles
        starts = [offset(rule.ends[0]) for rule in sequence.rules]
        start = min((start or 0 for start in starts), default=lowest + 1)
        sequence.first = lift(lowest)
        if sequence.rules and not sequence.backward and start - lowest <= _MOST_HEADS:
            sequence.heads = list(range(lowest, start))
        elif not sequence.rules:
            literal = {offset(index) for index, _ in found}
            count = next(n for n in range(_MOST_HEADS + 1) if lowest + n not in literal or n == _MOST_HEADS)
            sequence.heads = list(range(lowest, lowest + count))
        if sequence.unknown.monotone:
            del sequence.heads[1:]
        sequence.first += len(sequence.heads)
        highs = [high for high in highs if offset(high) not in sequence.heads]
        sequence.last = signs.outermost(highs or [sequence.first - 1], 1)
        for rule in sequence.rules:
            first, last = rule.ends
            spans = offset(first, sequence.first) == 0 and all(
                signs.nonnegative(tidy(last - h)) for h in highs
            )
            certain = any(bound.guard is TRUE for bound in rule.bounds[:1])
            if rule.leads and rule.stride == 1 and spans and certain:
                sequence.covered = sequence.covered or rule

    def _at_the_ends(self, link: Link) -> list[Link]:
        """A cap on every step size is most often decided at the first or the last one."""
        if len(link.loops) != 1 or any(reads(link.nodes)):
            return []
        loop = link.loops[0]
        filled = apply("<=", loop.first, loop.last)
        guard = link.guard & (TRUE if self.signs.nonnegative(tidy(loop.last - loop.first)) else filled)
        ends = [{local(loop.index): end} for end in (loop.first, loop.last)]
        return [
            Link(substitute(link.left, end), link.op, substitute(link.right, end), substitute(guard, end))
            for end in ends
        ]


def _bounds(bounds: Range) -> list[Bound]:
    return [Bound(c.op, c.args[1], TRUE, Link(ZERO, c.op, c.args[1])) for c in bounds.conditions(ZERO)]


def _tidied(link: Link) -> Link:
    """With equal indices spelled alike."""

    def rule(node: Node) -> Node:
        if node.op == "fold":
            return node.over(tidy(node.args[0]), tidy(node.args[1]), node.args[2])
        return node.over(tidy(node.args[0])) if node.op == "element" else node

    left, right, guard = (rewrite(node, rule) for node in link.nodes[:3])
    loops = tuple(
        Loop(loop.index, *(tidy(rewrite(e, rule)) for e in (loop.first, loop.last))) for loop in link.loops
    )
    return replace(link, left=left, right=right, guard=guard, loops=loops)
