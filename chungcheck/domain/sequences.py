"""Deciding which element each assumption on sequences bounds, so that elements can be built in order."""

from dataclasses import dataclass, field, replace

from chungcheck.domain.linear import linear, offset, tidy, total
from chungcheck.domain.scalars import consequences
from chungcheck.domain.signs import INF, Interval, Signs, reads, reads_of
from chungcheck.domain.solve import Bound, solve, solve_numerically
from chungcheck.language.claim import Loop, Range, Unknown
from chungcheck.language.links import Link
from chungcheck.language.operations import EMPTY_FOLD
from chungcheck.language.tree import (
    TRUE,
    Node,
    apply,
    choose,
    element,
    lift,
    local,
    rewrite,
    substitute,
    walk,
)


@dataclass(frozen=True)
class Rule:
    """`bounds` on element `stride*k + shift` of a sequence, for each k of `loop`."""

    sequence: str
    loop: Loop
    stride: int
    shift: Node
    bounds: tuple[Bound, ...]
    complete: bool
    reach: tuple[tuple[str, Interval], ...]  # each sequence that it reads, and how far from its own index
    leads: bool  # a recursion, which the element follows with equality unless it takes slack

    @property
    def numerical(self) -> bool:
        return self.bounds[0].value.op == "root"

    def index(self, k: Node) -> Node:
        return tidy(k * self.stride + self.shift)

    @property
    def ends(self) -> tuple[Node, Node]:
        first, last = self.index(self.loop.first), self.index(self.loop.last)
        return (first, last) if self.stride > 0 else (last, first)


@dataclass
class Sequence:
    unknown: Unknown
    range: list[Bound]
    box: Range | None  # where a `search` line puts its free elements
    rules: list[Rule] = field(default_factory=list)
    backward: bool = False
    heads: list[int] = field(default_factory=list)  # elements that are planned as scalars
    first: Node = field(default_factory=lambda: lift(0))  # the lowest index read, heads aside
    last: Node = field(default_factory=lambda: lift(0))
    covered: Rule | None = None  # the recursion that sets every element but the heads


class Rules:
    """Accepts a rule only if all elements can still be built in one pass over the indices."""

    def __init__(self, sequences: dict[str, Sequence], signs: Signs, heads: set[Node]) -> None:
        """`heads` are the elements that the ends of a rule's loop may read."""
        self.sequences, self.signs, self.heads = sequences, signs, heads
        self._count = 0

    def assign(self, links: list[Link]) -> list[Link]:
        """Returns the links that are left to check."""
        ends = [link for link in links if not link.loops]
        terminal = {node.name for link in ends for node, _ in reads(link.nodes) if node.args[0].op != "num"}
        found: dict[Link, Rule] = {}
        for link in links:
            if link.left.op == "element" and (rule := self._accept(link, link.left, direct=True)):
                found[link] = rule
        for link in links:
            if (
                link not in found
                and link.left.op == "element"
                and (link.op == "=" or link.left.name in terminal)
            ):
                rule = self._accept(link, link.left, direct=True, backward=True)
                found |= {link: rule} if rule else {}
        for link in links:
            if link not in found and (rule := self._for_newest(link)):
                found[link] = rule
        for sequence in self.sequences.values():
            sequence.rules.sort(
                key=lambda rule: links.index(rule.bounds[0].link) if rule.bounds[0].link in links else -1
            )
        return [link for link in links if link not in found or not found[link].complete]

    def add_monotone(self, sequence: Sequence, first: Node, last: Node) -> None:
        k = self._fresh()
        name, loop = sequence.unknown.name, Loop(k.name, first + 1, last)
        link = Link(element(name, k), sequence.unknown.order, element(name, k - 1), loops=(loop,))
        self._accept(link, link.left, direct=True, hint=True)

    def leave_room(self) -> None:
        """Cap a free element that would push a recursion out of its range, as s in r[k+1] <= r[k] - s[k]."""
        for sequence in list(self.sequences.values()):
            for rule in [rule for rule in sequence.rules if rule.leads and not rule.numerical]:
                for link in consequences([*rule.bounds, *sequence.range], self.signs):
                    link = replace(link, loops=(rule.loop,))
                    for node, _ in reads(link.nodes):
                        free = not any(other.leads for other in self.sequences[node.name].rules)
                        if free and self._accept(link, node, hint=True):
                            break

    def _for_newest(self, link: Link) -> Rule | None:
        order = list(self.sequences)
        targets = []
        for node, loops in reads_of(link):
            index = self.signs.extreme(node.args[0], 1, loops[len(link.loops) :])
            form = linear(index)
            moving = bool(index.free) if link.loops else index.op != "num"
            unset = not any(rule.leads for rule in self.sequences[node.name].rules)
            shift = form.get(lift(1), 0)
            targets.append(((moving, unset, shift, order.index(node.name)), element(node.name, index)))
        for _, target in sorted(dict.fromkeys(targets), key=lambda pair: pair[0], reverse=True)[:6]:
            backward = self.sequences[target.name].backward
            if rule := self._accept(link, target, backward=backward, implicit=True):
                return rule
        return None

    def _fresh(self) -> Node:
        self._count += 1
        return local(f"#k{self._count}")

    def _accept(
        self,
        link: Link,
        target: Node,
        direct: bool = False,
        backward: bool = False,
        hint: bool = False,
        implicit: bool = False,
    ) -> Rule | None:
        rule = self._rule(link, target, direct, implicit)
        if rule is None or (hint and not rule.complete):
            return None
        rule = replace(rule, leads=rule.leads and not hint)
        sequence = self.sequences[rule.sequence]
        before = sequence.backward
        sequence.rules.append(rule)
        sequence.backward |= backward
        if self._buildable():
            return rule
        sequence.rules.pop()
        sequence.backward = before
        return None

    def _rule(self, original: Link, target: Node, direct: bool, implicit: bool) -> Rule | None:
        link = original
        if not link.loops:
            link, target = self._as_loop(link, target)
        if len(link.loops) > 1:
            return None
        self.signs.learn_loops(link.loops)
        form = linear(target.args[0])
        stride = form.pop(local(link.loops[0].index), 0)
        shift = total(form)
        if not stride or stride.denominator > 1 or shift.free or shift.reads:
            return None
        # A running sum takes its length from the ends of the loop, before the screen has any element.
        usable = () if any(node.op == "fold" and node.free for node in walk(*link.nodes)) else self.heads
        if any(node not in usable for node, _ in reads(link.nodes[3:])):
            return None
        if not direct:
            link = self._exposed(link, target)
        if direct and target in {node for node, _ in reads([link.right])}:
            return None
        solution = solve(link, target, self.signs)
        if not solution and implicit:
            solution = solve_numerically(link, target, self.signs)
        if not solution or not solution.bounds:
            return None
        roots = [node for bound in solution.bounds for node in (bound.value, bound.guard)]
        self.signs.learn_loops((), *roots)
        reach = tuple(
            (node.name, self.signs.reach(node.args[0], target.args[0], loops))
            for node, loops in reads(roots, link.loops)
        )
        bounds = tuple(replace(bound, link=original) for bound in solution.bounds)
        leads = bool(reach) or link.op == "="
        return Rule(target.name, link.loops[0], int(stride), shift, bounds, solution.complete, reach, leads)

    def _as_loop(self, link: Link, target: Node) -> tuple[Link, Node]:
        """An assumption on a[K] alone becomes one on a[k], for k in K..K."""
        k, index = self._fresh(), target.args[0]

        def relative(place: Node) -> Node:
            distance = offset(place, index)
            return place if distance is None or (distance and index.op == "num") else tidy(k + distance)

        def rule(node: Node) -> Node:
            if node.op == "fold":
                return node.over(node.args[0], relative(node.args[1]), node.args[2])
            return node.over(relative(node.args[0])) if node.op == "element" else node

        left, right, guard = (rewrite(node, rule) for node in link.nodes)
        return Link(left, link.op, right, guard, (Loop(k.name, index, index),)), element(target.name, k)

    def _exposed(self, link: Link, target: Node) -> Link:
        """Take the last term out of each sum that ends on the target."""

        def rule(node: Node) -> Node:
            if node.op == "element":
                return (
                    target if node.name == target.name and offset(node.args[0], target.args[0]) == 0 else node
                )
            if node.kind not in EMPTY_FOLD:
                return node
            first, last, body = node.args
            term = rewrite(substitute(body, {local(node.name): last}), rule)
            if target not in {read for read, _ in reads([term])}:
                return node
            filled = self.signs.reach(last, first, link.loops)[0] >= 0
            term = choose(TRUE if filled else apply("<=", first, last), term, EMPTY_FOLD[node.kind])
            return apply(node.kind, node.over(first, tidy(last - 1), body), term)

        return replace(link, left=rewrite(link.left, rule), right=rewrite(link.right, rule))

    def _buildable(self) -> bool:
        """Sequences that depend on each other may not read ahead, or each other at the same index in a circle."""
        edges = [
            (name, other, -low if sequence.backward else high)
            for name, sequence in self.sequences.items()
            for rule in sequence.rules
            for other, (low, high) in rule.reach
        ]
        depends = closure({(a, b) for a, b, _ in edges})
        level = closure({(a, b) for a, b, ahead in edges if -1 < ahead < INF})
        for a, b, ahead in edges:
            turned = self.sequences[a].backward != self.sequences[b].backward
            if (b, a) in depends and (ahead > 0 or turned or (a, a) in level):
                return False
        return True


def closure(pairs: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Warshall's algorithm: the pairs that a chain of the given ones joins."""
    after: dict[str, set[str]] = {}
    for a, b in pairs:
        after.setdefault(a, set()).add(b)
    for middle, beyond in after.items():
        for reached in after.values():
            if middle in reached:
                reached |= beyond
    return {(a, b) for a, reached in after.items() for b in reached}
