"""Recognising recursions that are one affine map, or a cycle of affine maps, from some step on."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from chungcheck.language.claim import Claim, Range
from chungcheck.language.tree import ZERO, Node, apply, local
from chungcheck.numerics.run import Recursion, recursions


@dataclass(frozen=True)
class LinearSystem:
    """`s[k + 1] = F for k in 0..last` for each s, where F is affine in their elements k.

    Otherwise F reads k only as `k mod P`, for P in `periods`, and as `k < C`, for C in `switches`.
    """

    steps: Mapping[str, Recursion]
    last: Node
    periods: frozenset[Node]
    switches: frozenset[Node]


class _Kind(IntEnum):
    PERIODIC = 0  # or constant
    AFFINE = 1
    INDEX = 2  # k itself


class _NotLinear(Exception):
    pass


def linear_system(claim: Claim) -> LinearSystem | None:
    return _cached(claim, id(claim))  # the judge knows a statement by its identity


@lru_cache(maxsize=64)
def _cached(claim: Claim, identity: int) -> LinearSystem | None:
    steps = {name: step for name in claim.unknowns if (step := _only_step(claim, name))}
    lasts = {step.statement.loops[0].last for step in steps.values()}
    if len(lasts) != 1:
        return None
    reader = _Reader(claim, set(steps))
    try:
        for step in steps.values():
            reader.number(step.formula, {step.statement.loops[0].index: _Kind.INDEX})
    except _NotLinear:
        return None
    return LinearSystem(steps, lasts.pop(), frozenset(reader.periods), frozenset(reader.switches))


def _only_step(claim: Claim, name: str) -> Recursion | None:
    """Elements that are skipped are never checked, so the declaration may ask nothing of them."""
    unknown = claim.unknowns[name]
    if unknown.range != Range() or unknown.integer or unknown.monotone:
        return None
    own = [r for r in recursions(claim) if r.target.name == name and r.target.args != (ZERO,)]
    if len(own) != 1 or own[0].statement.condition.op != "=" or len(own[0].statement.loops) != 1:
        return None
    (loop,) = own[0].statement.loops
    return (
        own[0] if loop.first is ZERO and own[0].target.args == (apply("add", local(loop.index), 1),) else None
    )


class _Reader:
    """It follows each `let` as the evaluator does, so that an argument that goes unused still counts."""

    def __init__(self, claim: Claim, names: set[str]) -> None:
        self.claim, self.names = claim, names
        self.periods: set[Node] = set()
        self.switches: set[Node] = set()

    def number(self, node: Node, scope: Mapping[str, _Kind]) -> _Kind:
        if (kind := self._kind(node, scope)) is _Kind.INDEX:
            raise _NotLinear
        return kind

    def _kind(self, node: Node, scope: Mapping[str, _Kind]) -> _Kind:
        op = node.op
        if op == "local":
            return scope[node.name]
        if op == "fold":
            raise _NotLinear
        kinds = [self._kind(arg, scope) for arg in node.args]
        if op == "call":
            let = self.claim.lets[node.name]
            if let.indexed and _Kind.AFFINE in kinds:
                raise _NotLinear
            return self._kind(let.body, dict(zip(let.parameters, kinds, strict=True)))
        if op == "element" and node.name in self.names:
            if kinds != [_Kind.INDEX]:
                raise _NotLinear
            return _Kind.AFFINE
        if op in ("mod", "<") and kinds == [_Kind.INDEX, _Kind.PERIODIC] and not node.args[1].free:
            (self.periods if op == "mod" else self.switches).add(node.args[1])
            return _Kind.PERIODIC
        if not any(kinds):
            return _Kind.PERIODIC
        affine = {
            "add": True,
            "sub": True,
            "neg": True,
            "mul": not all(kinds),
            "div": not kinds[-1],
            "if": not kinds[0],
        }
        if _Kind.INDEX in kinds or not affine.get(op):
            raise _NotLinear
        return _Kind.AFFINE
