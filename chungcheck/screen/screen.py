"""The screen of one claim: from columns of coordinates to scores, and from one column back to a point."""

from dataclasses import dataclass

import numpy as np

from chungcheck.domain.plan import Plan
from chungcheck.language.tree import ZERO, Node, apply, choose
from chungcheck.screen.cube import TABLE_REST, Setting
from chungcheck.screen.kernel import Array, Kernel, in_whole_blocks
from chungcheck.screen.points import Points
from chungcheck.screen.program import within_limit
from chungcheck.screen.scores import STARVED, Scores
from chungcheck.screen.shared import larger
from chungcheck.screen.vector import LANES, NAN
from chungcheck.screen.wishes import Wishes

FUEL = 2**28  # the work of one block: about half a second
_CALL_WORK = 150_000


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
        self._chosen = {
            name: slack for name, slack in self.points.slack.items() if streams.all[slack].formula is not ZERO
        }
        self.passes_for_wishes = 1 + 2 * len(self._chosen)
        self.kernel = Kernel(self.cube, streams, [*outputs, *(gauge.value for gauge in scores.gauges)])

    def blank(self, count: int, table_length: int, **settings: float) -> Array:
        """Inputs for `count` points. The rows between the settings and the tables' last are coordinates."""
        inputs = np.full((self.cube.rows + self.cube.tables * (table_length + 1), count), TABLE_REST)
        inputs[: len(Setting)] = [[settings.get(row.name.lower(), np.nan)] for row in Setting]
        return inputs

    def takes(self, column: Array) -> bool:
        """Whether it has the rows of this screen, with tables of any length."""
        rest, tables = len(column) - self.cube.rows, self.cube.tables
        return rest > 0 and rest % tables == 0 if tables else rest == 0

    def coordinates(self, inputs: Array) -> Array:
        return inputs[len(Setting) : len(inputs) - self.cube.tables]

    def __call__(self, inputs: Array, fuel: int = FUEL) -> Batch:
        count = inputs.shape[1]
        padded = in_whole_blocks(inputs)
        outputs = self.kernel(padded, fuel)
        left = outputs[0, ::LANES]
        if left.min() < 0:
            starved = outputs[0] < 0
            outputs[1:, starved] = np.nan
            outputs[self.kernel.rows[self.fitness], starved] = STARVED
        work = float(len(left) * (fuel + self.kernel.weight) - left.sum())
        self.work += work + _CALL_WORK + 6 * padded.size
        return Batch(inputs, outputs[:, :count], self.kernel.rows, work)

    def wishes(self, column: Array) -> Wishes:
        """The values that a column stands for. An element that follows its recursion has none."""
        batch = self(column[:, None], 16 * FUEL)
        values = {key: float(batch[node][0]) for key, node in self.points.wishes.items()}
        reach = batch[self.reach][0]
        last = int(reach) if reach <= column[Setting.LIMIT] else -1
        sequences = {}
        for name, slack in self._chosen.items() if last >= 0 else ():
            chosen = self.kernel.trace(column, 16 * FUEL, slack, last) > 0
            if chosen.any():
                sequences[name] = np.where(chosen, self.kernel.trace(column, 16 * FUEL, name, last), np.nan)
        return Wishes(values, sequences)
