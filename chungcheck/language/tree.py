"""Expressions and conditions, as immutable trees.

Equal trees are one object, so comparing, hashing and sharing sub-expressions cost nothing.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any
from weakref import ref

COMPARISONS = ("<", "<=", ">", ">=", "=", "!=")
CONDITIONS = (*COMPARISONS, "and", "or", "not", "implies")
FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "=": "!=", "!=": "="}

# Not a WeakValueDictionary, whose lookups and callbacks run in Python: a screen makes thousands of nodes.
_NODES: dict[tuple[object, ...], ref[Node]] = {}
_NOUGHT, _NONE = Fraction(0), frozenset[str]()


class Node:
    """`op` applied to `args`. It is an operation of `operations.py`, a condition, or one of:

    num      the number `value`
    var      the declared variable `name`
    local    the parameter or loop index `name`
    element  element args[0] of the sequence `name`
    call     the `let` called `name`, at `args`
    if       args[1] if args[0] holds, else args[2]
    fold     operation `kind` over args[2], as the index `name` runs from args[0] to args[1]
    """

    __slots__ = ("__weakref__", "args", "depth", "free", "kind", "name", "op", "reads", "value")
    op: str
    args: tuple[Node, ...]
    name: str
    kind: str
    value: Fraction
    free: frozenset[str]  # the locals that it depends on
    reads: bool  # whether there is an element in it
    depth: int

    def __new__(
        cls, op: str, args: tuple[Node, ...] = (), name: str = "", kind: str = "", value: Fraction | int = 0
    ) -> Node:
        return _interned(op, args, name, kind, value.as_integer_ratio())

    def __reduce__(self) -> tuple[Any, ...]:
        return Node, (self.op, self.args, self.name, self.kind, self.value)

    def __repr__(self) -> str:
        if self.op == "num":
            return str(self.value)
        parts = [part for part in (self.kind, self.name) if part] + [repr(arg) for arg in self.args]
        return f"{self.op}({', '.join(parts)})"

    def over(self, *args: Node) -> Node:
        """The same operation on other arguments."""
        if args == self.args:
            return self
        return _interned(self.op, args, self.name, self.kind, self.value.as_integer_ratio())

    # The operators drop zeros and ones. They build derived formulas; the reader keeps what was typed.
    def __add__(self, other: Operand) -> Node:
        other = lift(other)
        if self.op == other.op == "num":
            return lift(self.value + other.value)
        return self if other is ZERO else other if self is ZERO else _interned("add", (self, other))

    def __sub__(self, other: Operand) -> Node:
        other = lift(other)
        if other.op == "num" and self.op == "num":
            return lift(self.value - other.value)
        return self if other is ZERO else -other if self is ZERO else _interned("sub", (self, other))

    def __mul__(self, other: Operand) -> Node:
        other = lift(other)
        if self is ZERO or other is ZERO:
            return ZERO
        if self.op == other.op == "num":
            return lift(self.value * other.value)
        return self if other is ONE else other if self is ONE else _interned("mul", (self, other))

    def __truediv__(self, other: Operand) -> Node:
        other = lift(other)
        if other is not ZERO and (self is ZERO or self.op == other.op == "num"):
            return ZERO if self is ZERO else lift(self.value / other.value)
        return self if other is ONE else _interned("div", (self, other))

    def __neg__(self) -> Node:
        if self.op == "num":
            return lift(-self.value)
        return self.args[0] if self.op == "neg" else _interned("neg", (self,))

    def __pow__(self, other: Operand) -> Node:
        return self if lift(other) is ONE else apply("pow", self, other)

    def __abs__(self) -> Node:
        return lift(abs(self.value)) if self.op == "num" else _interned("abs", (self,))

    def __and__(self, other: Node) -> Node:
        return other if self is TRUE else self if other is TRUE else _interned("and", (self, other))

    def __or__(self, other: Node) -> Node:
        return other if self is FALSE else self if other is FALSE else _interned("or", (self, other))


Operand = Node | Fraction | int | float


def _interned(
    op: str, args: tuple[Node, ...], name: str = "", kind: str = "", ratio: tuple[int, int] = (0, 1)
) -> Node:
    key = (op, args, name, kind, ratio)  # a Fraction is slow to hash
    if (known := _NODES.get(key)) and (node := known()):
        return node
    node = object.__new__(Node)
    _NODES[key] = ref(node, partial(_NODES.pop, key))
    node.op, node.args, node.name, node.kind = op, args, name, kind
    node.value = Fraction(*ratio) if ratio[0] else _NOUGHT
    depth, free, reads = 0, frozenset([name]) if op == "local" else _NONE, op == "element"
    for arg in args:
        depth, reads = arg.depth if arg.depth > depth else depth, reads or arg.reads
        if arg.free is not _NONE:
            free = arg.free if free <= arg.free else free | arg.free
    node.depth, node.reads = depth + 1, reads
    node.free = args[0].free | args[1].free | (args[2].free - {name}) if op == "fold" else free
    return node


def lift(x: Operand) -> Node:
    return x if isinstance(x, Node) else _number(x.as_integer_ratio())


@lru_cache(maxsize=512)
def _number(ratio: tuple[int, int]) -> Node:
    return _interned("num", (), "", "", ratio)


def apply(op: str, *args: Operand) -> Node:
    for arg in args:
        if type(arg) is not Node:
            return _interned(op, tuple(map(lift, args)))
    return _interned(op, args)  # type: ignore[arg-type]


def var(name: str) -> Node:
    return Node("var", name=name)


def local(name: str) -> Node:
    return Node("local", name=name)


def element(name: str, index: Operand) -> Node:
    return Node("element", (lift(index),), name)


def fold(kind: str, index: str, first: Operand, last: Operand, body: Node) -> Node:
    return Node("fold", (lift(first), lift(last), body), index, kind)


def choose(condition: Node, then: Operand, otherwise: Operand) -> Node:
    then, otherwise = lift(then), lift(otherwise)
    if condition is TRUE or then is otherwise:
        return then
    return otherwise if condition is FALSE else _interned("if", (condition, then, otherwise))


ZERO, ONE = lift(0), lift(1)
TRUE, FALSE = apply("=", 0, 0), apply("!=", 0, 0)


def walk(*roots: Node) -> Iterator[Node]:
    """Each distinct node once, parents first, from left to right."""
    seen: set[Node] = set()
    stack = list(reversed(roots))
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            yield node
            stack += node.args[::-1]


def rewrite(root: Node, rule: Callable[[Node], Node]) -> Node:
    """Apply `rule` to every node, leaves first."""
    done: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node not in done:
            done[node] = rule(node.over(*map(visit, node.args)) if node.args else node)
        return done[node]

    return visit(root)


def substitute(root: Node, values: Mapping[Node, Node]) -> Node:
    """Replace whole sub-trees. No fold in `root` may bind a local that the keys or values use."""
    done = dict(values)

    def visit(node: Node) -> Node:
        if node not in done:
            done[node] = node.over(*map(visit, node.args)) if node.args else node
        return done[node]

    return visit(root)


def conjuncts(condition: Node) -> list[Node]:
    if condition.op == "and":
        return [part for arg in condition.args for part in conjuncts(arg)]
    return [condition]
