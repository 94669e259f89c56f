"""From syntax to trees: resolving names, and telling conditions from numbers."""

import re
from fractions import Fraction
from functools import reduce
from typing import Any

from lark import Token

from chungcheck.language import limits
from chungcheck.language.characters import skeleton
from chungcheck.language.claim import Let, Loop, Unknown
from chungcheck.language.constants import constant, too_long
from chungcheck.language.derivative import NotDifferentiable, derivative
from chungcheck.language.errors import ClaimError, Place
from chungcheck.language.expand import Expander
from chungcheck.language.lines import Line
from chungcheck.language.names import Names
from chungcheck.language.operations import FOLDS, OPERATIONS
from chungcheck.language.syntax import DECIMAL_POINT, Syntax
from chungcheck.language.tree import CONDITIONS, ZERO, Node, apply, element, fold, lift, local, var

Scope = tuple[str, ...]
RELATIONS = {"≤": "<=", "≥": ">=", "≠": "!="}
_ALIASES = {"ln": "log", "π": "pi"}
_RATES = {"O": "<=", "𝒪": "<=", "Theta": "=", "Θ": "="}


class Expressions:
    """Builds the trees of one statement."""

    def __init__(self, line: Line, names: Names) -> None:
        self.line, self.names = line, names

    def place(self, part: Syntax | Token) -> Place:
        return self.line.at(part.start_pos if isinstance(part, Token) else part.meta.start_pos)

    def number(self, syntax: Syntax, scope: Scope = ()) -> Node:
        node = self._build(syntax, scope)
        if node.op in CONDITIONS:
            hint = "write `if COND then 1 else 0`"
            raise ClaimError("a number is needed here, not a condition", self.place(syntax), hint)
        return node

    def condition(self, syntax: Syntax, scope: Scope) -> Node:
        node = self._build(syntax, scope)
        if node.op not in CONDITIONS:
            hint = "compare it with something, as in `x <= 1`"
            raise ClaimError("a condition is needed here, not a number", self.place(syntax), hint)
        return node

    def rate(self, syntax: Syntax) -> Node | None:
        """`E = O(R)` as E <= R, and `E = Theta(R)` as E = R."""
        parts: list[Any] = syntax.children
        if (
            syntax.data != "chain"
            or len(parts) != 3
            or parts[2].data != "call"
            or len(parts[2].children) != 2
        ):
            return None
        name, inside = parts[2].children
        relation = RELATIONS.get(parts[1].children[0], parts[1].children[0])
        if name not in _RATES or name in self.names.declared or relation not in ("=", _RATES[name]):
            return None
        return apply(_RATES[name], self.number(parts[0]), self.number(inside))

    def bind(self, name: Token, scope: Scope) -> Scope:
        self.names.check_new(str(name), self.place(name), scope)
        return (*scope, str(name))

    def loops(self, clauses: list[Any], scope: Scope = ()) -> tuple[tuple[Loop, ...], Scope]:
        loops: list[Loop] = []
        for name, first, last in (clause.children for clause in clauses):
            if any(loop.index == name for loop in loops):
                raise ClaimError(f"two `for` clauses use the index `{name}`", self.place(name))
            loops.append(Loop(str(name), self.number(first, scope), self.number(last, scope)))
            scope = self.bind(name, scope)
        return tuple(loops), scope

    def _build(self, syntax: Syntax, scope: Scope) -> Node:
        parts: list[Any] = syntax.children
        op = str(syntax.data)
        match op:
            case "number":
                return self._literal(parts[0])
            case "name" | "subscript" | "call":
                return self._named(op, parts, scope)
            case "fold":
                if parts[0] not in FOLDS:
                    raise ClaimError("only sum, prod, max and min take a `for`", self.place(parts[0]))
                loops, inner = self.loops(parts[2:], scope)
                body = self.number(parts[1], inner)
                for loop in reversed(loops):
                    body = fold(FOLDS[parts[0]], loop.index, loop.first, loop.last, body)
                return body
            case "chain":
                sides = [self.number(side, scope) for side in parts[::2]]
                relations = [RELATIONS.get(part.children[0], str(part.children[0])) for part in parts[1::2]]
                return reduce(
                    lambda a, b: apply("and", a, b), map(apply, relations, sides[:-1], sides[1:], strict=True)
                )
            case "if":
                return apply(
                    "if", self.condition(parts[0], scope), *(self.number(p, scope) for p in parts[1:])
                )
            case "and" | "or" | "not" | "implies":
                return apply(op, *(self.condition(part, scope) for part in parts))
            case "superscript":
                size = self._literal(parts[1].update(value=parts[1].lstrip("⁻")))
                return self._power(
                    syntax, self.number(parts[0], scope), apply("neg", size) if "⁻" in parts[1] else size
                )
            case "pow":
                return self._power(syntax, *(self.number(part, scope) for part in parts))
        return apply(op, *(self.number(part, scope) for part in parts))

    def _literal(self, token: Token) -> Node:
        text = skeleton(token).lower()
        if len(text) > limits.LITERAL_DIGITS or abs(int(text.partition("e")[2] or 0)) > limits.LITERAL_DIGITS:
            raise ClaimError(f"a number may have {limits.LITERAL_DIGITS:,} digits", self.place(token))
        return lift(Fraction(text))

    def _power(self, syntax: Syntax, base: Node, exponent: Node) -> Node:
        a, b = constant(base), constant(exponent)
        if a is not None and b is not None and too_long(a, b):
            raise ClaimError(f"a number may have {limits.LITERAL_DIGITS:,} digits", self.place(syntax))
        return apply("pow", base, exponent)

    def _named(self, form: str, parts: list[Any], scope: Scope) -> Node:
        place = self.place(parts[0])
        name = self.names.spelling(str(parts[0]), place, scope)
        primes = sum(len(part) for part in parts[1:] if isinstance(part, Token))
        item = None if name in scope else self.names.declared.get(name)
        builtin = _ALIASES.get(skeleton(name), skeleton(name))
        if name in scope:
            node, usage = local(name), ("name", 0)
        elif isinstance(item, Unknown):
            node, usage = (element(name, 0), ("subscript", 1)) if item.sequence else (var(name), ("name", 0))
        elif isinstance(item, Let):
            count = len(item.parameters)
            node, usage = (
                Node("call", name=name),
                ("subscript" if item.indexed else "call" if count else "name", count),
            )
        elif builtin in OPERATIONS and not OPERATIONS[builtin].symbol:
            node, usage = Node(builtin), ("name" if builtin == "pi" else "call", OPERATIONS[builtin].arity)
        elif name in _RATES and form == "call":
            raise ClaimError(
                f"`{name}(...)` cannot stand here", place, f"write `show y[K] = {name}(1/K)`, with no `for`"
            )
        elif name in FOLDS:
            raise ClaimError(f"`{name}` needs a range", place, f"write `{name}(a[i] for i in 1..K)`")
        else:
            raise self.names.undeclared(name, place, scope, called=form == "call")
        args = [self.number(part, scope) for part in parts[1:] if not isinstance(part, Token)]
        if primes:
            if not isinstance(item, Let) or usage != ("call", 1):
                raise ClaimError("only a `let` with one parameter has a derivative", place)
            node = Node("call", name=self._derived(item, primes, place))
        if node.op in ("min", "max") and form == "call" and len(args) > 2:
            self._check_commas(parts[1:])
            return reduce(node.over, args)
        if (form, len(args)) != usage:
            raise _misused(name, usage, place)
        return node.over(*args)

    def _check_commas(self, values: list[Syntax]) -> None:
        """`max(x, 0,5)` may have two values or three."""
        for value in values[1:]:
            comma = value.meta.start_pos - 1
            before, after = self.line.text[max(comma - 20, 0) : comma], self.line.text[comma : comma + 2]
            if re.search(r"(?<![\w.])\d+\Z", before) and re.fullmatch(r",\d", after):
                hint = f"put a space after it, or {DECIMAL_POINT}"
                raise ClaimError("this comma could be a decimal comma", self.line.at(comma), hint)

    def _derived(self, let: Let, order: int, place: Place) -> str:
        """Declares `r'` as one more `let`, the first time that it is used."""
        declared = self.names.declared
        if order > 2:
            raise ClaimError("only first and second derivatives are supported", place)
        for _ in range(order):
            name = f"{let.name}'"
            if isinstance(known := declared.get(name), Let):
                let = known
                continue
            body = Expander({k: v for k, v in declared.items() if isinstance(v, Let)}).expression(let.body)
            try:
                slope = derivative(body, let.parameters[0])
            except NotDifferentiable:
                hint = "its parameter decides an `if`, an index or a range: write the derivative as a `let`"
                raise ClaimError(f"cannot differentiate `{let.name}`", place, hint) from None
            # The zero keeps the derivative undefined wherever the function is.
            let = Let(name, let.parameters, apply("add", apply("mul", ZERO, let.body), slope), place=place)
            self.names.sizes.check(let, place)
            declared[name] = let
        return let.name


def _misused(name: str, usage: tuple[str, int], place: Place) -> ClaimError:
    if usage[0] == "name":
        return ClaimError(
            f"`{name}` is a number", place, f"there is no implicit product: write `{name}*(...)`"
        )
    if usage[0] == "subscript":
        return ClaimError(f"`{name}` is a sequence", place, f"write an element as `{name}[k]`")
    count = "two or more" if name in ("min", "max") else usage[1]
    hint = f"write `{name}({', '.join(['...'] * usage[1])})`"
    return ClaimError(f"`{name}` is a function of {count} value{'' if count == 1 else 's'}", place, hint)
