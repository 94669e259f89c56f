"""Branch and bound in Arb, for claims about a few variables on a bounded domain."""

import math
import time
from fractions import Fraction

from chungcheck.language.claim import Claim, Statement
from chungcheck.language.tree import FLIPPED, Node, conjuncts, var
from chungcheck.numerics.arithmetic import Number, Undefined, Unresolved, exact
from chungcheck.numerics.balls import Balls
from chungcheck.numerics.evaluator import Evaluator, Meter, OutOfSteps

Box = dict[str, tuple[Fraction, Fraction]]
_MOST_VARIABLES, _DEEPEST, _MOST_STEPS = 4, 30, 10_000


class _OnBox(Evaluator):
    def __init__(self, claim: Claim, box: Box, balls: Balls) -> None:
        super().__init__(claim, balls, Meter(_MOST_STEPS))
        self._values = {
            name: exact(low) if low == high else balls.inexact(exact(low)).union(balls.inexact(exact(high)))
            for name, (low, high) in box.items()
        }

    def read(self, name: str, index: int | None) -> Number:
        if name not in self._values:
            raise Unresolved
        return self._values[name]

    def everywhere(self, statement: Statement, truth: bool) -> bool:
        """Whether all instances hold on the whole box, or with False, whether one fails on the whole box."""
        try:
            results = (
                self.value(statement.condition, scope) is truth for scope in self.instances(statement.loops)
            )
            return all(results) if truth else any(results)
        except Undefined, Unresolved, OutOfSteps:
            return False


def _hypotheses(claim: Claim) -> list[Statement]:
    ranges = (c for name, unknown in claim.unknowns.items() for c in unknown.range.conditions(var(name)))
    return [*(Statement("assume", condition) for condition in ranges), *claim.assumptions]


def _hull(claim: Claim, balls: Balls) -> Box | None:
    """A box around the admitted set, from the hypotheses that have a variable alone on one side."""
    parts = [part for line in _hypotheses(claim) if not line.loops for part in conjuncts(line.condition)]
    sides = [
        (part.args[0], part.args[1], part.op) for part in parts if part.op in FLIPPED and part.op != "!="
    ]
    sides += [(b, a, FLIPPED[op]) for a, b, op in sides]
    box: Box = {}
    for name, unknown in claim.unknowns.items():
        lows, highs = [], []
        for variable, end, op in sides:
            if variable is var(name) and (ends := _ends(claim, box, end, balls)):
                lows += [ends[0]] if "<" not in op else []
                highs += [ends[1]] if ">" not in op else []
        if not (lows and highs):
            return None
        low, high = max(lows), min(highs)
        box[name] = (Fraction(math.ceil(low)), Fraction(math.floor(high))) if unknown.integer else (low, high)
    return box


def _ends(claim: Claim, box: Box, node: Node, balls: Balls) -> tuple[Fraction, Fraction] | None:
    try:
        return balls.ends(_OnBox(claim, box, balls).value(node))
    except Undefined, Unresolved, OutOfSteps:
        return None


def argument(claim: Claim, deadline: float) -> list[str] | None:
    unknowns, balls = claim.unknowns, Balls(64)
    if len(unknowns) > _MOST_VARIABLES or any(unknown.sequence for unknown in unknowns.values()):
        return None
    hypotheses, count = _hypotheses(claim), 0
    with balls.precision():
        if (hull := _hull(claim, balls)) is None:
            return None
        waiting = [(0, hull)]
        while waiting:
            depth, box = waiting.pop()
            on_box = _OnBox(claim, box, balls)
            count += 1
            if all(on_box.everywhere(show, True) for show in claim.shows):
                continue
            if any(on_box.everywhere(hypothesis, False) for hypothesis in hypotheses):
                continue
            wide = [name for name in box if box[name][0] < box[name][1]]
            if not wide or depth > _DEEPEST * len(box) or time.monotonic() > deadline:
                return None
            name = max(wide, key=lambda n: (box[n][1] - box[n][0]) / (hull[n][1] - hull[n][0]))
            low, high = box[name]
            middle = Fraction((low + high) // 2) if unknowns[name].integer else (low + high) / 2
            halves = [(low, middle), (middle + unknowns[name].integer, high)]
            waiting += [(depth + 1, {**box, name: ends}) for ends in halves]
    return [f"The domain is bounded. Branch and bound in Arb settled all of it in {count:,} boxes."]
