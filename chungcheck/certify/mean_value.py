"""Tighter balls for long recursions.

Where an element occurs several times in a step, the radius of its ball grows geometrically even if the step
contracts. The mean-value form f(Y) ⊂ f(m) + f'(Y)*(Y - m) grows only as fast as the step itself.
"""

from functools import lru_cache

from flint import arb

from chungcheck.language.claim import Claim
from chungcheck.language.derivative import NotDifferentiable, derivative
from chungcheck.language.expand import Expander
from chungcheck.language.tree import Node, local, substitute, walk
from chungcheck.numerics.arithmetic import Number, Undefined, Unresolved
from chungcheck.numerics.evaluator import Scope
from chungcheck.numerics.leaps import LeapingRun
from chungcheck.numerics.run import Recursion


@lru_cache(maxsize=64)
def _linearised(claim: Claim, formula: Node) -> tuple[Node, list[tuple[str, Node, Node]]]:
    """The step as a function of its elements, and the name, the node and the partial derivative of each."""
    body = Expander(claim.lets).expression(formula)
    elements = [
        node for node in walk(body) if node.op == "element" and node.free and node.free <= formula.free
    ]
    names = {node: local(f"#{number}") for number, node in enumerate(elements)}
    step = substitute(body, names)
    try:
        return step, [(name.name, node, derivative(step, name.name)) for node, name in names.items()]
    except NotDifferentiable:
        return step, []


class MeanValueRun(LeapingRun):
    def step(self, recursion: Recursion, scope: Scope) -> Number:
        # This comes first: it raises unless the step is defined on the whole of each ball.
        plain = super().step(recursion, scope)
        if type(plain) is not arb:
            return plain
        step, inputs = _linearised(self.claim, recursion.formula)
        try:
            balls = {}
            for name, element, _ in inputs:
                balls[name] = self.values[element.name].get(self.index(self.value(element.args[0], scope)))
            if not inputs or any(ball is None for ball in balls.values()):  # an `if` did not read it
                return plain
            wide = {name: ball for name, ball in balls.items() if type(ball) is arb}
            centres = {name: ball.mid() for name, ball in wide.items() if ball is not None}
            total = self.arithmetic.inexact(self.value(step, {**scope, **balls, **centres}))
            for name, _, partial in inputs:
                if name in wide:
                    slope = self.arithmetic.inexact(self.value(partial, {**scope, **balls}))
                    total += slope * (wide[name] - centres[name])
        except Undefined, Unresolved:  # a kink lies inside a ball
            return plain
        return total if total.rad() < plain.rad() else plain
