"""The names of a claim: declared once, before use, and never two that look alike."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

from chungcheck.language.claim import Let, Unknown
from chungcheck.language.errors import ClaimError, Place

RESERVED = {
    "exp",
    "log",
    "sqrt",
    "sin",
    "cos",
    "abs",
    "floor",
    "ceil",
    "min",
    "max",
    "sum",
    "prod",
    "pi",
    "π",
}
# Greek and Cyrillic letters that print like Latin ones.
_TWINS = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοАВЕКМНОРСТХаеорсухі", "ABEZHIKMNOPTYXoABEKMHOPCTXaeopcyxi")


def skeleton(name: str) -> str:
    """The same for names that a reader could take for each other: `µ` and `μ`, `ϑ` and `θ`."""
    return unicodedata.normalize("NFKC", name).translate(_TWINS)


class Names:
    def __init__(self) -> None:
        self.declared: dict[str, Unknown | Let] = {}
        self.warnings: dict[str, str] = {}

    def check_new(self, name: str, place: Place, others: Collection[str] = ()) -> None:
        if name in RESERVED:
            raise ClaimError(f"`{name}` is built in", place, "choose another name")
        for other in (*self.declared, *others):
            if other != name and skeleton(other) == skeleton(name):
                message = f"`{name}` looks like `{other}`, but is written with other characters"
                raise ClaimError(message, place, "give one of them a clearly different name")

    def declare(self, item: Unknown | Let, place: Place) -> None:
        if item.name in self.declared:
            hint = "put a further condition on it in an `assume`"
            raise ClaimError(
                f"`{item.name}` is already declared, at {self.declared[item.name].place}", place, hint
            )
        self.check_new(item.name, place)
        self.declared[item.name] = item

    def spelling(self, name: str, place: Place, scope: Collection[str] = ()) -> str:
        """The name as it was declared."""
        if name in scope or name in self.declared:
            return name
        for other in (*scope, *self.declared):
            if skeleton(other) == skeleton(name):
                self.warnings.setdefault(
                    name, f"{place}: `{name}` is read as `{other}`, which looks the same"
                )
                return other
        return name

    def undeclared(self, name: str, place: Place, scope: Collection[str] = ()) -> ClaimError:
        known = [*scope, *self.declared]
        indexed = re.fullmatch(r"(\w+?)(?:_(\w+)|(\d+))", skeleton(name))
        item = self.declared.get(indexed[1]) if indexed else None
        products = [f"{name[:i]}*{name[i:]}" for i in range(len(name)) if {name[:i], name[i:]} <= {*known}]
        if indexed and item and (item.sequence if isinstance(item, Unknown) else item.indexed):
            hint = f"write an element with square brackets: `{indexed[1]}[{indexed[2] or indexed[3]}]`"
        elif products:
            hint = f"there is no implicit product: write `{products[0]}`"
        elif name in ("e", "inf", "∞"):
            hint = "write `exp(1)` for Euler's number" if name == "e" else "infinity can only end a RANGE"
        elif close := get_close_matches(name, [*known, *sorted(RESERVED)], 1, 0.7):
            hint = f"did you mean `{close[0]}`?"
        elif indexed and indexed[2]:
            hint = f"for an element, declare `sequence {indexed[1]}` and write `{indexed[1]}[{indexed[2]}]`"
        else:
            hint = f"declare it above this line, as in `real {name} > 0`, or add `for {name} in 0..K`"
        return ClaimError(f"`{name}` is not declared", place, hint)
