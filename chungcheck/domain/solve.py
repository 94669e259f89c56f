"""Solving one comparison for one unknown."""

from dataclasses import dataclass
from itertools import zip_longest

from chungcheck.domain.signs import Signs
from chungcheck.language.derivative import NotDifferentiable, derivative
from chungcheck.language.links import Link, summands
from chungcheck.language.tree import FLIPPED, ONE, TRUE, ZERO, Node, apply, choose, local, substitute, walk


@dataclass(frozen=True)
class Bound:
    """`unknown op value`, wherever `guard` holds."""

    op: str
    value: Node
    guard: Node
    link: Link
    direct: bool = False  # the unknown stood alone on one side


@dataclass(frozen=True)
class Solution:
    bounds: list[Bound]
    complete: bool  # the bounds say all that the comparison says


class _Stuck(Exception):
    pass


def solve_numerically(link: Link, unknown: Node, signs: Signs) -> Solution | None:
    """As a `root` node: where the sum args[0] meets the sum args[1], as the `unknown` node args[2] varies.

    Only the screen can work that out. It needs an unknown that is not negative, and terms of known signs.
    """
    small, op, large = link.ordered
    x, parts = Node("unknown", name=unknown.name), summands(small - large)
    if op not in ("<", "<=") or not signs.nonnegative(unknown) or unknown in walk(link.guard):
        return None
    sums = [[part * sign for part in parts if signs.nonnegative(part * sign)] for sign in (1, -1)]
    if sum(map(len, sums)) != len(parts) or not all(sums):
        return None
    above, below = (substitute(sum(terms, ZERO), {unknown: x}) for terms in sums)
    try:
        slope = slope_in(above - below, x)
    except NotDifferentiable:
        return None
    for side, sign in ((op, 1), (FLIPPED[op], -1)):
        if x in walk(above, below) and signs.nonnegative(slope * sign):
            return Solution([Bound(side[0], Node("root", (above, below, x)), link.guard, link)], False)
    return None


def slope_in(node: Node, x: Node) -> Node:
    return substitute(derivative(substitute(node, {x: local("#x")}), "#x"), {local("#x"): x})


def solve(link: Link, unknown: Node, signs: Signs) -> Solution | None:
    solver = _Solver(link, unknown, signs)
    try:
        if link.op == "!=" or solver.has(link.guard):
            return None
        solver.isolate(link.left, link.op, link.right, link.guard)
    except _Stuck:
        return None
    return Solution(solver.bounds, solver.complete)


class _Solver:
    def __init__(self, link: Link, unknown: Node, signs: Signs) -> None:
        self.link, self.x, self.signs = link, unknown, signs
        self.bounds: list[Bound] = []
        self.complete = True
        self._has = {unknown: True}

    def has(self, node: Node) -> bool:
        if node not in self._has:
            self._has[node] = node.depth > self.x.depth and any(map(self.has, node.args))
        return self._has[node]

    def isolate(self, a: Node, op: str, b: Node, guard: Node) -> None:
        if not self.has(a):
            a, op, b = b, FLIPPED[op], a
        if not self.has(a):
            self.complete = False
        elif a is self.x and not self.has(b):
            self.bounds.append(Bound(op, b, guard, self.link, {a, b} == {self.link.left, self.link.right}))
        elif a.op == ("max" if "<" in op else "min") and op != "=":
            for arg in a.args:
                self.isolate(arg, op, b, guard)
        elif self.has(b) and b.op == ("min" if "<" in op else "max") and op != "=":
            for arg in b.args:
                self.isolate(a, op, arg, guard)
        elif self.has(b) or sum(map(self.has, a.args)) > 1 or a.op in ("if", "fold"):
            self._gather(a, op, b, guard)
        else:
            self._invert(a, op, b, guard)

    def _divided(self, factor: Node, op: str, guard: Node) -> list[tuple[Node, str]]:
        cases = self.signs.cases(factor, op)
        self.complete &= [condition for condition, _ in cases] == [TRUE]
        return [(guard & condition, new) for condition, new in cases]

    def _needing(self, condition: Node, known: bool, guard: Node) -> Node:
        self.complete &= known
        return guard if known else guard & condition

    def _invert(self, a: Node, op: str, b: Node, guard: Node) -> None:
        """Undo the outermost operation of `a`, which has the unknown in one argument."""
        signs, first = self.signs, self.has(a.args[0])
        u, c = (a.args[0], a.args[-1]) if first else a.args[::-1]
        match a.op:
            case "add":
                self.isolate(u, op, b - c, guard)
            case "sub":
                self.isolate(u, op, b + c, guard) if first else self.isolate(u, FLIPPED[op], c - b, guard)
            case "neg":
                self.isolate(u, FLIPPED[op], -b, guard)
            case "div" if not first and signs.nonnegative(u):
                self.complete &= signs.positive(u)
                self.isolate(u * b, FLIPPED[op], c, guard)
            case "mul" | "div" if first or a.op == "mul":
                for case, new in self._divided(c, op, guard):
                    self.isolate(u, new, b / c if a.op == "mul" else b * c, case)
            case "exp":
                self.isolate(
                    u, op, apply("log", b), self._needing(apply(">", b, 0), signs.positive(b), guard)
                )
            case "log" | "log2":
                self.complete &= signs.positive(u)
                self.isolate(u, op, apply("exp", b) if a.op == "log" else apply("pow", 2, b), guard)
            case "sqrt":
                self.complete &= signs.nonnegative(u)
                self.isolate(u, op, b**2, self._needing(apply(">=", b, 0), signs.nonnegative(b), guard))
            case "pow" if not first and signs.nonnegative(c):
                self.isolate(
                    apply("exp", u * apply("log", c)), op, b, self._needing(apply(">", c, 0), False, guard)
                )
            case "pow" if first and (signs.nonnegative(u) or (c.op == "num" and c.value.denominator > 1)):
                self.complete &= signs.nonnegative(u)
                known = signs.nonnegative(b) if signs.positive(c) else signs.positive(b)
                guard = self._needing(apply(">=" if signs.positive(c) else ">", b, 0), known, guard)
                for case, new in self._divided(c, op, guard):
                    self.isolate(u, new, b ** (ONE / c), case)
            case "pow" if first and c.op == "num" and c.value > 0 and c.value % 2 == 0:
                guard = self._needing(apply(">=", b, 0), signs.nonnegative(b), guard)
                self.isolate(abs(u), op, b ** (ONE / c), guard)
            case "abs" if "<" in op:
                self.isolate(u, op, b, guard)
                self.isolate(u, FLIPPED[op], -b, guard)
            case "max" | "min" if op != "=":  # the other argument may satisfy it alone
                self.isolate(u, op, b, guard & apply("not", apply(op, c, b)))
            case _:
                raise _Stuck

    def _gather(self, a: Node, op: str, b: Node, guard: Node) -> None:
        """The unknown occurs more than once."""
        try:
            coefficients = self._polynomial(a - b)
        except _Stuck:
            if a.op == "div" and self.signs.positive(a.args[1]):
                return self.isolate(a.args[0], op, b * a.args[1], guard)
            if b.op == "div" and self.has(b) and self.signs.positive(b.args[1]):
                return self.isolate(a * b.args[1], op, b.args[0], guard)
            (scale_a, power_a), (scale_b, power_b) = self._monomial(a), self._monomial(b)
            self.complete &= self.signs.positive(self.x)
            return self.isolate(scale_a * self.x ** (power_a - power_b), op, scale_b, guard)
        if len(coefficients) < 3:
            return self.isolate(self.x * coefficients[-1], op, -coefficients[0], guard)
        self.complete = False
        for case, new in self._divided(coefficients[2], op, guard):
            self._quadratic(coefficients[1] / coefficients[2], coefficients[0] / coefficients[2], new, case)

    def _quadratic(self, p: Node, q: Node, op: str, guard: Node) -> None:
        """x^2 + p*x + q op 0, with the roots in the form that does not cancel."""
        discriminant = p**2 - q * 4
        root = apply("sqrt", discriminant)
        guard &= apply(">=", discriminant, 0)
        high = choose(apply(">", p, 0), q * -2 / (p + root), (root - p) / 2)
        low = choose(apply("<", p, 0), q * 2 / (root - p), (-p - root) / 2)
        if "<" in op:
            self.isolate(self.x, op, high, guard)
            self.isolate(self.x, FLIPPED[op], low, guard)
        elif self.signs.nonnegative(self.x):
            self.isolate(self.x, op, high, guard & apply("<=", low, 0))
        else:
            raise _Stuck  # two pieces, and no reason to drop one

    def _polynomial(self, node: Node) -> list[Node]:
        """Coefficients from degree 0 to at most 2."""
        if not self.has(node):
            return [node]
        if node is self.x:
            return [ZERO, ONE]
        match node.op, node.args:
            case "neg", [a]:
                return [-c for c in self._polynomial(a)]
            case "add" | "sub", [a, b]:
                pairs = zip_longest(self._polynomial(a), self._polynomial(b), fillvalue=ZERO)
                return [c + d if node.op == "add" else c - d for c, d in pairs]
            case "if", [condition, a, b] if not self.has(condition):
                pairs = zip_longest(self._polynomial(a), self._polynomial(b), fillvalue=ZERO)
                return [choose(condition, c, d) for c, d in pairs]
            case "div", [a, b] if not self.has(b):
                return [c / b for c in self._polynomial(a)]
            case "pow", [a, b] if b is ONE + ONE:
                return self._polynomial(apply("mul", a, a))
            case "mul", [a, b]:
                left, right = self._polynomial(a), self._polynomial(b)
                product = [ZERO] * (len(left) + len(right) - 1)
                for i, c in enumerate(left):
                    for j, d in enumerate(right):
                        product[i + j] += c * d
                if len(product) <= 3:
                    return product
        raise _Stuck

    def _monomial(self, node: Node) -> tuple[Node, Node]:
        """The scale and the power of `scale * x^power`."""
        if not self.has(node):
            return node, ZERO
        if node is self.x and self.signs.nonnegative(node):
            return ONE, ONE
        match node.op, node.args:
            case "mul" | "div", [a, b]:
                (s, p), (t, q) = self._monomial(a), self._monomial(b)
                return (s * t, p + q) if node.op == "mul" else (s / t, p - q)
            case "pow" | "sqrt", [a, *rest] if not any(map(self.has, rest)):
                s, p = self._monomial(a)
                power = rest[0] if rest else ONE / 2
                return ONE if s is ONE else s**power, p * power
        raise _Stuck
