"""Conditions taken apart into single comparisons, for whatever has to measure them."""

from dataclasses import dataclass, field

from chungcheck.language.claim import Claim, Loop, Statement, Unknown
from chungcheck.language.expand import Expander
from chungcheck.language.tree import COMPARISONS, FLIPPED, NEGATED, TRUE, Node, apply


@dataclass(frozen=True)
class Link:
    """`left op right`, wherever `guard` holds. Its `let`s are written out."""

    left: Node
    op: str
    right: Node
    guard: Node = TRUE
    loops: tuple[Loop, ...] = ()
    statement: Statement | None = field(default=None, hash=False)  # as it was typed; None for a RANGE
    # The lines that it follows from.
    origins: tuple[Statement | Unknown, ...] = field(default=(), compare=False)

    @property
    def ordered(self) -> tuple[Node, str, Node]:
        """With the side that should be smaller first."""
        return (
            (self.right, FLIPPED[self.op], self.left) if ">" in self.op else (self.left, self.op, self.right)
        )

    @property
    def terms(self) -> list[Node]:
        """The terms of the bound, if it has several."""
        terms = summands(self.ordered[2]) if self.op not in ("=", "!=") else []
        return terms if len(terms) > 1 else []

    @property
    def nodes(self) -> list[Node]:
        ends = (end for loop in self.loops for end in (loop.first, loop.last))
        return [self.left, self.right, self.guard, *ends]


def summands(node: Node) -> list[Node]:
    if node.op == "add":
        return summands(node.args[0]) + summands(node.args[1])
    if node.op == "sub":
        return summands(node.args[0]) + [-term for term in summands(node.args[1])]
    return [node]


def plain(condition: Node, negate: bool = False) -> Node:
    """The condition, or its negation, in comparisons, `and` and `or` alone."""
    op, args = condition.op, condition.args
    if op in COMPARISONS:
        return apply(NEGATED[op], *args) if negate else condition
    if op == "not":
        return plain(args[0], not negate)
    both = (op == "and") != negate
    return apply("and" if both else "or", plain(args[0], negate != (op == "implies")), plain(args[1], negate))


def links(statement: Statement, expander: Expander) -> list[Link]:
    expanded = expander.statement(statement)

    def split(condition: Node, guard: Node) -> list[Link]:
        first, second = condition.args
        if condition.op == "and":
            return split(first, guard) + split(second, guard)
        if condition.op == "or":
            return split(second, guard & plain(first, negate=True))
        return [Link(first, condition.op, second, guard, expanded.loops, statement, (statement,))]

    return split(plain(expanded.condition), TRUE)


def show_links(claim: Claim, expander: Expander) -> list[Link]:
    return [link for show in claim.shows for link in links(show, expander)]
