"""A second opinion on a counterexample, in Fractions and mpmath. It shares only the reader with chungcheck."""

import math
import operator
from contextlib import suppress
from fractions import Fraction
from itertools import count

from mpmath import mp, mpf

DIGITS, MOST_OPERATIONS = 1500, 30_000
ORDER = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "=": (0,), "!=": (-1, 1)}


class NoValue(Exception):
    pass


class Unsure(Exception):
    """Rounding could decide the answer, or it would take too long."""


class Circular(Exception):
    pass


def real(x):
    return mp.fdiv(x.numerator, x.denominator) if isinstance(x, Fraction) else x


def combine(function, a, b):
    if not (isinstance(a, Fraction) and isinstance(b, Fraction)):
        result = function(real(a), real(b))
        if (
            function in (operator.add, operator.sub)
            and a
            and abs(result) < abs(real(a)) * mpf(10) ** -(DIGITS // 2)
        ):
            raise Unsure
        return result
    return rounded_if_long(function(a, b))


def rounded_if_long(x):
    return x if (x.numerator * x.denominator).bit_length() < 100_000 else real(x)


def sign(a, b=Fraction(0)):
    difference = combine(operator.sub, a, b)
    return (difference > 0) - (difference < 0)


def moderate(x):
    if abs(x) > 10**1000:
        raise Unsure
    return real(x)


def floor(x):
    if isinstance(x, Fraction):
        return Fraction(math.floor(x))
    nearest = Fraction(int(mp.nint(moderate(x))))
    return nearest - (sign(x, nearest) < 0)


def whole(x):
    if sign(x, floor(x)):
        raise NoValue
    return int(floor(x))


def divide(a, b):
    if not b:
        raise NoValue
    return combine(operator.truediv, a, b)


def power(a, b):
    if not b or (not a and b > 0):
        return Fraction(not b)
    if a <= 0:
        return divide(a, a) if not a else power(-a, b) * (-1) ** (whole(b) % 2)
    if isinstance(a, Fraction) and isinstance(b, Fraction) and b.denominator == 1 and abs(b) < 100:
        return rounded_if_long(a**b.numerator)
    return mp.exp(moderate(real(b) * log(a)))


def log(x):
    if x <= 0:
        raise NoValue
    return mp.log(real(x)) if sign(x, Fraction(1)) else mpf(0)


def wave(function, x):
    value = function(moderate(x))
    if x and abs(value) < mpf(10) ** -(DIGITS // 4):
        raise Unsure
    return value


FUNCTIONS = {
    **{
        name: lambda a, b, name=name: combine(getattr(operator, name), a, b) for name in ("add", "sub", "mul")
    },
    **{"div": divide, "pow": power, "log": log, "floor": floor, "neg": operator.neg, "abs": abs},
    **{op: lambda a, b, op=op: sign(a, b) in ORDER[op] for op in ORDER},
    "mod": lambda a, b: combine(operator.sub, a, combine(operator.mul, b, floor(divide(a, b)))),
    "exp": lambda x: mp.exp(moderate(x)),
    "log2": lambda x: log(x) / mp.log(2),
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "sin": lambda x: wave(mp.sin, x),
    "cos": lambda x: wave(mp.cos, x),
    "ceil": lambda x: -floor(-x),
    "min": lambda a, b: a if sign(a, b) < 0 else b,
    "max": lambda a, b: a if sign(a, b) > 0 else b,
    "pi": lambda: +mp.pi,
    "not": operator.not_,
}


class Replay:
    def __init__(self, claim, point):
        self.claim, self.point, self.operations = claim, point, count()
        self.values, self.open, self.equalities = {}, set(), set()

    def value(self, node, scope):
        if next(self.operations) > MOST_OPERATIONS:
            raise Unsure
        args = (self.value(arg, scope) for arg in node.args)
        match node.op:
            case "num":
                return node.value
            case "local":
                return scope[node.name]
            case "var" | "element":
                return self.read(self.key(node, scope))
            case "call":
                let, values = self.claim.lets[node.name], list(args)
                if let.indexed and whole(values[0]) < 0:
                    raise NoValue
                return self.value(let.body, dict(zip(let.parameters, values, strict=True)))
            case "if":
                return self.value(node.args[1 if next(args) else 2], scope)
            case "and" | "or":
                return (all if node.op == "and" else any)(args)
            case "implies":
                return not next(args) or next(args)
            case "fold":
                total = {"add": Fraction(0), "mul": Fraction(1)}.get(node.kind)
                for index in self.span(*node.args[:2], scope):
                    term = self.value(node.args[2], {**scope, node.name: index})
                    total = term if total is None else FUNCTIONS[node.kind](total, term)
                if total is None:
                    raise NoValue
                return total
        return FUNCTIONS[node.op](*args)

    def span(self, first, last, scope):
        start, end = whole(self.value(first, scope)), int(floor(self.value(last, scope)))
        if end - start > 300:
            raise Unsure
        return map(Fraction, range(start, end + 1))

    def scopes(self, loops, scope):
        if not loops:
            yield scope
            return
        for index in self.span(loops[0].first, loops[0].last, scope):
            yield from self.scopes(loops[1:], {**scope, loops[0].index: index})

    def key(self, node, scope):
        index = whole(self.value(node.args[0], scope)) if node.args else None
        if index is not None and index < 0:
            raise NoValue
        return node.name, index

    def read(self, key):
        if key in self.open:
            raise Circular
        if key not in self.values:
            self.open.add(key)
            try:
                self.values[key] = self.point[key] if key in self.point else self.worked_out(key)
            finally:
                self.open.remove(key)
        return self.values[key]

    def worked_out(self, key):
        for number, line in enumerate(self.claim.assumptions):
            op, sides = line.condition.op, line.condition.args
            if op not in (("=",) if key[1] is None else ("<=", ">=", "=")):
                continue
            for target, formula in [sides, sides[::-1]][: 2 if key[1] is None else 1]:
                alone = target.op in ("var", "element") and target.name == key[0]
                with suppress(Circular):  # the end of a loop may read this very element
                    for scope in self.scopes(line.loops, {}) if alone else ():
                        if self.key(target, scope) == key:
                            value = self.value(formula, scope)
                            self.equalities.add((number, *scope.values()))
                            return value
        raise NoValue

    def holds(self, number, line, scope):
        for side in line.condition.args if line.condition.op in ORDER else ():
            self.value(side, scope)
        return (number, *scope.values()) in self.equalities or self.value(line.condition, scope)

    def breaks(self, show):
        broken = False
        try:
            for scope in self.scopes(show.loops, {}):
                try:
                    broken |= not self.value(show.condition, scope)
                except NoValue:
                    continue
        except NoValue:
            pass
        return broken

    def outside(self, key):
        unknown, value = self.claim.unknowns[key[0]], self.read(key)
        bounds = unknown.range
        for end, is_open, side in ((bounds.low, bounds.low_open, 1), (bounds.high, bounds.high_open, -1)):
            if end and side * sign(value, self.value(end, {})) < is_open:
                return True
        earlier = (
            v for (name, i), v in self.values.items() if unknown.monotone and name == key[0] and i < key[1]
        )
        return any(sign(value, v) not in ORDER[unknown.order] for v in earlier) or (
            unknown.integer and sign(value, floor(value))
        )


def objection(claim, point):
    """Why `point` is no counterexample, or None if it is one. Raises `Unsure`."""
    replay = Replay(claim, point)
    with mp.workdps(DIGITS):
        try:
            for number, line in enumerate(claim.assumptions):
                if not all(replay.holds(number, line, scope) for scope in replay.scopes(line.loops, {})):
                    return "an assumption is false"
            broken = [replay.breaks(show) for show in claim.shows]
            variables = [(name, None) for name, unknown in claim.unknowns.items() if not unknown.sequence]
            if any(map(replay.outside, [*variables, *point, *replay.values])):
                return "a value is outside its range"
        except NoValue, Circular:
            return "a hypothesis is undefined, or a value is missing"
    return None if any(broken) else "no show fails"
