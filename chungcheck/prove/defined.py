"""The condition under which an expression has a value. It follows the evaluator, laziness included."""

from collections.abc import Callable, Mapping
from functools import reduce

from chungcheck.language.claim import Let
from chungcheck.language.expand import Expander
from chungcheck.language.operations import EMPTY_FOLD
from chungcheck.language.tree import TRUE, Node, apply, conjuncts

Scope = Mapping[str, Node]


def implies(premise: Node, conclusion: Node) -> Node:
    return conclusion if TRUE in (premise, conclusion) else apply("implies", premise, conclusion)


def every(conditions: list[Node]) -> Node:
    parts = dict.fromkeys(part for condition in conditions for part in conjuncts(condition))
    return reduce(Node.__and__, parts, TRUE)


def whole(x: Node) -> Node:
    return apply("=", apply("floor", x), x)


def within(first: Node, index: Node, last: Node) -> Node:
    return apply("<=", first, index) & apply("<=", index, last)


class Defined:
    """With `fresh`, which gives a new integer variable, it is the full condition, to be proved for all values of
    those variables. Without it the terms of sums are left out, and it is what a hypothesis gives away."""

    def __init__(self, lets: Mapping[str, Let], expander: Expander, fresh: Callable[[], Node] | None) -> None:
        self._lets, self._expander, self._fresh = lets, expander, fresh
        self._calls: dict[tuple[str, tuple[Node, ...]], Node] = {}

    def __call__(self, node: Node, scope: Scope) -> Node:
        def value(place: int) -> Node:
            return self._expander.expression(node.args[place], scope)

        if node.op == "fold":
            return self._fold(node, scope, value(0), value(1))
        parts = [self(arg, scope) for arg in node.args]
        match node.op:
            case "if":
                parts[1:] = implies(value(0), parts[1]), implies(apply("not", value(0)), parts[2])
            case "and" | "implies":
                parts[1] = implies(value(0), parts[1])
            case "or":
                parts[1] = implies(apply("not", value(0)), parts[1])
            case "div" | "mod":
                parts.append(apply("!=", value(1), 0))
            case "log" | "log2":
                parts.append(apply(">", value(0), 0))
            case "sqrt":
                parts.append(apply(">=", value(0), 0))
            case "pow" if not (
                node.args[1].op == "num" and node.args[1].value % 1 == 0 <= node.args[1].value
            ):
                parts.append(apply(">=", value(0), 0) | whole(value(1)))
                parts.append(apply("!=", value(0), 0) | apply(">=", value(1), 0))
            case "element":
                parts += [whole(value(0)), apply(">=", value(0), 0)]
            case "call":
                parts += self._call(self._lets[node.name], tuple(map(value, range(len(node.args)))))
        return every(parts)

    def _call(self, let: Let, args: tuple[Node, ...]) -> list[Node]:
        if (let.name, args) not in self._calls:
            self._calls[let.name, args] = self(let.body, dict(zip(let.parameters, args, strict=True)))
        index = [whole(args[0]), apply(">=", args[0], 0)] if let.indexed else []
        return [*index, self._calls[let.name, args]]

    def _fold(self, node: Node, scope: Scope, first: Node, last: Node) -> Node:
        parts = [self(node.args[0], scope), self(node.args[1], scope), whole(first)]
        parts += [] if node.kind in EMPTY_FOLD else [apply("<=", first, last)]
        if self._fresh:
            index = self._fresh()
            parts.append(implies(within(first, index, last), self(node.args[2], {**scope, node.name: index})))
        return every(parts)
