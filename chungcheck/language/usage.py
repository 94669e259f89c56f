"""Which definitions a statement needs. A shared file declares many more than one claim uses."""

from collections.abc import Iterable

from chungcheck.language.claim import Claim, Item, Let, Statement, Unknown
from chungcheck.language.tree import Node, walk


def formulas_of(item: Item) -> list[Node]:
    return (
        item.range.ends if isinstance(item, Unknown) else [item.body] if isinstance(item, Let) else item.nodes
    )


def used_names(claim: Claim, items: Iterable[Item]) -> set[str]:
    """The unknowns and `let`s that these lines read, directly or through others. `f'` reads `f`."""
    declared: dict[str, Item] = {**claim.unknowns, **claim.lets}
    used: set[str] = set()
    while roots := [node for item in items for node in formulas_of(item)]:
        read = {node.name for node in walk(*roots) if node.op in ("var", "element", "call")}
        fresh = (read | {name.rstrip("'") for name in read}) - used
        used |= fresh
        items = [declared[name] for name in fresh]
    return used


def used_lets(claim: Claim, shows: Iterable[Statement] = ()) -> list[Let]:
    """Those that the hypotheses and these conclusions need, in the order of the file."""
    used = used_names(claim, [*claim.unknowns.values(), *claim.assumptions, *shows])
    return [let for let in claim.lets.values() if let.name in used]
