"""Refusing a claim that is short to type, but too large to check once its `let`s and loops are written out."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from chungcheck.language import limits
from chungcheck.language.claim import Item, Let, Statement, Unknown
from chungcheck.language.constants import constant
from chungcheck.language.errors import ClaimError, Place
from chungcheck.language.tree import Node, fold

_WRITTEN_OUT = "with its `let`s written out"


class _Size(NamedTuple):
    operations: int = 1
    depth: int = 1
    passes: int = 1  # through the innermost of the loops that have a fixed length


class _TooLarge(Exception):
    pass


class Sizes:
    """Of the lines of one claim."""

    def __init__(self, declared: Mapping[str, Unknown | Let]) -> None:
        self._declared = declared
        self._known: dict[tuple[object, ...], _Size] = {}
        self._total = 0

    def check(self, item: Item, place: Place, hint: str = "") -> None:
        if isinstance(item, Statement):
            root = item.condition
            for loop in reversed(item.loops):
                root = fold("and", loop.index, loop.first, loop.last, root)
            self.check_formulas([root], place, hint)
        else:
            self.check_formulas([item.body] if isinstance(item, Let) else item.range.ends, place, hint)

    def check_formulas(self, roots: Iterable[Node], place: Place, hint: str = "") -> None:
        try:
            self._total += sum(self._size(root, {}).operations for root in roots)
        except _TooLarge as error:
            raise ClaimError(str(error), place, hint) from None
        if self._total > limits.CLAIM_OPERATIONS:
            raise ClaimError(
                f"{_WRITTEN_OUT}, a claim may have {limits.CLAIM_OPERATIONS:,} operations", place, hint
            )

    def _size(self, node: Node, scope: Mapping[str, _Size]) -> _Size:
        if node.op == "local":
            return scope.get(node.name, _Size())
        key = (node, *map(scope.get, sorted(node.free)))
        if key not in self._known:
            size = self._measured(node, scope) if node.depth <= limits.NESTING else _Size(depth=node.depth)
            if size.depth > limits.NESTING:
                raise _TooLarge(f"{_WRITTEN_OUT}, an expression may nest {limits.NESTING} levels deep")
            if size.operations > limits.OPERATIONS:
                raise _TooLarge(f"{_WRITTEN_OUT}, a statement may have {limits.OPERATIONS:,} operations")
            if size.passes > limits.HORIZON + 1:
                raise _TooLarge(f"a horizon may be {limits.HORIZON:,}, and these loops are longer")
            self._known[key] = size
        return self._known[key]

    def _measured(self, node: Node, scope: Mapping[str, _Size]) -> _Size:
        if node.op == "fold":
            parts = [self._size(end, scope) for end in node.args[:2]]
            body = self._size(node.args[2], {**scope, node.name: _Size()})
            first, last = (constant(end, self._declared) for end in node.args[:2])
            length = 1 if last is None or first is None else max(int(last - first) + 1, 1)
            parts.append(body._replace(passes=body.passes * length))
        else:
            parts = [self._size(arg, scope) for arg in node.args]
        let = self._declared.get(node.name)
        if node.op == "call" and isinstance(let, Let):
            arguments = dict(zip(let.parameters, parts, strict=True))
            unused = [size for name, size in arguments.items() if name not in let.body.free]
            parts = [self._size(let.body, arguments), *unused]
        if node.op == "element" and self._offset(node.args[0]) > limits.HORIZON:
            raise _TooLarge(f"an index may be {limits.HORIZON:,}")
        return _Size(
            1 + sum(part.operations for part in parts),
            1 + max((part.depth for part in parts), default=0),
            max((part.passes for part in parts), default=1),
        )

    def _offset(self, index: Node) -> Fraction:
        """The fixed part of an index such as `k + 5`."""
        if index.op == "add":
            return self._offset(index.args[0]) + self._offset(index.args[1])
        return constant(index, self._declared) or Fraction(0)
