"""Climbing from one point by quasi-Newton steps, with a coordinate for each element of its sequences.

Evolution finds the region. This follows a thin ridge there, and gives a sequence a shape that no formula has.
Nothing here calls BLAS, whose threads would go on spinning on the other cores.
"""

from collections.abc import Iterator

import numpy as np

from chungcheck.screen.cube import TABLE_REST, Setting
from chungcheck.screen.kernel import Array
from chungcheck.screen.scores import REFUSED, UNSCORED
from chungcheck.screen.screen import Batch, Screen

KNOTS, LONGEST_TABLE = 96, 5000  # past so many knots, the elements between them are interpolated
_NUDGE = 1e-6
_STRIDES = 2.0 ** np.linspace(3, -20, 32)
_PATIENCE, _GAIN, _LIFETIME = 12, 0.003, 300


def _knots(length: int, most: int) -> Array:
    """Where each element lies among the knots, which are closest at both ends."""
    places = np.unique(np.round((1 - np.cos(np.linspace(0, np.pi, most))) / 2 * (length - 1)))
    places = np.arange(length, dtype=float) if length <= most else places
    return np.interp(np.arange(length), places, np.arange(len(places)))


def _updated(curvature: Array | None, move: Array, change: Array) -> Array | None:
    """The inverse Hessian of BFGS, after one more step."""
    bend = (move * change).sum()
    if not bend > 0:
        return curvature
    old = np.eye(len(move)) * bend / (change * change).sum() if curvature is None else curvature
    image = (old * change).sum(axis=1)
    mixed = np.outer(image, move)
    new: Array = old + (np.outer(move, move) * (1 + (change * image).sum() / bend) - mixed - mixed.T) / bend
    return new


def _finite(values: Array) -> Array:
    return np.nan_to_num(values, nan=0, posinf=0, neginf=0)


class Polisher:
    def __init__(self, screen: Screen, column: Array, fuel: int) -> None:
        self.screen, self.fuel, cube = screen, fuel, screen.cube
        start = screen(column[:, None], fuel)
        length = int(np.nan_to_num(start[screen.reach][0])) + 1
        self._column, self._knots = column.copy(), np.zeros(0)
        self._column[[Setting.SHORTEST, Setting.LONGEST]] = start[screen.points.horizon][0]
        if cube.tables and 0 < length <= LONGEST_TABLE:
            self._column = cube.with_tables(self._column, length)
            self._knots = _knots(length, max(KNOTS // cube.tables, 8))
        self._rows = [row for row in range(len(Setting), cube.rows) if row not in cube.switches]

    def _batch(self, points: Array) -> Batch:
        count, cube = len(self._rows), self.screen.cube
        inputs = np.repeat(self._column[:, None], points.shape[1], axis=1)
        inputs[self._rows] = points[:count]
        if len(self._knots):
            values = (points[count:] - TABLE_REST).reshape(-1, cube.tables, points.shape[1])
            left, rises = self._knots.astype(np.int64), np.diff(values, axis=0, append=0)
            entries = values[left] + rises[left] * (self._knots - left)[:, None, None]
            inputs[cube.rows : -cube.tables] += entries.reshape(-1, points.shape[1])
        return self.screen(inputs, self.fuel)

    def _heights(self, batch: Batch, admitted: bool) -> Array:
        """Until a point is admitted, the way up is towards the admitted set."""
        fitness = batch[self.screen.fitness]
        if admitted:
            return np.where(fitness > UNSCORED / 2, fitness, -np.inf)
        return np.fmax(np.where(fitness > REFUSED / 2, 0, -((fitness / REFUSED - 1) ** 2)), -np.inf)

    def batches(self) -> Iterator[Batch]:
        """In turn the neighbours of its point, which give the slope, and points along the way up."""
        knots = int(self._knots.max(initial=-1) + 1) * self.screen.cube.tables
        at = np.concatenate([self._column[self._rows], np.full(knots, TABLE_REST)])
        nudges = np.hstack([np.eye(len(at)), -np.eye(len(at)), np.zeros((len(at), 1))]) * _NUDGE
        curvature, before, reached = None, None, list[float]()
        for _ in range(_LIFETIME):
            yield (around := self._batch(at[:, None] + nudges))
            admitted = bool(around[self.screen.fitness][-1] > REFUSED / 2)
            with np.errstate(all="ignore"):
                heights = self._heights(around, admitted)
                here, up, down = (
                    heights[-1],
                    heights[: len(at)] - heights[-1],
                    heights[-1] - heights[len(at) : -1],
                )
                one_sided = np.where(up > 0, up, np.minimum(down, 0))
                slope = _finite(np.where(np.isfinite(up + down), (up + down) / 2, one_sided) / _NUDGE)
                slope[(at >= 1) & (slope > 0) | (at <= 0) & (slope < 0)] = 0
                curvature = _updated(curvature, at - before[0], before[1] - slope) if before else None
                steepest = slope / np.abs(slope).max(initial=0) / 32
                direction = _finite(steepest if curvature is None else (curvature * slope).sum(axis=1))
                points = np.clip(at[:, None] + direction[:, None] * _STRIDES, 0, 1)
            yield (along := self._batch(points))
            heights = self._heights(along, admitted)
            reached.append(float(max(heights.max(), here)))
            if heights.max() > here:
                at, before = points[:, np.argmax(heights)], (at, slope)
            elif curvature is None:
                return
            else:
                before = None
            if len(reached) >= _PATIENCE and not abs(reached[-1] - reached[-_PATIENCE]) > _GAIN * abs(here):
                return
