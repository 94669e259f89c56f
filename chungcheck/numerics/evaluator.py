"""The value of an expression. A tree becomes nested closures once, which then run at every index."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from operator import is_not, itemgetter
from typing import Any

from flint import fmpq

from chungcheck.language import limits
from chungcheck.language.claim import Claim, Loop
from chungcheck.language.operations import EMPTY_FOLD, OPERATIONS
from chungcheck.language.tree import COMPARISONS, Node, walk
from chungcheck.numerics.arithmetic import Arithmetic, Number, Undefined, exact
from chungcheck.numerics.truth import both, compare, either, negate

Scope = dict[str, Number]
Code = Callable[[Scope], Any]


class OutOfSteps(Exception):
    """The evaluation is longer than its budget."""


class Meter:
    """Counts loop steps. Budgets are in steps, not seconds, so that a seed reproduces a run."""

    def __init__(self, limit: float = 4 * limits.HORIZON) -> None:
        self.limit, self.steps = limit, 0

    def spend(self, steps: int) -> None:
        if self.steps + steps > self.limit:
            raise OutOfSteps
        self.steps += steps


class Evaluator(ABC):
    def __init__(self, claim: Claim, arithmetic: Arithmetic, meter: Meter | None = None) -> None:
        self.claim, self.arithmetic, self.meter = claim, arithmetic, meter or Meter()
        self._code: dict[Node, Code] = {}
        self._sequences: dict[str, Callable[[int], Number]] = {}

    @abstractmethod
    def read(self, name: str, index: int | None) -> Number:
        """The value of a variable or of an element."""

    def value(self, node: Node, scope: Scope | None = None) -> Any:
        """A number, or the `Truth` of a condition."""
        return (self._code.get(node) or self.code(node))(scope or {})

    def span(self, first: Node, last: Node, scope: Scope) -> range:
        start = self.arithmetic.whole(self.value(first, scope))
        if start is None:
            raise Undefined("a range that starts at a fraction")
        return range(start, max(start, int(self.arithmetic.floor(self.value(last, scope)).p) + 1))

    def instances(self, loops: Sequence[Loop], scope: Scope | None = None) -> Iterator[Scope]:
        if not loops:
            yield scope or {}
            return
        loop, scope = loops[0], scope or {}
        span = self.span(loop.first, loop.last, scope)
        self.meter.spend(span.stop - span.start)
        for index in span:
            inner = {**scope, loop.index: fmpq(index)}
            yield from self.instances(loops[1:], inner) if len(loops) > 1 else (inner,)

    def index(self, value: Number) -> int:
        index = self.arithmetic.whole(value)
        if index is None or index < 0:
            raise Undefined("a negative or fractional index")
        return index

    def code(self, node: Node) -> Code:
        code = self._code.get(node)
        if code is None:
            code = self._translate(node)
            code = self._code[node] = code if node.free or node.op == "num" else _once(code)
        return code

    def _translate(self, node: Node) -> Code:
        args = [*map(self.code, node.args)]
        if node.op in OPERATIONS:
            return _applied(getattr(self.arithmetic, node.op), args)
        if node.op in COMPARISONS:
            return _applied(partial(compare, self.arithmetic, node.op), args)
        return self._special(node, args)

    def _special(self, node: Node, args: list[Code]) -> Code:
        name = node.name
        match node.op, args:
            case "num", _:
                number = exact(node.value)
                return lambda scope: number
            case "local", _:
                return itemgetter(name)
            case "var", _:
                return lambda scope: self.read(name, None)
            case "element", [a]:
                return lambda scope: self.read(name, self.index(a(scope)))
            case "call", _:
                return self._call(name, args)
            case "fold", _:
                return self._fold(node)
            case "if", [condition, a, b]:
                return lambda scope: a(scope) if condition(scope) else b(scope)
            case "not", [a]:
                return lambda scope: negate(a(scope))
            case "and", [a, b]:
                return lambda scope: both(a(scope), lambda: b(scope))
            case "or", [a, b]:
                return lambda scope: either(a(scope), lambda: b(scope))
            case "implies", [a, b]:
                return lambda scope: either(negate(a(scope)), lambda: b(scope))
        raise ValueError(f"{node.op} has no value")

    def _call(self, name: str, args: list[Code]) -> Code:
        let = self.claim.lets[name]
        body, pairs = self.code(let.body), list(zip(let.parameters, args, strict=True))
        if let.indexed:
            if name not in self._sequences:
                # A step size is read many times in a step. Elements are not kept: some runs try several values.
                keeping = lru_cache(maxsize=0 if self._reads_elements(let.body) else 4)
                self._sequences[name] = keeping(lambda index: body({let.parameters[0]: fmpq(index)}))
            term = self._sequences[name]
            return lambda scope: term(self.index(args[0](scope)))
        return lambda scope: body({parameter: arg(scope) for parameter, arg in pairs})

    def _reads_elements(self, root: Node) -> bool:
        return any(
            node.op == "element"
            or (node.op == "call" and self._reads_elements(self.claim.lets[node.name].body))
            for node in walk(root)
        )

    def _fold(self, node: Node) -> Code:
        """Keeps the partial results, so that a running sum costs one term a step."""
        body, combine = self.code(node.args[2]), getattr(self.arithmetic, node.kind)
        outer = sorted(node.args[2].free - {node.name})
        known_start, known_outer = 0, [None] * len(outer)
        known: list[Number] = []

        def code(scope: Scope) -> Number:
            nonlocal known_start, known_outer, known
            span = self.span(node.args[0], node.args[1], scope)
            count = span.stop - span.start
            if not count:
                if node.kind not in EMPTY_FOLD:
                    raise Undefined(f"an empty {node.kind}")
                return fmpq(EMPTY_FOLD[node.kind])
            if span.start != known_start or any(map(is_not, map(scope.get, outer), known_outer, strict=True)):
                known_start, known_outer, known = span.start, [scope[n] for n in outer], []
            # A term may read an element whose recursion runs this very fold, over fewer terms.
            totals = known
            if count > len(totals) + self.meter.limit:
                raise OutOfSteps
            while (done := len(totals)) < count:
                self.meter.spend(1)
                term = body({**scope, node.name: fmpq(span.start + done)})
                totals.append(combine(totals[-1], term) if done else term)
            return totals[count - 1]

        return code


def _applied(function: Callable[..., Any], args: list[Code]) -> Code:
    if len(args) == 2:
        a, b = args
        return lambda scope: function(a(scope), b(scope))
    return (lambda scope: function(args[0](scope))) if args else lambda scope: function()


def _once(code: Code) -> Code:
    value = None

    def cached(scope: Scope) -> Any:
        nonlocal value
        if value is None:
            value = code(scope)
        return value

    return cached
