"""A claim as mathematics. One traversal serves every notation, and keeps the order in which things were typed."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

from chungcheck.language.characters import SUBSCRIPTS, skeleton
from chungcheck.language.claim import Claim, Item, Key, Let, Loop, Range, Statement, Unknown
from chungcheck.language.printing import chain_links, decimal_text, listed_arguments
from chungcheck.language.tree import COMPARISONS, Node, walk
from chungcheck.language.usage import formulas_of, used_lets
from chungcheck.report.notation import Notation

_IMPLIES, _OR, _AND, _NOT, _COMPARISON, _SUM, _FOLD, _PRODUCT, _POWER, _ATOM = range(1, 11)
_LOGIC = {"implies": _IMPLIES, "or": _OR, "and": _AND}
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠", "add": "+", "sub": "−"}
_BRACKETS = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}
_GREEK = {
    name.capitalize() if "CAPITAL" in unicodedata.name(letter) else name: letter
    for letter in "αβγδεζηθικλμνξρστφχψωΓΔΘΛΞΣΦΨΩ"
    for name in [unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")]
}


@dataclass(frozen=True)
class Line:
    lead: str  # "For all", "with", "if" or "then"; empty where the line before has the same
    label: str
    formula: str
    conclusion: bool


class Typesetter:
    def __init__(self, claim: Claim, notation: Notation) -> None:
        self.claim, self.out = claim, notation
        self._small = False  # in an exponent or an index, where a fraction is written with a slash
        roots = [node for item in claim.body for node in formulas_of(item)]
        self._taken = {node.name for node in walk(*roots)} | claim.unknowns.keys() | claim.lets.keys()
        indexed = [name for name, unknown in claim.unknowns.items() if unknown.sequence]
        indexed += [name for name, let in claim.lets.items() if let.indexed]
        self._indexed = {skeleton(_GREEK.get(name, name)) for name in indexed}

    def lines(self, show: Statement | None = None) -> list[Line]:
        """The statement, without the definitions that it does not use. With `show`, that conclusion alone."""
        claim, lines = self.claim, list[Line]()
        shows = [show] if show else claim.shows + claim.rates
        alike: dict[object, list[Unknown]] = {}
        for unknown in claim.unknowns.values():
            alike.setdefault(replace(unknown, name=""), []).append(unknown)
        used = used_lets(claim, shows)
        parts: list[tuple[str, list[tuple[Item, ...]]]] = [
            ("For all", [tuple(group) for group in alike.values()]),
            ("with", [(let,) for let in used if not let.name.endswith("'")]),
            ("if", [(assumption,) for assumption in claim.assumptions]),
            ("then" if claim.assumptions else "we have", [(conclusion,) for conclusion in shows]),
        ]
        for lead, groups in parts:
            for number, items in enumerate(groups):
                label = items[0].label if isinstance(items[0], Statement) else ""
                formula = self.out.line(self._items(items))
                lines.append(Line("" if number else lead, label, formula, items[0] in shows))
        return lines

    def formula(self, node: Node) -> str:
        return self.out.line(self._pieces(node))

    def number(self, text: str) -> str:
        return self.out.line([self._number(text)])

    def value(self, key: Key, text: str) -> str:
        name = self._name(key[0], "" if key[1] is None else self.out.number(str(key[1])))
        return self.out.line([self.out.row(name, self._sign("="), self._number(text))])

    def _items(self, items: tuple[Item, ...]) -> list[str]:
        out, item = self.out, items[0]
        if isinstance(item, Unknown):
            index = out.name("k" if "k" not in self.claim.unknowns else "·") if item.sequence else ""
            names = [self._name(other.name, index) for other in items if isinstance(other, Unknown)]
            kinds = ["uniformly random" * item.random, item.monotone, "integer" * item.integer]
            kind = " ".join(filter(None, [*kinds, "sequence" * item.sequence]))
            kind += "s" * (len(names) > 1 and bool(kind))
            return [out.row(*[out.words(f"{kind} ")] * bool(kind), self._list(names), *self._range(item))]
        if isinstance(item, Let):
            head = self._call(item, [self._name(parameter) for parameter in item.parameters])
            return [out.row(head, self._sign("=")), *self._pieces(item.body)]
        if item.keyword == "rate":
            order = out.name("Θ" if item.condition.op == "=" else "O")
            quantity, rate = map(self._math, item.condition.args)
            return [quantity, out.row(self._sign("="), order, out.fenced("(", rate, ")"))]
        return [*self._pieces(item.condition), *map(self._loop, item.loops)]

    def _range(self, unknown: Unknown) -> list[str]:
        bounds: Range = unknown.range
        if bounds.low and bounds.high:
            ends = self._list([self._math(bounds.low), self._math(bounds.high)])
            interval = self.out.fenced("[("[bounds.low_open], ends, "])"[bounds.high_open])
            return [self._sign("∈"), interval]
        for condition in bounds.conditions(Node("pi")):
            return [self._sign(condition.op), self._math(condition.args[1])]
        return [self._sign("∈"), self.out.name("ℤ" if unknown.integer else "ℝ")]

    def _loop(self, loop: Loop) -> str:
        span = self._list([self._math(loop.first), self.out.operator("…"), self._math(loop.last)])
        return self.out.row(self.out.words(" for "), self._name(loop.index), self._sign("="), span)

    def _pieces(self, node: Node, context: int = 0) -> list[str]:
        """Cut before each relation, and before each `+` or `-` outside brackets."""
        op, args = node.op, node.args
        level = _level(node)
        if level < context or not (op in _LOGIC or op in COMPARISONS or op in ("add", "sub")):
            return [self._math(node, context)]
        if op == "and" and level == _COMPARISON:  # a chain
            left, op, right = self._pieces(args[0]), args[1].op, self._pieces(args[1].args[1])
        else:
            contexts = (level + 1, level) if op == "implies" else (level, level + 1)
            left, right = map(self._pieces, args, contexts, strict=True)
        joint = (
            self.out.words(f" {op} ") if op in ("and", "or") else self._sign("⟹" if op == "implies" else op)
        )
        # With nothing before it, a sign would be spaced as a prefix.
        return [*left, self.out.row(self.out.row(), joint, right[0]), *right[1:]]

    def _math(self, node: Node, context: int = 0) -> str:
        markup = self._bare(node)
        return self.out.fenced("(", markup, ")") if _level(node) < context else markup

    def _script(self, node: Node) -> str:
        before, self._small = self._small, True
        markup, self._small = self._math(node), before
        return markup

    def _bare(self, node: Node) -> str:
        out, op, args, math = self.out, node.op, node.args, self._math
        match op:
            case "num":
                return self._number(decimal_text(node.value) or str(node.value))
            case "var" | "local":
                return self._name(node.name)
            case "pi":
                return out.name("π")
            case "element":
                return self._name(node.name, self._script(args[0]))
            case "call":
                let = self.claim.lets[node.name]
                return self._call(let, [*map(self._script if let.indexed else math, args)])
            case "neg":
                return out.row(out.operator("−"), math(args[0], _PRODUCT))
            case "not":
                return out.row(out.words("not "), math(args[0], _SUM))
            case "mul":
                return self._product(*args)
            case "div" if self._small:
                return out.row(math(args[0], _PRODUCT), out.operator("/"), math(args[1], _POWER))
            case "div":
                return out.fraction(*map(math, args))
            case "mod":
                return out.row(math(args[0], _PRODUCT), out.operator("mod"), math(args[1], _POWER))
            case "pow" if args[0].op == "element":
                return self._name(args[0].name, self._script(args[0].args[0]), self._script(args[1]))
            case "pow":
                return out.scripts(math(args[0], _ATOM), above=self._script(args[1]))
            case "sqrt":
                return out.root(math(args[0]))
            case "abs" | "floor" | "ceil":
                return out.fenced(_BRACKETS[op][0], math(args[0]), _BRACKETS[op][1])
            case "fold":
                return self._fold(node)
            case "if":
                return out.cases(list(self._cases(node)))
            case _ if _level(node) <= _SUM:
                return out.row(*self._pieces(node))
        name = out.scripts(out.function("log"), out.number("2")) if op == "log2" else out.function(op)
        left, right = "{}" if op in ("min", "max") else "()"
        return out.row(name, out.fenced(left, self._list([*map(math, listed_arguments(node))]), right))

    def _product(self, left: Node, right: Node) -> str:
        # `a/b*c` with a slash would read as a/(b c).
        context = _POWER if left.op == "div" and self._small else _SUM if _is_negative(left) else _PRODUCT
        factors = self._math(left, context)
        other = self._math(right, _PRODUCT if right.op == "div" and not self._small else _POWER)
        first = right.args[0] if right.op == "pow" else right
        # Side by side, `2*3` would read as 23, and `2*(1/2)` as a mixed number.
        # Two words side by side would read as one.
        dotted = first.op == "num" or (
            _is_word(first) and _is_word(left.args[1] if left.op == "mul" else left)
        )
        dotted = dotted or (right.op == "div" and right.args[0].op == "num")
        return (
            self.out.row(factors, self.out.operator("·"), other)
            if dotted
            else self.out.product(factors, other)
        )

    def _fold(self, node: Node) -> str:
        out, index = self.out, self._name(node.name)
        first, last = map(self._script, node.args[:2])
        if node.kind in ("add", "mul"):
            head = out.limits(
                "∑" if node.kind == "add" else "∏", out.row(index, self._sign("="), first), last
            )
        else:
            head = out.limits(node.kind, out.row(first, self._sign("<="), index, self._sign("<="), last))
        return out.row(head, self._math(node.args[2], _FOLD))

    def _cases(self, node: Node) -> Iterator[tuple[str, str]]:
        word = "if"
        while node.op == "if":
            yield (
                self._math(node.args[1]),
                self.out.row(self.out.words(f" {word} "), self._math(node.args[0])),
            )
            node, word = node.args[2], "else if"
        yield self._math(node), self.out.words(" otherwise ")

    def _call(self, let: Let, args: list[str]) -> str:
        if let.indexed or not args:
            return self._name(let.name, "".join(args))
        return self.out.row(self._name(let.name), self.out.fenced("(", self._list(args), ")"))

    def _name(self, text: str, index: str = "", power: str = "") -> str:
        """`alpha` is α and `ℓ1` is ℓ₁, unless the claim has another name that would look the same."""
        out, name = self.out, text.partition("#")[0].rstrip("'")
        stem, suffix = _split(name)
        twin = any(other.rstrip("'") != name and _look(other) == _look(name) for other in self._taken)
        if twin or (suffix and skeleton(stem) in self._indexed):  # `x0` must not look like x[0]
            stem, suffix = _raised(name), ""
        barred = re.fullmatch("(.)bar", stem)
        base = out.bar(out.name(barred[1])) if barred else out.name(stem)
        if primes := text.count("'"):
            base = out.row(base, *[out.operator("′")] * primes)
        below = [(out.number if suffix.isdigit() else out.name)(suffix)] * bool(suffix) + [index] * bool(
            index
        )
        return out.scripts(base, self._list(below), power) if below else base

    def _number(self, text: str) -> str:
        out = self.out
        if text.startswith("-"):
            return out.row(out.operator("−"), self._number(text[1:]))
        if "/" in text:
            top, bottom = map(out.number, text.split("/"))
            return out.row(top, out.operator("/"), bottom)
        digits, _, exponent = text.partition("e")
        if not exponent:
            return out.number(digits)
        power = out.scripts(out.number("10"), above=self._number(exponent.lstrip("+")))
        return power if digits == "1" else out.row(out.number(digits), out.operator("·"), power)

    def _sign(self, op: str) -> str:
        return self.out.operator(_SIGNS.get(op, op))

    def _list(self, parts: list[str]) -> str:
        return reduce(lambda left, right: self.out.row(left, self.out.operator(","), right), parts)


def _raised(name: str) -> str:
    """With its subscript characters on the line."""
    return re.sub(SUBSCRIPTS, lambda low: unicodedata.normalize("NFKC", low[0]), name)


def _split(name: str) -> tuple[str, str]:
    name = _raised(re.sub(f"(?<=[^_])(?={SUBSCRIPTS}$)", "_", name, count=1))
    parts = re.fullmatch(r"([^_]+)_([^_]+)", name) or re.fullmatch(r"([^\d_]+)([0-9]+)", name)
    stem, suffix = (parts[1], parts[2]) if parts else (name, "")
    return _GREEK.get(stem, stem), suffix


def _look(name: str) -> list[str]:
    return [*map(skeleton, _split(name))]


def _level(node: Node) -> int:
    """How tightly it binds, once it is typeset."""
    op = node.op
    if op == "num":
        text = decimal_text(node.value)
        return _SUM if node.value < 0 else _PRODUCT if not text or "e" in text else _ATOM
    if chain_links(node):
        return _COMPARISON
    if _is_negative(node):
        return _SUM
    levels = {"not": _NOT, "add": _SUM, "sub": _SUM, "mod": _SUM, "if": _SUM, "fold": _FOLD}
    return (_LOGIC | levels | {"mul": _PRODUCT, "div": _PRODUCT, "pow": _POWER}).get(op, _ATOM)


def _is_word(node: Node) -> bool:
    return node.op in ("var", "local", "call") and len(_split(node.name)[0]) > 1


def _is_negative(node: Node) -> bool:
    """It is written with a leading minus sign."""
    return node.op == "neg" or (node.op == "mul" and _is_negative(node.args[0]))
