"""Expressions as rational functions of symbols, and conditions as polynomial inequalities.

Here every expression has a value: what is undefined counts as 0. That the claim is defined is proved apart.
An operation is rewritten only where the signs that this needs are known. Otherwise it becomes a symbol, and
the case distinction that would have helped is noted.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping
from fractions import Fraction

from chungcheck.language.tree import COMPARISONS, NEGATED, Node, apply
from chungcheck.prove.exponentials import Exponentials
from chungcheck.prove.formulas import ANY, NEGATIVE, NO, NOUGHT, POSITIVE, YES, Formula, joined
from chungcheck.prove.knowledge import Knowledge
from chungcheck.prove.terms import Term, number

ZERO, ONE = number(0), number(1)
Values = Mapping[str, Term]
_HIGHEST_POWER = 16


class Algebra:
    def __init__(self, known: Knowledge, integers: Collection[str]) -> None:
        self.known, self.integers = known, integers
        self.exponentials = Exponentials(known)
        self.calls: defaultdict[Hashable, dict[tuple[Term, ...], Term]] = defaultdict(dict)  # by function
        self.powers: dict[tuple[Term, Term], None] = {}  # base and exponent, where the base is positive
        self.cases: dict[Node, int] = {}  # conditions that are worth deciding, the most useful with rank 0
        self._terms: dict[Node, Term] = {}

    def forget(self) -> None:
        """More is known now, so an expression may have a simpler form."""
        self._terms.clear()

    def formula(self, node: Node, negate: bool = False, values: Values | None = None) -> Formula:
        """`values` stand for the variables of a fact."""
        if node.op in COMPARISONS:
            a, b = (self.term(side, values) for side in node.args)
            return self.known.compare(a, NEGATED[node.op] if negate else node.op, b)
        if node.op == "not":
            return self.formula(node.args[0], not negate, values)
        flips = (negate != (node.op == "implies"), negate)
        parts = (self.formula(arg, flip, values) for arg, flip in zip(node.args, flips, strict=True))
        return joined("and" if (node.op == "and") != negate else "or", parts)

    def decided(self, condition: Node) -> bool | None:
        """Its truth, if signs tell it."""
        if condition.op in COMPARISONS:
            self.known.signs(self.term(condition.args[0]) - self.term(condition.args[1]))
        if condition.op == "and":
            parts = [self.decided(part) for part in condition.args]
            return False if False in parts else None if None in parts else True
        formula = self.formula(condition)
        return True if formula == YES else False if formula == NO else None

    def term(self, node: Node, values: Values | None = None) -> Term:
        if values:
            return values[node.name] if node.op == "var" else self._computed(node, values)
        if node not in self._terms:
            self._terms[node] = self._computed(node, None)
        return self._terms[node]

    def _computed(self, node: Node, values: Values | None) -> Term:
        if node.op == "if":
            return self._if(*node.args)
        args = [self.term(arg, values) for arg in node.args[: 2 if node.op == "fold" else None]]
        match node.op, args:
            case "num", _:
                return number(node.value)
            case "var", _:
                return self.known.symbol(node, node.name in self.integers)
            case "element", _:
                return self._call(("element", node.name), *args)[0]
            case "fold", _:
                return self._call((node.kind, node.name, node.args[2]), *args)[0]
            case "add", [a, b]:
                return a + b
            case "sub", [a, b]:
                return a - b
            case "mul", [a, b]:
                return a * b
            case "neg", [a]:
                return -a
            case "div", [a, b]:
                return a * self._inverse(b, node.args[1])
            case "mod", [a, b]:
                return a - b * self._floor(a * self._inverse(b, node.args[1]))
            case "floor" | "ceil", [a]:
                return self._floor(a) if node.op == "floor" else -self._floor(-a)
            case "max", [a, b]:
                return self._max(a, b, node)
            case "min", [a, b]:
                return self._max(a, b, node, -1)
            case "abs", [a]:
                return self._max(a, -a, apply("max", node.args[0], -node.args[0]))
            case "pow" | "sqrt", [a, *rest]:
                return self._power(a, rest[0] if rest else number(Fraction(1, 2)), node.args[0])
            case "exp", [a]:
                return self.exponentials.exp(a)
            case "log", [a]:
                return self._log(a, node.args[0])
            case "log2", [a]:
                logarithm = self.exponentials.log(number(2))
                self.known.add(self.known.compare(logarithm, ">", ZERO))
                return self._log(a, node.args[0]) / logarithm
            case "cos" | "sin", [a]:
                return self._call("cos", a if node.op == "cos" else self.pi() / number(2) - a)[0]
        return {"pi": self.pi}[node.op]()

    def pi(self) -> Term:
        value, new = self._call("pi")
        if new:
            self.known.bound(value, Fraction(3), Fraction(4))
        return value

    def _call(self, function: Hashable, *args: Term, whole: bool = False) -> tuple[Term, bool]:
        """The symbol for a value of a function, and whether it is new."""
        new = args not in self.calls[function]
        value = self.calls[function][args] = self.known.symbol((function, args), whole)
        return value, new

    def _either(self, *options: list[tuple[Term, str, Term]]) -> None:
        self.known.add(
            joined("or", (joined("and", (self.known.compare(*c) for c in each)) for each in options))
        )

    def _inverse(self, a: Term, node: Node) -> Term:
        signs = self.known.signs(a)
        if a == ZERO or signs == NOUGHT:
            return ZERO
        if 0 not in signs:
            return ONE / a
        self.cases.setdefault(apply("=", node, 0), 1)
        value, _ = self._call("inverse", a)
        self._either([(a, "=", ZERO), (value, "=", ZERO)], [(a * value, "=", ONE)])
        return value

    def _floor(self, a: Term) -> Term:
        if a.constant is not None:
            return number(a.constant // 1)
        if self.known.is_whole(a):
            return a
        value, _ = self._call("floor", a, whole=True)
        self._either([(value, "<=", a), (a, "<", value + 1)])
        return value

    def _max(self, a: Term, b: Term, node: Node, sign: int = 1) -> Term:
        """With sign -1, the minimum."""
        signs = self.known.signs((a - b) * sign)
        if signs <= ANY - NEGATIVE or signs <= ANY - POSITIVE:
            return a if signs <= ANY - NEGATIVE else b
        self.cases.setdefault(apply("<=", *node.args), 2)
        a, b = sorted((a, b), key=repr)
        value, new = self._call(("max", sign), a, b, whole=self.known.is_whole(a) and self.known.is_whole(b))
        if new:
            if self.known.signs(a) == self.known.signs(b) == POSITIVE:
                self._either([(value, ">", ZERO)])
            self._either([(value, ">=" if sign > 0 else "<=", side) for side in (a, b)])
            self._either([(value, "=", a)], [(value, "=", b)])
        return value

    def _if(self, condition: Node, then: Node, otherwise: Node) -> Term:
        if (truth := self.decided(condition)) is not None:
            return self.term(then if truth else otherwise)
        self.cases[condition] = 0
        value = self.known.symbol((condition, then, otherwise))
        for negate, branch in ((True, then), (False, otherwise)):
            taken = self.known.compare(value, "=", self.term(branch))
            self.known.add(joined("or", [self.formula(condition, negate), taken]))
        return value

    def _log(self, a: Term, node: Node) -> Term:
        if self.known.signs(a) == POSITIVE:
            return self.exponentials.log(a)
        self.cases.setdefault(apply(">", node, 0), 1)
        return self._call("log", a)[0]

    def _power(self, a: Term, b: Term, base: Node) -> Term:
        power = b.constant
        if power is not None and power.denominator == 1 and abs(power) <= _HIGHEST_POWER:
            return (a if power >= 0 else self._inverse(a, base)) ** abs(int(power))
        signs = self.known.signs(a)
        if signs == POSITIVE:
            self.powers[a, b] = None
            return self.exponentials.exp(b * self.exponentials.log(a))
        if signs == NOUGHT and 0 not in self.known.signs(b):
            return ZERO
        if signs != NOUGHT:
            self.cases.setdefault(apply("=", base, 0) if -1 not in signs else apply(">=", base, 0), 0)
        value, _ = self._call("pow", a, b)
        self._either([(b, "!=", ZERO)], [(value, "=", ONE)])
        self._either([(a, "!=", ZERO)], [(b, "=", ZERO)], [(value, "=", ZERO)])
        self._either([(a, "<=", ZERO)], [(value, ">", ZERO)])
        if power is not None and power > 0 and max(power.numerator, power.denominator) <= _HIGHEST_POWER:
            self._either([(a, "<", ZERO)], [(value**power.denominator, "=", a**power.numerator)])
        return value

    def congruences(self) -> list[Formula]:
        """Equal arguments give equal values."""
        found = []
        for values in self.calls.values():
            pairs = list(values.items())
            for place, (args, value) in enumerate(pairs):
                for others, other in pairs[:place]:
                    apart = [self.known.compare(a, "!=", b) for a, b in zip(args, others, strict=True)]
                    found.append(joined("or", [*apart, self.known.compare(value, "=", other)]))
        return found
