"""Writing `let`s out in place."""

from collections.abc import Mapping
from dataclasses import replace

from chungcheck.language.claim import Let, Loop, Range, Statement
from chungcheck.language.tree import Node, local


class Expander:
    """Gives every loop index a name of its own (`k#3`), so that no later substitution can capture one."""

    def __init__(self, lets: Mapping[str, Let]) -> None:
        self._lets = lets
        self._calls: dict[Node, Node] = {}
        self._indices = 0

    def index(self, name: str) -> Node:
        self._indices += 1
        return local(f"{name.partition('#')[0]}#{self._indices}")

    def expression(self, node: Node, scope: Mapping[str, Node] | None = None) -> Node:
        scope = scope or {}
        if node.op == "local":
            return scope.get(node.name, node)
        if node.op == "fold":
            index = self.index(node.name)
            first, last = (self.expression(end, scope) for end in node.args[:2])
            body = self.expression(node.args[2], {**scope, node.name: index})
            return Node("fold", (first, last, body), index.name, node.kind)
        node = node.over(*(self.expression(arg, scope) for arg in node.args))
        if node.op != "call":
            return node
        if node not in self._calls:
            let = self._lets[node.name]
            self._calls[node] = self.expression(let.body, dict(zip(let.parameters, node.args, strict=True)))
        return self._calls[node]

    def range(self, bounds: Range) -> Range:
        low, high = (end and self.expression(end) for end in (bounds.low, bounds.high))
        return replace(bounds, low=low, high=high)

    def statement(self, statement: Statement) -> Statement:
        scope: dict[str, Node] = {}
        loops = []
        for loop in statement.loops:
            index = self.index(loop.index)
            loops.append(Loop(index.name, *(self.expression(end, scope) for end in (loop.first, loop.last))))
            scope[loop.index] = index
        return replace(statement, condition=self.expression(statement.condition, scope), loops=tuple(loops))
