"""Which definitions a statement needs. A shared file declares many more than one claim uses."""

from chungcheck.language.claim import Claim, Let, Statement, Unknown
from chungcheck.language.tree import Node, walk


def formulas_of(item: Unknown | Let | Statement) -> list[Node]:
    return (
        item.range.ends if isinstance(item, Unknown) else [item.body] if isinstance(item, Let) else item.nodes
    )


def used_lets(claim: Claim, items: list[Unknown | Statement]) -> list[Let]:
    """Those that these lines need, in the order of the file."""
    roots, used = [node for item in items for node in formulas_of(item)], set[str]()
    while fresh := {node.name for node in walk(*roots) if node.op == "call"} - used:
        used |= fresh
        names = fresh | {name.rstrip("'") for name in fresh}
        roots = [Node("call", name=name) for name in names] + [claim.lets[name].body for name in fresh]
    return [let for let in claim.lets.values() if let.name in used]
