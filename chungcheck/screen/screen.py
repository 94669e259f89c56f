"""The screen of one claim: from columns of coordinates to scores, and from one column back to a point."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from chungcheck.domain.plan import Plan
from chungcheck.domain.room import Wish
from chungcheck.language.claim import Key
from chungcheck.language.tree import ZERO, Node, apply, choose
from chungcheck.screen.cube import SETTINGS, TABLE_REST
from chungcheck.screen.kernel import Array, Kernel
from chungcheck.screen.points import Points
from chungcheck.screen.program import within_limit
from chungcheck.screen.scores import REFUSED, Scores
from chungcheck.screen.shared import larger
from chungcheck.screen.vector import LANES, NAN

FUEL = 2**28  # the work of one block: about half a second
_CALL_WORK = 150_000
_DENOMINATORS = np.arange(1.0, 1001)


@dataclass(frozen=True)
class Batch:
    inputs: Array
    outputs: Array
    rows: dict[Node, int]
    work: float  # in operations on a block

    def __getitem__(self, node: Node) -> Array:
        row: Array = self.outputs[self.rows[node]]
        return row


class Screen:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.points = plan, Points(plan)
        self.work = 0.0  # of all calls so far
        self.scores = scores = Scores(self.points)
        self.cube, streams = self.points.cube, self.points.streams
        self.reach = ZERO  # the last time of any sweep
        for stream in streams.all.values():
            self.reach = larger(stream.last, self.reach)
        penalty = self.points.penalty + choose(within_limit(streams.all.values()), 0, 1)
        self.fitness = scores.fitness(penalty)
        admitted = apply("=", penalty, 0)
        self.suspicion, self.close, self.undefined, self.worst = (
            choose(admitted, node, NAN)
            for node in (scores.suspicion, scores.close, scores.undefined, scores.worst)
        )
        self.gauges = [choose(admitted, gauge.node, NAN) for gauge in scores.gauges]
        outputs = [self.fitness, self.suspicion, self.close, self.undefined, self.worst, *self.gauges]
        outputs += [scores.worst_at, self.reach, self.points.horizon, *self.points.wishes.values()]
        outputs += [
            scores.nearness,
            *scores.guards,
            *scores.probes.values(),
            *(node for sides in scores.sides for node in sides),
        ]
        self.kernel = Kernel(self.cube, streams, [*outputs, *(gauge.value for gauge in scores.gauges)])

    def blank(self, count: int, table_length: int, **settings: float) -> Array:
        """Inputs for `count` points. The rows between the settings and the tables' last are coordinates."""
        inputs = np.full((self.cube.rows + self.cube.tables * (table_length + 1), count), TABLE_REST)
        inputs[: len(SETTINGS)] = [[settings.get(name, np.nan)] for name in SETTINGS]
        return inputs

    def coordinates(self, inputs: Array) -> Array:
        return inputs[len(SETTINGS) : len(inputs) - self.cube.tables]

    def __call__(self, inputs: Array, fuel: int = FUEL) -> Batch:
        count = inputs.shape[1]
        padded = inputs.take(range(count + -count % LANES), axis=1, mode="clip") if count % LANES else inputs
        outputs = self.kernel(padded, fuel)
        left = outputs[0, ::LANES]
        if left.min() < 0:
            starved = outputs[0] < 0
            outputs[1:, starved] = np.nan
            outputs[self.kernel.rows[self.fitness], starved] = 1e60 * REFUSED
        work = float(len(left) * (fuel + self.kernel.weight) - left.sum())
        self.work += work + _CALL_WORK + 6 * padded.size
        return Batch(inputs, outputs[:, :count], self.kernel.rows, work)

    def wishes(self, column: Array) -> dict[Key, Wish]:
        """The values that a column stands for. An element that follows its recursion has none."""
        batch = self(column[:, None], 16 * FUEL)
        values = {key: float(batch[node][0]) for key, node in self.points.wishes.items()}
        reach = batch[self.reach][0]
        last = int(reach) if reach <= column[SETTINGS.index("limit")] else -1
        for name, slack in self.points.slack.items():
            if last >= 0 and self.points.streams.all[slack].formula is not ZERO:
                chosen = np.flatnonzero(self.kernel.trace(column, 16 * FUEL, slack, last) > 0)
                trace = self.kernel.trace(column, 16 * FUEL, name, last)[chosen] if len(chosen) else chosen
                values = dict(zip(((name, i) for i in chosen.tolist()), trace.tolist(), strict=True)) | values
        return {
            key: _exact(value, key in self.plan.scalars)
            for key, value in values.items()
            if math.isfinite(value)
        }


def _exact(value: float, may_be_fraction: bool) -> Fraction:
    """As near as the double itself, but 0.8 for 0.8, and 1/3 for 1/3."""
    if may_be_fraction and abs(value) < 1e6:
        fits = np.rint(value * _DENOMINATORS) / _DENOMINATORS == value
        if fits[place := fits.argmax()]:
            return Fraction(round(value * (place + 1)), int(place) + 1)
    return Fraction(repr(value))
