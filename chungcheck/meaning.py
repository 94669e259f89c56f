"""What a claim says, apart from what is said about it."""

from dataclasses import replace
from hashlib import sha256

from chungcheck.language.claim import Claim, Statement
from chungcheck.language.printing import Printer


def meaning(claim: Claim) -> str:
    """A digest that ignores the id, the prose, labels, layout, and `search`, `known`, `invariant` and `expect`."""
    items = (item for item in claim.body if item not in claim.invariants)
    body = tuple(replace(item, label="") if isinstance(item, Statement) else item for item in items)
    bare = replace(claim, id="", title="", source="", notes=(), expect=None, search=(), known=(), body=body)
    return sha256(Printer(bare).text().encode()).hexdigest()[:16]
