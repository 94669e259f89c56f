"""Running a claim to many horizons while its other variables stay fixed."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from chungcheck.budget import OutOfTime
from chungcheck.domain.plan import Plan, plan_of
from chungcheck.domain.scalars import Scalar
from chungcheck.language.claim import Claim, Key
from chungcheck.language.errors import ClaimError
from chungcheck.language.tree import TRUE, ZERO, Node, apply, choose, walk
from chungcheck.screen.cube import TABLE_REST, Setting
from chungcheck.screen.kernel import SURE_PACE, Array, Kernel, in_whole_blocks
from chungcheck.screen.points import Points, shortfall
from chungcheck.screen.shared import smaller
from chungcheck.screen.streams import Unscreenable
from chungcheck.screen.vector import INFINITY, LANES

_LEAST_FUEL = 10**7
_STEP_WORK = 1000  # what a block may cost for each step that was wanted
_PROBE, _PROBED = 128, 32  # the horizon and the number of points that the cost is measured at
_MIDDLE = 0.3, 0.7  # these coordinates stay within a factor of about 9 of a range's own scale
_ON_A_FACE = 0.2  # for each closed end of a range
_PLAIN = 0.3, 0.69  # these coordinates give a sequence no slack, spike or trend
_SIDE_HORIZON = 16
_TAME = 2000
_INDEX = 2**31  # the highest that a run may read


@dataclass(frozen=True)
class Runs:
    """The last two axes are horizons and points."""

    admitted: Array  # 1 or 0, and nan where the run was too costly to finish
    clearance: Array  # the distance to the nearest open end of a range, other than 0
    quantities: Array  # for each rate
    rates: Array
    values: dict[Key, Array]


def horizons_to(top: float) -> Array:
    """Each is twice the one before."""
    return np.array(
        [round(top / 2**halvings) for halvings in range(int(np.log2(top / 3)), -1, -1)], dtype=float
    )


class Ladder:
    """A point is a column of the screen's inputs, with one more row for each variable that is held fixed."""

    def __init__(self, claim: Claim) -> None:
        self.deadline = math.inf  # a run that would pass it raises `OutOfTime`
        self._seconds = self._burnt = 0.0  # by all blocks so far, which gives this machine's pace
        self.plan = plan = plan_of(_comparing_rates(claim))
        self.rates = claim.rates
        self.growing: Key = _growing(plan), None
        try:
            points = Points(plan)
            self._coordinates = {
                key: _own_coordinates(points.streams.definitions[name]) for key, name in points.wishes.items()
            }
            self._given: dict[Key, int] = {}
            penalty, self._clearance = points.penalty, INFINITY
            for key, scalar in plan.scalars.items():
                # A variable that an equality sets follows the others.
                if key == self.growing or not any(b.op == "=" and b.guard is TRUE for b in scalar.bounds):
                    penalty += self._hold(points, key, scalar)
            value = points.streams.value
            self._sides = [(value(link.left), value(link.right)) for link in plan.shows]
            self._admitted, self._values = choose(apply("=", penalty, 0), 1, 0), points.wishes
            outputs = [
                self._admitted,
                self._clearance,
                *self._values.values(),
                *(n for pair in self._sides for n in pair),
            ]
            self._kernel = Kernel(points.cube, points.streams, outputs)
        except Unscreenable:
            hint = "write each recursion with its newest element alone on the left"
            raise ClaimError(
                f"the recursions of {claim.id} cannot be run in order", claim.place, hint
            ) from None
        self._cube, self._step_work = points.cube, float(_STEP_WORK)

    def reach(self, wanted: float) -> float:
        """The horizon that is wanted, or less if the claim or its cost forbids that. Nested sums cost K² or more."""
        rng, works = np.random.default_rng(0), []
        points = self.drawn(rng, _PROBED, np.array([_PROBE], float))
        for horizon in (_PROBE / 4, _PROBE / 2, _PROBE):
            points[self._given[self.growing]] = horizon
            works.append(self._fuel(horizon) - float(self._call(points)[0].min()) + 1)
        # The increments double if the cost is linear, whatever its constant part.
        earlier, later = np.maximum(np.diff(works), 1).tolist()
        degree = max(math.ceil(math.log2(later / earlier) - 0.1), 1)
        affordable = _PROBE * (wanted * _STEP_WORK / works[-1]) ** (1 / degree)
        top = max(min(wanted, affordable, self._kernel.longest - 8, self.plan.longest(self.growing[0])), 4)
        self._step_work = _STEP_WORK * wanted / top if top == affordable else _STEP_WORK
        return top

    def _fuel(self, horizon: float) -> int:
        """A block that costs far more than the probe foretold is cut off, and has no values."""
        return int(_LEAST_FUEL + 2 * self._step_work * horizon)

    def _hold(self, points: Points, key: Key, scalar: Scalar) -> Node:
        """Lets an input replace the drawn value. Returns the penalty for leaving its bounds."""
        streams, name, given = points.streams, points.wishes[key], points.cube.coordinate()
        self._given[key] = int(given.value)
        streams.definitions[name] = choose(apply("=", given, given), given, streams.definitions[name])
        penalty = ZERO
        for bound in scalar.bounds:
            end, applies = (
                streams.value(bound.value),
                TRUE if bound.guard is TRUE else streams.value(bound.guard),
            )
            penalty += choose(applies, shortfall(apply(bound.op, name, end)), 0)
            if bound.op in ("<", ">") and bound.value is not ZERO:
                self._clearance = smaller(choose(applies, abs(name - end), INFINITY), self._clearance)
        return penalty

    def given(self, values: Mapping[Key, Array]) -> Array:
        """Points with these values."""
        points = self._blank(max(map(len, values.values())))
        for key, row in values.items():
            points[self._given[key]] = row
        return points

    def drawn(self, rng: np.random.Generator, count: int, horizons: Array) -> Array:
        """Points of moderate size. Each is drawn at the first horizon that admits it, so (0, K) gives small values."""
        points, missing = self._blank(count), np.arange(count)
        for horizon in horizons:
            if len(missing):
                points[:, missing], admitted = self._drawn_at(rng, np.full(len(missing), horizon))
                missing = missing[admitted != 1]
        return points

    def _drawn_at(self, rng: np.random.Generator, at: Array) -> tuple[Array, Array]:
        points, first = self._blank(len(at)), min(self._given.values())
        points[len(Setting) : first] = rng.uniform(*_PLAIN, (first - len(Setting), len(at)))
        for key, scalar in self.plan.scalars.items():
            for row in self._coordinates[key]:
                luck = rng.random(len(at))
                points[row] = rng.random(len(at)) if scalar.integer else rng.uniform(*_MIDDLE, len(at))
                ops = {bound.op for bound in scalar.bounds}
                for face, op, there in ((0, ">", luck < _ON_A_FACE), (1, "<", luck > 1 - _ON_A_FACE)):
                    if f"{op}=" in ops and op not in ops and key[1] is None:
                        points[row, there] = face
        points[self._given[self.growing]] = at
        outputs = self._call(points)
        for key, row in self._given.items():
            points[row] = outputs[self._kernel.rows[self._values[key]]]
        return points, outputs[self._kernel.rows[self._admitted]]

    def is_wild(self, point: Mapping[Key, float]) -> bool:
        """A value like γ = 1e13 keeps k + γ still over any run. What the user asked for is never wild."""
        chosen = [
            abs(value) for key, value in point.items() if key in self._given and key[0] not in self.plan.boxes
        ]
        return any(value and not 1 / _TAME <= value <= _TAME for value in chosen)

    def run(self, points: Array, horizons: Array) -> Runs:
        inputs = np.tile(points, len(horizons))
        inputs[self._given[self.growing]] = np.repeat(horizons, points.shape[1])
        # A block runs as long as its longest lane, so the block that is not full is the shortest one.
        outputs = self._call(inputs[:, ::-1])[:, ::-1].reshape(-1, len(horizons), points.shape[1])
        rows = self._kernel.rows
        quantities, rates = (outputs[[rows[pair[side]] for pair in self._sides]] for side in (0, 1))
        values = {key: outputs[rows[node]] for key, node in self._values.items()}
        return Runs(outputs[rows[self._admitted]], outputs[rows[self._clearance]], quantities, rates, values)

    def _blank(self, count: int) -> Array:
        points = np.full((self._cube.rows + self._cube.tables, count), TABLE_REST)
        points[: len(Setting)] = np.nan
        points[[Setting.SHORTEST, Setting.SPREAD]] = 0
        points[Setting.LONGEST], points[Setting.LIMIT] = _SIDE_HORIZON, min(self._kernel.longest, _INDEX)
        points[list(self._given.values())] = np.nan
        return points

    def _call(self, inputs: Array) -> Array:
        count, fuel = inputs.shape[1], self._fuel(inputs[self._given[self.growing]].max())
        padded = in_whole_blocks(inputs)
        # The shortest blocks stand last. They go first, so that the pace is known before the long ones.
        blocks = [self._block(block, fuel) for block in np.hsplit(padded, padded.shape[1] // LANES)[::-1]]
        outputs = np.hstack(blocks[::-1])[:, :count]
        outputs[1:, outputs[0] < 0] = np.nan
        return outputs

    def _block(self, inputs: Array, fuel: int) -> Array:
        """Compiled code reads no clock, so it gets only the fuel that it can burn before the deadline."""
        started = time.perf_counter()
        if started >= self.deadline:
            raise OutOfTime
        pace = self._burnt / self._seconds if self._burnt > _LEAST_FUEL else SURE_PACE
        given = int(min(fuel, pace * (self.deadline - started)))
        outputs = self._kernel(inputs, given)
        if outputs[0, 0] >= 0:  # a block that is cut off may not have burnt any of its fuel
            self._seconds += time.perf_counter() - started
            self._burnt += given - outputs[0, 0]
        elif given < fuel:
            raise OutOfTime
        return outputs


def _comparing_rates(claim: Claim) -> Claim:
    """With `E <= R` as a show for each rate and no other show, so that its plan covers what they read."""
    shows = [
        replace(rate, keyword="show", condition=apply("<=", *rate.condition.args)) for rate in claim.rates
    ]
    return claim.showing(*shows)


def _growing(plan: Plan) -> str:
    """The main horizon; failing that the one integer, or the one variable, of the rates."""
    names = {node.name for link in plan.shows for node in walk(link.left, link.right) if node.op == "var"}
    for candidates in (plan.horizons[:1], sorted(names & plan.signs.integers), sorted(names)):
        if len(candidates) == 1:
            return candidates[0]
    hint = "make it the only integer, as in `integer K >= 1`, or the end of a loop"
    raise ClaimError("it is not clear which variable grows in this rate", plan.claim.shows[0].place, hint)


def _own_coordinates(definition: Node) -> list[int]:
    rows = (int(node.value) for node in walk(definition) if node.op == "input")
    return [row for row in rows if row >= len(Setting)]
