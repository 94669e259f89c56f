"""From statements about all indices to those instances that a goal is likely to need."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product

from chungcheck.domain.linear import linear, tidy
from chungcheck.language.claim import Loop, Range, Unknown
from chungcheck.language.expand import Expander
from chungcheck.language.operations import EMPTY_FOLD
from chungcheck.language.tree import TRUE, Node, apply, local, walk
from chungcheck.prove.defined import every, implies, whole, within

_MOST_INSTANCES = 12


def at(node: Node, index: str, value: Node) -> Node:
    """With `value` for the local `index`. No fold in `node` may bind a local of `value`."""
    done: dict[Node, Node] = {}

    def visit(part: Node) -> Node:
        if index in part.free and part not in done:
            args = [visit(arg) for arg in part.args]
            if part.op == "fold" and part.name == index:
                args[2] = part.args[2]
            done[part] = value if part.op == "local" else part.over(*args)
        return done.get(part, part)

    return visit(node)


@dataclass(frozen=True)
class Universal:
    """`condition` holds at all integers in the ranges of `loops`."""

    condition: Node
    loops: tuple[Loop, ...] = ()

    def at(self, indices: Sequence[Node]) -> tuple[Node, Node]:
        """That the indices are in range, and the condition there."""
        inside = every([within(loop.first, local(loop.index), loop.last) for loop in self.loops])
        condition = self.condition
        for loop, index in zip(self.loops, indices, strict=True):
            inside, condition = at(inside, loop.index, index), at(condition, loop.index, index)
        return inside, condition

    def instance(self, indices: Sequence[Node]) -> Node:
        inside, condition = self.at(indices)
        return implies(every([*map(whole, indices), inside]), condition)

    def matches(self, about: Sequence[Node], counters: Sequence[Node]) -> Iterator[tuple[Node, ...]]:
        """The indices at which it speaks of an element or a fold that stands in `about`."""
        wanted = [place for place in _places(about) if not place[1].free]
        choices = []
        for loop in self.loops:
            k = local(loop.index)
            own = [
                (f, i) for f, i in _places([self.condition]) if i.free == {k.name} and linear(i).get(k) == 1
            ]
            found = [tidy(index - (i - k)) for family, index in wanted for f, i in own if f == family]
            found += [] if own else [*counters, loop.first, loop.last]
            choices.append([index for index in dict.fromkeys(found) if not index.free])
        return islice(product(*choices), _MOST_INSTANCES)


def _places(roots: Iterable[Node]) -> Iterator[tuple[object, Node]]:
    """Each element and fold, as what it is a value of, and at which index."""
    for node in walk(*roots):
        if node.op in ("element", "fold"):
            yield (node.name, node.kind, *node.args[2:]), node.args[node.op == "fold"]


class Canonical(Expander):
    """Names the index of a fold by how deep the fold is, so that equal folds are one node."""

    def expression(self, node: Node, scope: Mapping[str, Node] | None = None) -> Node:
        expanded = super().expression(node, scope)
        if node.op != "fold":
            return expanded
        inner = (int(part.name[1:]) for part in walk(*expanded.args) if part.op == "fold")
        name = f"#{1 + max(inner, default=0)}"
        body = at(expanded.args[2], expanded.name, local(name))
        return Node("fold", (*expanded.args[:2], body), name, node.kind)


def closed(op: str, roots: Iterable[Node]) -> list[Node]:
    return [node for node in walk(*roots) if node.op == op and not node.free]


def shorter(fold: Node) -> Node:
    return fold.over(fold.args[0], tidy(fold.args[1] - 1), fold.args[2])


def unrolled(fold: Node, fresh: Callable[[], Node]) -> list[Node]:
    """A fold in terms of a shorter one. A minimum or maximum is also one of its terms."""
    first, end, body = fold.args
    last = apply("floor", end)

    def term(index: Node) -> Node:
        return at(body, fold.name, index)

    filled, rest = whole(first) & apply("<=", first, last), shorter(fold)
    if fold.kind in EMPTY_FOLD:
        empty = [
            implies(apply(">", first, f.args[1]), apply("=", f, EMPTY_FOLD[fold.kind])) for f in (fold, rest)
        ]
        return [*empty, implies(filled, apply("=", fold, apply(fold.kind, rest, term(last))))]
    witness, order = fresh(), ">=" if fold.kind == "max" else "<="
    ends = [apply(order, fold, term(index)) for index in (first, last)]
    return [implies(filled, every([within(first, witness, last), apply("=", fold, term(witness)), *ends]))]


def in_order(sequence: Unknown, elements: Sequence[Node]) -> Iterator[Node]:
    for a, b in combinations([node for node in elements if node.name == sequence.name], 2):
        for early, late in ((a, b), (b, a)) if sequence.monotone else ():
            yield implies(apply("<=", early.args[0], late.args[0]), apply(sequence.order, late, early))


def in_range(bounds: Range, element: Node) -> Node:
    """Only elements that are read have to be in their range. Where it is not empty, all may be taken to be."""
    filled = apply("<" if bounds.low_open or bounds.high_open else "<=", *bounds.ends)
    return implies(filled if bounds.low and bounds.high else TRUE, every(bounds.conditions(element)))
