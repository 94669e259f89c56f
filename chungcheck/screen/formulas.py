"""Rewriting formulas so that doubles get them right, and so that a loop does as little as it can."""

import math
from fractions import Fraction
from functools import reduce

from chungcheck.domain.linear import Linear, linear, tidy, total
from chungcheck.domain.signs import Signs
from chungcheck.domain.solve import slope_in
from chungcheck.language.links import plain
from chungcheck.language.tree import ONE, ZERO, Node, apply, choose, lift, substitute, walk
from chungcheck.screen.vector import NAN

Factors = list[tuple[Node, int]]  # each with the power 1 or -1
Exponent = dict[Node, Node]  # a sum: the coefficient of each logarithm, and of ONE
_HALF = Fraction(1, 2)
_PI = apply("pi")
_NEWTON_STEPS = 6


class Formulas:
    """`self(node)` has the value of `node`, in the operations of `vector.py`."""

    def __init__(self, signs: Signs) -> None:
        self.signs = signs
        self._done: dict[Node, Node] = {}

    def __call__(self, node: Node) -> Node:
        if node not in self._done:
            self._done[node] = self._rewritten(node)
        return self._done[node]

    def whole(self, node: Node) -> bool:
        """Whether it is an integer by its form."""
        if node.op in ("add", "sub", "mul", "neg", "min", "max", "mod", "abs", "if"):
            return all(map(self.whole, node.args[-2:]))
        if node.op in ("var", "element"):
            return node.name in self.signs.integers
        return node.op in ("local", "floor", "ceil") or (node.op == "num" and node.value.denominator == 1)

    def ends(self, first: Node, last: Node) -> tuple[Node, Node]:
        return self(first), self(last) if self.whole(last) else apply("floor", self(last))

    def _rewritten(self, node: Node) -> Node:
        match node.op, node.args:
            case "pi", _:
                return lift(math.pi)
            case "add" | "sub", _:
                return self._sum(linear(node))
            case "mul" | "div" | "pow" | "exp", _:
                return self._product(node)
            case "log", [a]:
                return self._logarithm(a)
            case "log2", [a]:
                return self(apply("log", a)) / math.log(2)
            case "sin", [a]:
                return apply("sinpi", self._turns(a))
            case "cos", [a]:
                return apply("sinpi", lift(_HALF) - self._turns(a))
            case "root", [above, below, x]:
                return self._root(above, below, x)
            case "implies", _:
                return self(plain(node))
            case "fold", [first, last, body]:
                return node.over(*self.ends(first, last), self(body))
            case "element", [index]:
                place = self(index)
                if self.whole(index) and self.signs.nonnegative(index):
                    return node.over(place)
                return choose(apply("=", abs(apply("floor", place)), place), node.over(place), NAN)
        return node.over(*map(self, node.args))

    def _root(self, above: Node, below: Node, x: Node) -> Node:
        """Newton's method in logarithms, where sums of powers are nearly straight lines."""
        slope = x * (slope_in(above, x) / above - slope_in(below, x) / below)
        step = apply("log", self(above) / self(below)) / self(slope)
        steady = below if x not in walk(below) else above if x not in walk(above) else ONE
        value = choose(apply("<", self(steady), 1), self(steady), 1)
        for _ in range(_NEWTON_STEPS):
            value *= apply("exp", -apply("max", apply("min", substitute(step, {x: value}), 30), -30))
        return value

    def _sum(self, form: Linear) -> Node:
        rest: Linear = {}
        one = form.get(ONE, 0)
        for part, scale in form.items():
            if part is ONE:
                continue
            value = self(part)
            if value.op == "exp" and scale == -one:
                value, one = apply("expm1", *value.args), 0
            elif part.op == "cos" and abs(scale) == abs(one):
                turns = self._turns(part.args[0])
                half = apply("sinpi", (ONE - turns if scale == one else turns) * _HALF)
                value, scale, one = half * half, 2 * one, 0
            rest[value] = rest.get(value, 0) + scale
        # Integers add up exactly, so k - 1 + γ keeps a tiny γ. What no loop changes is added up once.
        exact = {part: scale for part, scale in rest.items() if self.whole(part) and scale.denominator == 1}
        steady = {part: scale for part, scale in rest.items() if part not in exact and not part.free}
        moving = {part: scale for part, scale in rest.items() if part not in exact and part.free}
        return total({total({**exact, ONE: one + exact.get(ONE, 0)}) + total(steady): 1, **moving})

    def _split(self, node: Node, power: int, factors: Factors, exponent: Exponent) -> None:
        match node.op, node.args:
            case "mul" | "div", [a, b] if len(factors) < 32:
                self._split(a, power, factors, exponent)
                self._split(b, power if node.op == "mul" else -power, factors, exponent)
            case "exp", [a]:
                exponent[ONE] = exponent.get(ONE, ZERO) + a * power
            case "pow", [a, b] if self._is_exponential(a, tidy(b)):
                whole = linear(b).get(ONE, 0)
                if a.free and abs(whole) in (1, 2) and self._is_counter(a):  # so x^q serves x^(1 + q) too
                    factors += [(a, power if whole > 0 else -power)] * abs(int(whole))
                    b -= whole
                for logarithm, scale in self._logarithms(a).items():
                    exponent[logarithm] = exponent.get(logarithm, ZERO) + scale * b * power
            case _:
                factors.append((node, power))

    def _is_counter(self, node: Node) -> bool:
        return self.signs.positive(node) and all(p.op == "local" or not p.free for p in linear(node))

    def _is_exponential(self, a: Node, b: Node) -> bool:
        if b.op == "num" and (2 * b.value).denominator == 1 and abs(b.value) <= 8:
            return False
        return self.signs.positive(a) or (self.signs.nonnegative(a) and self.signs.positive(b))

    def _logarithms(self, node: Node) -> Exponent:
        """log(node), with the powers in it taken out: they are what overflows."""
        factors: Factors = []
        exponent: Exponent = {}
        self._split(node, 1, factors, exponent)
        if not exponent or not all(self.signs.nonnegative(factor) for factor, _ in factors):
            return {apply("log", node): ONE}
        for factor, power in factors:
            exponent[apply("log", factor)] = exponent.get(apply("log", factor), ZERO) + power
        return exponent

    def _total(self, exponent: Exponent) -> Node:
        terms = (self(tidy(scale) * logarithm) for logarithm, scale in exponent.items())
        return reduce(Node.__add__, sorted(terms, key=lambda term: len(term.free)))

    def _logarithm(self, node: Node) -> Node:
        exponent = self._logarithms(node)
        if exponent != {apply("log", node): ONE}:
            return self._total(exponent)
        form = linear(node)
        if form.get(ONE) == 1 and len(form) > 1 and not any(part.op == "local" for part in form):
            return apply("log1p", self(tidy(node - 1)))
        return apply("log", self(node))

    def _product(self, node: Node) -> Node:
        factors: Factors = []
        exponent: Exponent = {}
        self._split(node, 1, factors, exponent)
        values = [(self._factor(factor), power) for factor, power in factors]
        values += [(apply("exp", self._total(exponent)), 1)] if exponent else []
        # A quotient such as k/K must stay exact at k = K, so its divisor is not inverted in advance.
        late = [
            (value, power) for value, power in values if power < 0 and value.op == "var" and self.whole(value)
        ]
        result = ONE
        for value, power in sorted(values, key=lambda pair: (pair in late, len(pair[0].free), -pair[1])):
            result = result * value if power > 0 else result / value
        return result

    def _factor(self, node: Node) -> Node:
        if node.op in ("mul", "div"):
            return node.over(*map(self, node.args))
        return self._power(node.args[0], tidy(node.args[1])) if node.op == "pow" else self(node)

    def _power(self, a: Node, b: Node) -> Node:
        base, power = self(a), self(b)
        if b.op == "num" and (2 * b.value).denominator == 1 and abs(b.value) <= 8:
            root = apply("sqrt", base) if b.value.denominator == 2 else ONE
            value = reduce(Node.__mul__, [base] * int(abs(b.value)), root)
            return value if b.value >= 0 else ONE / value
        logarithm, sign = self(apply("log", a)), ONE
        if not self.signs.nonnegative(a):
            negative, parity = apply("<", base, 0), apply("mod", power, 2)
            logarithm = (
                apply("log", abs(base)) if a.free else choose(negative, apply("log", -base), logarithm)
            )
            sign = choose(
                negative, choose(apply("=", parity, 0), 1, choose(apply("=", parity, 1), -1, NAN)), 1
            )
        return choose(apply("=", power, 0), 1, apply("exp", power * logarithm) * sign)

    def _turns(self, angle: Node) -> Node:
        """angle/pi, without rounding where pi is a factor."""
        factors: Factors = []
        self._split(angle, 1, factors, {})
        if (_PI, 1) not in factors or any(node.op in ("exp", "pow") for node in walk(angle)):
            return self(angle) / math.pi
        factors.remove((_PI, 1))
        return self(reduce(lambda a, pair: a * pair[0] if pair[1] > 0 else a / pair[0], factors, ONE))
