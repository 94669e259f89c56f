"""The names of a claim: declared once, before use, and never two that look alike."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from chungcheck.language import limits
from chungcheck.language.characters import as_formula, skeleton
from chungcheck.language.claim import Let, Unknown
from chungcheck.language.errors import ClaimError, Place
from chungcheck.language.size import Sizes

RESERVED = set("exp log sqrt sin cos abs floor ceil min max sum prod pi π".split())  # noqa: SIM905
NORM = (
    "write a norm out in coordinates: for a `problem`, ‖x0‖² is `x0^2` in dimension 1,"
    " and `x0_1^2 + x0_2^2` in dimension 2"
)


class Names:
    def __init__(self) -> None:
        self.declared: dict[str, Unknown | Let] = {}
        self.warnings: dict[str, str] = {}
        self.sizes = Sizes(self.declared)
        self._by_skeleton: dict[str, str] = {}

    def _twin(self, name: str, scope: Collection[str]) -> str:
        """The name in use that looks like this one, or else this one."""
        shape = skeleton(name)
        return next(
            (other for other in scope if skeleton(other) == shape), self._by_skeleton.get(shape, name)
        )

    def check_new(self, name: str, place: Place, others: Collection[str] = ()) -> None:
        _check_not_a_formula(name, place)
        if skeleton(name) in RESERVED:
            raise ClaimError(f"`{name}` is built in", place, "choose another name")
        if (other := self._twin(name, others)) != name:
            message = f"`{name}` looks like `{other}`, but is written with other characters"
            raise ClaimError(message, place, "give one of them a clearly different name")

    def declare(self, item: Unknown | Let, place: Place) -> None:
        if item.name in self.declared:
            hint = "put a further condition on it in an `assume`"
            raise ClaimError(
                f"`{item.name}` is already declared, at {self.declared[item.name].place}", place, hint
            )
        self.check_new(item.name, place)
        if len(self.declared) >= limits.NAMES:
            raise ClaimError(f"a claim may declare {limits.NAMES:,} names", place)
        self.declared[item.name] = item
        self._by_skeleton[skeleton(item.name)] = item.name

    def spelling(self, name: str, place: Place, scope: Collection[str] = ()) -> str:
        """The name as it was declared."""
        if name in scope or name in self.declared:
            return name
        _check_not_a_formula(name, place)
        if (other := self._twin(name, scope)) != name:
            self.warnings.setdefault(name, f"{place}: `{name}` is read as `{other}`, which looks the same")
        return other

    def undeclared(
        self, name: str, place: Place, scope: Collection[str] = (), called: bool = False
    ) -> ClaimError:
        known = [*scope, *self.declared]
        indexed = re.fullmatch(
            r"(\w+?)(?:_(\w+)|(\d+))", skeleton(re.sub("(?=[ₐ-ₜᵢ-ᵪⱼ])", "_", name, count=1))
        )
        item = self.declared.get(indexed[1]) if indexed else None
        splits = [(first, name.removeprefix(first)) for first in known if name.startswith(first)]
        products = [f"{first}*{rest}" for first, rest in splits if rest in known]
        if name.lower() == "norm":
            hint = NORM
        elif f"{name}_1" in self.declared and f"{name}_2" in self.declared:
            hint = f"write a vector by its coordinates, `{name}_1`, `{name}_2` and so on, or declare `{name}`"
        elif indexed and item and (item.sequence if isinstance(item, Unknown) else item.indexed):
            hint = f"write an element with square brackets: `{indexed[1]}[{indexed[2] or indexed[3]}]`"
        elif indexed and item and indexed[3]:
            hint = f"a PDF pastes a power as a plain digit: write `{indexed[1]}^{indexed[3]}`, or declare `{name}`"
        elif products:
            hint = f"there is no implicit product: write `{products[0]}`"
        elif name in ("e", "inf", "∞"):
            hint = "write `exp(1)` for Euler's number" if name == "e" else "infinity can only end a RANGE"
        elif close := get_close_matches(name, [*known, *sorted(RESERVED)], 1, 0.7):
            hint = f"did you mean `{close[0]}`?"
        elif called:
            functions = ", ".join(sorted(RESERVED - {"pi", "π"} | {"ln", "log2"}))
            hint = f"define it above this line, as in `let {name}(t) = ...`; built in are {functions}"
        elif indexed and indexed[2]:
            hint = f"for an element, declare `sequence {indexed[1]}` and write `{indexed[1]}[{indexed[2]}]`"
        else:
            hint = f"declare it above this line, as in `real {name} > 0`, or add `for {name} in 0..K`"
        return ClaimError(f"`{name}` is not declared", place, hint)


def _check_not_a_formula(name: str, place: Place) -> None:
    if formula := as_formula(name):
        raise ClaimError(f"`{name}` would be read as one name", place, f"write `{formula}`")
