"""Deciding which variable each scalar assumption bounds.

Variables are taken away one at a time, and each takes along every assumption that mentions it. So its
bounds use only the variables that remain, and points can be built in the opposite order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import islice, product

from chungcheck.domain.signs import Signs
from chungcheck.domain.solve import Bound, Solution, solve
from chungcheck.language.links import Link
from chungcheck.language.tree import TRUE, Node, walk

_MOST_CONSEQUENCES, _MOST_PAIRS = 12, 64  # they are only hints


@dataclass
class Scalar:
    """A variable, or an element that starts a recursion."""

    node: Node
    integer: bool
    bounds: list[Bound]


def consequences(bounds: list[Bound], signs: Signs) -> list[Link]:
    """What must hold for these bounds to leave room."""
    needed = []
    lows, highs = ([bound for bound in bounds if excluded not in bound.op] for excluded in "<>")
    for low, high in islice(product(lows, highs), _MOST_PAIRS):
        strict = low.op == ">" or high.op == "<"
        room = high.value - low.value
        if high is not low and not (signs.positive(room) if strict else signs.nonnegative(room)):
            op, origins = "<" if strict else "<=", low.link.origins + high.link.origins
            needed.append(Link(low.value, op, high.value, low.guard & high.guard, origins=origins))
    return needed


def assign(
    unknowns: list[Node],
    links: list[Link],
    hints: list[Link],
    signs: Signs,
    reluctance: Callable[[Node], int],
) -> tuple[list[Scalar], list[Link]]:
    """The scalars in building order, and the links that are left to check. `hints` follow from other lines."""
    solution = cache(lambda link, unknown: solve(link, unknown, signs))
    mentioned = cache(lambda link: set(walk(*link.nodes)) & set(unknowns))
    remaining, pending, optional = list(unknowns), links + hints, set(hints)
    scalars: list[Scalar] = []
    checks: list[Link] = []

    costs: dict[Node, tuple[int, ...]] = {}  # each holds until a link of its unknown comes or goes

    def solved(unknown: Node) -> dict[Link, Solution | None]:
        return {link: solution(link, unknown) for link in pending if unknown in mentioned(link)}

    def cost(unknown: Node) -> tuple[int, ...]:
        if unknown in costs:
            return costs[unknown]
        solutions = solved(unknown)
        bounds = [bound for found in solutions.values() if found for bound in found.bounds]
        shared = [bound for bound in bounds if len(mentioned(bound.link)) > 1]
        failed = [link for link, found in solutions.items() if not found and link.op != "!="]
        costs[unknown] = (
            sum(1 + 9 * (link.op == "=") for link in failed if link not in optional),
            reluctance(unknown),
            sum(bound.op == "=" and not (bound.direct and len(shared) <= 1) for bound in bounds),
            len(failed),
            sum(not bound.direct for bound in shared),
            len(consequences(bounds, signs)),
            sum(bound.link.left is not unknown for bound in shared),
        )
        return costs[unknown]

    while remaining:
        # No other beats an unknown that stands alone and is bounded directly, so they need not be solved for.
        buried = {u for k in pending if len(mentioned(k)) > 1 for u in mentioned(k) - {k.left, k.right}}
        unknown = min((u for u in reversed(remaining) if u not in buried), key=cost, default=None)
        if unknown is None or any(cost(unknown)[:5]):
            unknown = min(reversed(remaining), key=cost)
        remaining.remove(unknown)
        solutions = solved(unknown)
        pending = [link for link in pending if link not in solutions]
        checks += [
            k for k, found in solutions.items() if k not in optional and not (found and found.complete)
        ]
        bounds = [bound for found in solutions.values() if found for bound in found.bounds]
        scalars.append(Scalar(unknown, unknown.name in signs.integers, bounds))
        # A consequence mentions no unknown that these links did not.
        costs = {other: costs[other] for other in costs.keys() - set().union(*map(mentioned, solutions))}
        for link in consequences(bounds, signs):
            if len(optional) < len(hints) + _MOST_CONSEQUENCES and link.guard is TRUE and link not in pending:
                optional.add(link)
                pending.append(link)
    return scalars[::-1], checks + [link for link in pending if link not in optional]
