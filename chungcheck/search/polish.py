"""Climbing from one point by quasi-Newton steps, with a coordinate for each element of its sequences.

Evolution finds the region. This follows a thin ridge there, and gives a sequence a shape that no formula has.
"""

import numpy as np

from chungcheck.screen.cube import SETTINGS, TABLE_REST
from chungcheck.screen.kernel import Array
from chungcheck.screen.scores import REFUSED, UNSCORED
from chungcheck.screen.screen import Batch, Screen

_KNOTS, _LONGEST_TABLE = 96, 5000  # past so many knots, the elements between them are interpolated
_NUDGE = 1e-6
_STRIDES = 2.0 ** np.linspace(3, -20, 32)
_PATIENCE, _GAIN, _LIFETIME = 12, 0.003, 300
_SHORTEST, _LONGEST = SETTINGS.index("shortest"), SETTINGS.index("longest")


def _weights(length: int, knots: int) -> Array:
    """Of each knot in each element. The knots are closest at both ends."""
    places = np.round((1 - np.cos(np.linspace(0, np.pi, knots))) / 2 * (length - 1))
    places = np.arange(length) if length <= knots else np.unique(places)
    return np.array([np.interp(np.arange(length), places, unit) for unit in np.eye(len(places))]).T


class Polisher:
    def __init__(self, screen: Screen, column: Array, fuel: int) -> None:
        self.screen, self.fuel, cube = screen, fuel, screen.cube
        start = screen(column[:, None], fuel)
        length = int(np.nan_to_num(start[screen.reach][0])) + 1
        self._column, self._spline = column.copy(), np.zeros((0, 0))
        self._column[[_SHORTEST, _LONGEST]] = start[screen.points.horizon][0]
        if cube.tables and 0 < length <= _LONGEST_TABLE:
            self._column = cube.with_tables(self._column, length)
            self._spline = _weights(length, max(_KNOTS // cube.tables, 8))
        self._rows = [row for row in range(len(SETTINGS), cube.rows) if row not in cube.switches]
        self._at = np.concatenate(
            [self._column[self._rows], np.full(self._spline.shape[1] * cube.tables, TABLE_REST)]
        )
        self._before: tuple[Array, Array] | None = None
        self._curvature: Array | None = None  # the inverse Hessian of BFGS
        self._heights: list[float] = []
        self.work, self.done = start.work, False

    def _batch(self, points: Array) -> Batch:
        count, cube = len(self._rows), self.screen.cube
        inputs = np.repeat(self._column[:, None], points.shape[1], axis=1)
        inputs[self._rows] = points[:count]
        if self._spline.size:
            knots = (points[count:] - TABLE_REST).reshape(self._spline.shape[1], -1)
            inputs[cube.rows : -cube.tables] += (self._spline @ knots).reshape(-1, points.shape[1])
        batch = self.screen(inputs, self.fuel)
        self.work += batch.work + 100_000 + 4 * inputs.size
        return batch

    def _height(self, batch: Batch, admitted: bool) -> Array:
        """Until a point is admitted, the way up is towards the admitted set."""
        fitness = batch[self.screen.fitness]
        if admitted:
            return np.where(fitness > UNSCORED / 2, fitness, -np.inf)
        return np.where(fitness > REFUSED / 2, 0, -((fitness / REFUSED - 1) ** 2))

    def step(self) -> Batch:
        at, count = self._at, len(self._at)
        nudges = np.hstack([np.eye(count), -np.eye(count), np.zeros((count, 1))]) * _NUDGE
        around = self._batch(at[:, None] + nudges)
        admitted = bool(around[self.screen.fitness][-1] > REFUSED / 2)
        heights = self._height(around, admitted)
        here = heights[-1]
        with np.errstate(all="ignore"):
            up, down = heights[:count] - here, here - heights[count:-1]
            slope = np.where(
                np.isfinite(up + down), (up + down) / 2, np.where(up > 0, up, np.minimum(down, 0))
            )
            slope = np.nan_to_num(slope / _NUDGE, nan=0, posinf=0, neginf=0)
            slope[(at >= 1) & (slope > 0) | (at <= 0) & (slope < 0)] = 0
            direction = np.nan_to_num(self._direction(slope), nan=0, posinf=0, neginf=0)
            points = np.clip(at[:, None] + direction[:, None] * _STRIDES, 0, 1)
        batch = self._batch(points)
        heights = np.fmax(self._height(batch, admitted), -np.inf)
        best = int(np.argmax(heights))
        if heights[best] > here:
            self._at, self._before = points[:, best], (at, slope)
        else:
            self.done, self._before, self._curvature = self._curvature is None, None, None
        self._heights.append(float(max(heights[best], here)))
        gain = self._heights[-1] - self._heights[-_PATIENCE] if len(self._heights) >= _PATIENCE else np.inf
        self.done |= not abs(gain) > _GAIN * abs(here) or len(self._heights) > _LIFETIME
        return batch

    def _direction(self, slope: Array) -> Array:
        if self._before:
            move, change = self._at - self._before[0], self._before[1] - slope
            if (bend := move @ change) > 0:
                old = (
                    np.eye(len(move)) * bend / (change @ change)
                    if self._curvature is None
                    else self._curvature
                )
                image = old @ change
                mixed = np.outer(image, move)
                self._curvature = (
                    old + (np.outer(move, move) * (1 + change @ image / bend) - mixed - mixed.T) / bend
                )
        direction: Array = (
            slope / np.abs(slope).max(initial=0) / 32 if self._curvature is None else self._curvature @ slope
        )
        return direction
