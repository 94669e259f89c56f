"""Asking the solver for counterexamples at the shortest horizons. They are only suspects."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice, product

from chungcheck.domain.linear import offset
from chungcheck.domain.plan import plan_of
from chungcheck.language.claim import Claim, Key, Loop
from chungcheck.language.operations import EMPTY_FOLD
from chungcheck.language.tree import Node, apply, lift, rewrite, substitute, var
from chungcheck.prove.cases import Case
from chungcheck.prove.defined import every
from chungcheck.prove.induction import Prover
from chungcheck.prove.instances import Universal, at, closed
from chungcheck.prove.solver import solve
from chungcheck.prove.terms import TooHard

_LENGTHS, _LONGEST, _SECONDS = 4, 12, 0.3


def _span(first: Node, last: Node) -> range:
    ends = [offset(_written_out(end)) for end in (first, last)]
    if ends[0] is None or ends[1] is None or ends[1] - ends[0] > _LONGEST:
        raise TooHard
    return range(ends[0], ends[1] + 1)


def _written_out(root: Node) -> Node:
    def rule(node: Node) -> Node:
        if node.op in ("min", "max") and None not in (ends := [offset(arg) for arg in node.args]):
            return lift((min if node.op == "min" else max)(end or 0 for end in ends))
        if node.op != "fold" or node.free:
            return node
        terms = [_written_out(at(node.args[2], node.name, lift(i))) for i in _span(*node.args[:2])]
        return reduce(lambda a, b: apply(node.kind, a, b), terms or [lift(EMPTY_FOLD.get(node.kind, 0))])

    return rewrite(root, rule)


def _all_instances(universal: Universal, values: Mapping[Node, Node]) -> Node:
    conditions = substitute(universal.condition, values)
    if not universal.loops:
        return _written_out(conditions)
    loop, *inner = universal.loops
    parts = []
    for index in map(lift, _span(substitute(loop.first, values), substitute(loop.last, values))):
        loops = tuple(Loop(k.index, *(at(e, loop.index, index) for e in (k.first, k.last))) for k in inner)
        parts.append(_all_instances(Universal(at(conditions, loop.index, index), loops), values))
    return every(parts)


def suspects(claim: Claim, deadline: float) -> Iterator[dict[Key, Fraction]]:
    plan, prover = plan_of(claim), Prover(claim, deadline)
    starts = [math.ceil(max(plan.shortest(name), 0)) for name in plan.horizons]
    for lengths in islice(
        sorted(product(*(range(n, n + _LENGTHS) for n in starts[:3])), key=sum), 2 * _LENGTHS
    ):
        values = {var(name): lift(length) for name, length in zip(plan.horizons, lengths, strict=False)}
        with suppress(TooHard):
            given = [_all_instances(universal, values) for universal in prover.universals]
            goal = every([_all_instances(prover.hypothesis(show), values) for show in claim.shows])
            elements = closed("element", [goal, *given])
            case = Case([*given, *prover.ranges(elements)], prover.integers, deadline)
            broken = case.algebra.formula(goal, negate=True)
            terms = {node: case.algebra.term(node) for node in [*closed("var", [goal, *given]), *elements]}
            model = solve([broken, *case.known.formulas], min(_SECONDS, case.known.left()))
            if not isinstance(model, bool):
                point = {
                    node: model[min(term.symbols)]
                    for node, term in terms.items()
                    if term.symbols <= set(model)
                }
                point |= {node: value.value for node, value in values.items()}
                yield {(n.name, offset(n.args[0]) if n.args else None): value for n, value in point.items()}
