"""A claim as it was read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from chungcheck.language.errors import Place
from chungcheck.language.tree import Node, apply

# A variable is (name, None) and an element is (name, index).
Key = tuple[str, int | None]


def key_text(key: Key) -> str:
    return key[0] if key[1] is None else f"{key[0]}[{key[1]}]"


@dataclass(frozen=True)
class Range:
    low: Node | None = None
    high: Node | None = None
    low_open: bool = True
    high_open: bool = True

    @property
    def ends(self) -> list[Node]:
        return [end for end in (self.low, self.high) if end]

    def conditions(self, value: Node) -> list[Node]:
        sides = [(">" if self.low_open else ">=", self.low), ("<" if self.high_open else "<=", self.high)]
        return [apply(op, value, end) for op, end in sides if end]


@dataclass(frozen=True)
class Unknown:
    """A variable or a sequence."""

    name: str
    range: Range
    integer: bool = False
    sequence: bool = False
    monotone: str = ""  # "nondecreasing" or "nonincreasing"
    place: Place | None = field(default=None, compare=False)
    random: bool = False  # its elements are independent uniform draws, and the shows are about means
    of_run: bool = field(default=False, compare=False)  # it has no elements but those that its recursions set

    @property
    def order(self) -> str:
        """How a later element of a monotone sequence compares with an earlier one."""
        return ">=" if self.monotone == "nondecreasing" else "<="


@dataclass(frozen=True)
class Let:
    name: str
    parameters: tuple[str, ...]
    body: Node
    indexed: bool = False
    place: Place | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Loop:
    index: str
    first: Node
    last: Node


@dataclass(frozen=True)
class Statement:
    """An `assume`, a `show`, an `invariant` or a `rate`.

    `show E = O(R)` is the rate E <= R, and Theta(R) the rate E = R.
    """

    keyword: str
    condition: Node
    loops: tuple[Loop, ...] = ()
    label: str = ""
    place: Place | None = field(default=None, compare=False)

    @property
    def nodes(self) -> list[Node]:
        return [self.condition, *(end for loop in self.loops for end in (loop.first, loop.last))]


Item = Unknown | Let | Statement


@dataclass(frozen=True)
class Claim:
    """For all values of the unknowns, if every assumption holds, then every show holds."""

    id: str
    body: tuple[Item, ...]
    title: str = ""
    source: str = ""
    notes: tuple[str, ...] = ()
    expect: str | None = None
    search: tuple[tuple[str, Range], ...] = ()
    known: tuple[tuple[tuple[Key, Fraction], ...], ...] = ()
    warnings: tuple[str, ...] = field(default=(), compare=False)
    place: Place | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"<Claim {self.id}>"

    @cached_property
    def unknowns(self) -> dict[str, Unknown]:
        return {item.name: item for item in self.body if isinstance(item, Unknown)}

    @cached_property
    def lets(self) -> dict[str, Let]:
        return {item.name: item for item in self.body if isinstance(item, Let)}

    @cached_property
    def assumptions(self) -> list[Statement]:
        return list(self._statements("assume"))

    @cached_property
    def shows(self) -> list[Statement]:
        return list(self._statements("show"))

    @cached_property
    def rates(self) -> list[Statement]:
        return list(self._statements("rate"))

    @cached_property
    def invariants(self) -> tuple[Statement, ...]:
        """Hints for a proof by induction. They are neither assumed nor searched."""
        return tuple(self._statements("invariant"))

    @cached_property
    def sampled(self) -> bool:
        return any(unknown.random for unknown in self.unknowns.values())

    def showing(self, *shows: Statement) -> Claim:
        """With the same hypotheses and other conclusions. What was known of it no longer applies."""
        kept = (item for item in self.body if not isinstance(item, Statement) or item.keyword == "assume")
        return replace(self, body=(*kept, *shows), known=(), expect=None)

    def searched_in(self, boxes: Mapping[str, Range]) -> Claim:
        return replace(self, search=tuple({**dict(self.search), **boxes}.items()))

    def _statements(self, keyword: str) -> Iterator[Statement]:
        return (item for item in self.body if isinstance(item, Statement) and item.keyword == keyword)
