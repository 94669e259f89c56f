"""Many random runs of one instance at once. What the draws decide is an array of doubles."""

import math
import time
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import numpy as np

from chungcheck.budget import OutOfTime
from chungcheck.language.claim import Claim
from chungcheck.language.operations import EMPTY_FOLD
from chungcheck.language.tree import Node
from chungcheck.numerics.arithmetic import Number, Undefined, exact
from chungcheck.numerics.evaluator import Code, Scope
from chungcheck.numerics.reals import Reals
from chungcheck.numerics.run import Point, Recursion, Run
from chungcheck.sampling.confidence import Array
from chungcheck.sampling.experiment import Experiment, Mean, selecting

_BITS = 256
_FUNCTIONS: dict[str, Any] = {
    **{name: getattr(np, name) for name in ("add", "mod", "exp", "log", "log2", "sqrt", "sin", "cos")},
    **{"sub": np.subtract, "mul": np.multiply, "div": np.divide, "neg": np.negative, "pow": np.power},
    **{"abs": np.abs, "floor": np.floor, "ceil": np.ceil, "min": np.minimum, "max": np.maximum},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
    **{"=": np.equal, "!=": np.not_equal, "and": np.logical_and, "or": np.logical_or, "not": np.logical_not},
    **{"implies": lambda a, b: np.where(a, b, True), "if": np.where},
}


class _TimedRun(Run):
    def __init__(self, claim: Claim, point: Point, deadline: float) -> None:
        super().__init__(claim, point, Reals(_BITS))
        self.deadline = deadline

    def step(self, recursion: Recursion, scope: Scope) -> Number:
        if time.perf_counter() > self.deadline:
            raise OutOfTime
        return super().step(recursion, scope)


class Samples(_TimedRun):
    def __init__(
        self,
        experiment: Experiment,
        instance: Point,
        count: int,
        rng: np.random.Generator,
        deadline: float = math.inf,
    ) -> None:
        super().__init__(experiment.expanded, instance, deadline)
        self.experiment, self.count, self.rng = experiment, count, rng

    def of(self, node: Node) -> Array:
        with self.arithmetic.precision(), np.errstate(all="ignore"):
            return np.broadcast_to(self._doubles(self.value(node)), self.count).astype(np.float64)

    def replayed(self, mean: Mean, run: int) -> float:
        """One of the runs again, in mpmath."""
        drawn = {
            (name, index): Fraction(draws[run])
            for name in self.experiment.draws
            for index, draws in self.values[name].items()
        }
        replay = _Replay(self.claim, {**self.point, **drawn}, self.deadline)
        with self.arithmetic.precision():
            for statement in self.experiment.recursions:
                if not all(
                    replay.holds_by_construction(statement, s) for s in replay.instances(statement.loops)
                ):
                    raise selecting(statement)
            return float(self.arithmetic.inexact(replay.value(mean.sample)))

    def settle(self, name: str, index: int | None) -> Number:
        return self.rng.random(self.count) if name in self.experiment.draws else super().settle(name, index)

    def _doubles(self, value: Any) -> Any:
        is_ready = isinstance(value, np.ndarray | np.generic | bool)
        return value if is_ready else np.float64(float(self.arithmetic.inexact(value)))

    def _in_doubles(self, node: Node) -> Code:
        """A constant is converted once: that takes longer than a step on all the runs does."""
        code = self.code(node)
        if node.free:
            return lambda scope: self._doubles(code(scope))
        converted = cache(lambda: self._doubles(code({})))
        return lambda scope: converted()

    def _translate(self, node: Node) -> Code:
        lazy = node.op == "if" and not self.experiment.varies(node.args[0])
        if lazy or node.op == "element" or not self.experiment.varies(node):
            return super()._translate(node)
        args = [self._in_doubles(arg) for arg in node.args]
        if node.op != "fold":
            return lambda scope: _FUNCTIONS[node.op](*[arg(scope) for arg in args])

        def fold(scope: Scope) -> Any:
            span = self.span(node.args[0], node.args[1], scope)
            terms = [args[2]({**scope, node.name: exact(index)}) for index in span]
            if not terms and node.kind not in EMPTY_FOLD:
                raise Undefined(f"an empty {node.kind}")
            return reduce(_FUNCTIONS[node.kind], terms) if terms else exact(EMPTY_FOLD[node.kind])

        return fold


class _Replay(_TimedRun):
    def settle(self, name: str, index: int | None) -> Number:
        """A draw that the mean never read can be anything."""
        unread = (name, index) not in self.point and not self._recursions[name]
        return exact(0) if unread else super().settle(name, index)
