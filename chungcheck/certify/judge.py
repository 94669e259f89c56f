"""One pass over a claim, at one point and one precision."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise

from chungcheck.language.claim import Claim, Statement, Unknown, key_text
from chungcheck.language.errors import ClaimError
from chungcheck.language.expand import Expander
from chungcheck.language.tree import Node, conjuncts, local, walk
from chungcheck.numerics.arithmetic import Number, Undefined, Unresolved, exact
from chungcheck.numerics.evaluator import Scope
from chungcheck.numerics.run import Point, Run
from chungcheck.numerics.truth import Doubt, Truth, compare

_LONG = 1000


class Status(StrEnum):
    VIOLATED = "violated"
    HOLDS = "holds"
    TIE = "tie"
    NOT_ADMITTED = "not admitted"
    UNDEFINED = "undefined"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Outcome:
    status: Status
    point: Point  # if admitted, without the elements that were never read
    bits: int = 0
    admitted: bool = False
    line: Statement | Unknown | None = None  # the line that failed, or could not be evaluated
    indices: dict[str, int] = field(default_factory=dict)
    link: Node | None = None  # the part of a violated show that is false
    reason: str = ""
    ties: int = 0


class _Refused(Exception):
    pass


def _always_read(claim: Claim, show: Statement) -> list[Node] | None:
    """The elements of one instance, unless an `if`, an `and` or a sum has a say in which they are."""
    nodes = list(walk(Expander(claim.lets).expression(show.condition)))
    lazy = (node for node in nodes if node.op in ("if", "and", "or", "implies", "fold"))
    if any(node.reads for node in lazy):
        return None
    # Writing a `let` out drops an argument that it does not use, though that is evaluated.
    typed = walk(show.condition, *(let.body for let in claim.lets.values()))
    if any(call.reads for call in typed if call.op == "call"):
        return None
    return [node for node in nodes if node.op == "element"]


class Judge:
    def __init__(self, run: Run) -> None:
        if run.claim.sampled:
            message = f"{run.claim.id} is about a mean over random draws, so no single point decides it"
            raise ClaimError(
                message, run.claim.place, "check it, or write `expectation = exact` in its `run`"
            )
        self.run = run
        self.doubts: list[Doubt] = []  # the instances of shows that were too close to call
        self.only_doubts = False  # whether they alone stand between this point and `holds`
        self._line: Statement | Unknown | None = None
        self._scope: Scope = {}
        self._unsure: Outcome | None = None

    def outcome(self) -> Outcome:
        with self.run.arithmetic.precision():
            try:
                return self._outcome()
            except (_Refused, Undefined) as error:
                return self._here(Status.NOT_ADMITTED, str(error))
            except Unresolved:
                return self._here(Status.UNDECIDED, "it could not be evaluated at this precision")

    def _outcome(self) -> Outcome:
        run, unknowns = self.run, self.run.claim.unknowns.values()
        for unknown in unknowns:
            if not unknown.sequence:
                self._line = unknown
                run.read(unknown.name, None)
                self._check_range(unknown)
        for assumption in run.claim.assumptions:
            self._line, self._scope = assumption, {}
            for self._scope in run.distinct_instances(assumption):
                if not run.holds_by_construction(assumption, self._scope):
                    self._require(run.value(assumption.condition, self._scope), "it is false")
        shown = self._shows()
        # Last, because only now is it known which elements exist. A range may itself read more of them.
        checked = None
        while checked != (checked := sum(map(len, run.values.values()))):
            for unknown in unknowns:
                if unknown.sequence:
                    self._check_range(unknown)
        if self._unsure:
            self.only_doubts = False
            return self._unsure
        read = {key: value for key, value in run.point.items() if key[1] in run.values[key[0]]}
        return Outcome(**{**vars(shown), "point": read, "admitted": True})

    def _check_range(self, unknown: Unknown) -> None:
        run = self.run
        self._line, self._scope = unknown, {}
        conditions = [run.code(condition) for condition in unknown.range.conditions(local("#"))]
        values = run.values[unknown.name]
        for index, value in list(values.items()):
            for condition in conditions:
                if (truth := condition({"#": value})) is not True:
                    self._require(truth, f"{key_text((unknown.name, index))} is outside its range")
            if unknown.integer and run.arithmetic.whole(value) is None:
                raise _Refused(f"{key_text((unknown.name, index))} is not an integer")
        if unknown.monotone:
            ordered: list[Number] = [values[index] for index in sorted(values, key=lambda index: index or 0)]
            for earlier, later in pairwise(ordered):
                self._require(
                    compare(run.arithmetic, unknown.order, later, earlier), f"it is not {unknown.monotone}"
                )

    def _require(self, truth: Truth, failure: str) -> None:
        """A tie admits nothing, but a later line may still refuse the point outright."""
        if truth is False:
            raise _Refused(failure)
        if truth is not True:
            self._unsure = self._unsure or self._here(
                Status.UNDECIDED, "its two sides are too close to tell apart"
            )

    def _shows(self) -> Outcome:
        """Evaluates every instance, even after a violation, so that every element that they read exists."""
        found: dict[str, Outcome] = {}

        def note(kind: str, status: Status, reason: str, link: Node | None = None) -> None:
            if kind not in found:
                found[kind] = self._here(status, reason, link)

        for show in self.run.claim.shows:
            self._line, self._scope = show, {}
            instances = self._instances(show)
            while True:
                try:
                    scope = next(instances, None)
                    if scope is None:
                        break
                    self._scope = scope
                    truth = self.run.value(show.condition, scope)
                except Undefined as error:
                    note("undefined", Status.UNDEFINED, str(error))
                except Unresolved:
                    note("unresolved", Status.UNDECIDED, "it could not be evaluated at this precision")
                else:
                    if truth is False and "false" not in found:
                        false = (
                            part for part in conjuncts(show.condition) if self.run.value(part, scope) is False
                        )
                        note("false", Status.VIOLATED, "", next(false))
                    elif isinstance(truth, Doubt):
                        self.doubts.append(truth)
                        note("doubt", Status.UNDECIDED, "its two sides are too close to tell apart")
        self.only_doubts = set(found) == {"doubt"}
        first = (found[kind] for kind in ("false", "undefined", "unresolved", "doubt") if kind in found)
        return next(first, Outcome(Status.HOLDS, {}, self.run.arithmetic.bits))

    def _instances(self, show: Statement) -> Iterator[Scope]:
        """All of them, unless a long show fails at its last. Then the others only have their elements read."""
        run = self.run
        span = run.span(show.loops[0].first, show.loops[0].last, {}) if len(show.loops) == 1 else range(0)
        if span.stop - span.start > _LONG and (elements := _always_read(run.claim, show)) is not None:
            last = {show.loops[0].index: exact(span[-1])}
            with suppress(Undefined, Unresolved):
                if run.value(show.condition, last) is False:
                    reads = [run.code(element) for element in elements]
                    for scope in run.instances(show.loops):
                        for read in reads:
                            read(scope)
                    yield last
                    return
        yield from run.instances(show.loops)

    def _here(self, status: Status, reason: str, link: Node | None = None) -> Outcome:
        indices = {name: int(value.p) for name, value in self._scope.items()}
        return Outcome(
            status, self.run.point, self.run.arithmetic.bits, False, self._line, indices, link, reason
        )
