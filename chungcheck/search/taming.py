"""Simplifying a point in floats, where a try costs a thousandth of a certificate.

The middle of the cube stands for values near 1, no slack and constant sequences.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from chungcheck.screen.cube import Setting
from chungcheck.screen.kernel import Array
from chungcheck.screen.screen import Batch, Screen
from chungcheck.screen.vector import LANES

Strength = Callable[[Batch], Array]  # above 0 where a point is still of interest
SHAKES, _SHAKE, _STEADY = 4, 1e-13, 0.98


def _wildness(screen: Screen, inputs: Array) -> Array:
    distance: Array = np.abs(screen.coordinates(inputs) - 0.5).sum(axis=0) + np.log1p(inputs[Setting.SPREAD])
    return distance


def at_worst_index(screen: Screen, inputs: Array) -> Batch:
    """The same points, each probed where its show comes off worst."""
    first = screen(inputs)
    worst = first[screen.scores.worst_at]
    if not (first[screen.worst] > 0).any():
        return first
    moved = inputs.copy()
    moved[Setting.AT] = np.where(first[screen.worst] > 0, worst, inputs[Setting.AT])
    return screen(moved)


def steady(screen: Screen, inputs: Array, strength: Strength, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Which points keep their strength when their last digits are shaken. Rounding error seldom does."""
    copies = np.repeat(inputs, SHAKES, axis=1)
    coordinates = screen.coordinates(copies)
    coordinates *= 1 - _SHAKE * rng.random(coordinates.shape) * (coordinates % 0.5 != 0)
    strengths = strength(screen(copies)).reshape(-1, SHAKES)
    kept: NDArray[np.bool_] = strengths.min(axis=1) > _STEADY * np.abs(strengths).max(axis=1)
    return kept


def shortened(screen: Screen, column: Array, strength: Strength) -> Array:
    """With the least horizon that keeps it of interest, as far as a few grids can tell."""
    if screen.points.horizon_row is None:
        return column
    low, high = 0.0, float(screen(column[:, None])[screen.points.horizon][0])
    while high - low > max(1, high / 1e4):
        grid = np.floor(
            np.linspace(low, high, LANES + 1) if low else np.geomspace(1, high + 1, LANES + 1) - 1
        )[:-1]
        inputs = np.repeat(column[:, None], LANES, axis=1)
        inputs[Setting.SHORTEST] = inputs[Setting.LONGEST] = grid
        batch = at_worst_index(screen, inputs)
        kept = np.flatnonzero(strength(batch) > 0)
        if len(kept):
            column, high = batch.inputs[:, kept[0]], grid[kept[0]]
        low = max(grid[grid < high].max(initial=0), 0.5)
    return column


def tamed(screen: Screen, column: Array, strength: Strength, rng: np.random.Generator, work: float) -> Array:
    start = screen(column[:, None])
    count = int(np.clip(work / 40 / start.work, 1, 16)) * LANES
    # A margin that is barely above 0 would not survive rounding.
    needed = min(float(strength(start)[0]), 1e-2) / 2
    horizon, failures = float(start[screen.points.horizon][0]), 0
    while work > 0 and failures < 5 and len(screen.coordinates(column)):
        inputs = np.repeat(column[:, None], count, axis=1)
        old = screen.coordinates(inputs)
        chosen = rng.random(old.shape) < rng.random(count) ** 2
        pull = np.minimum(rng.random(old.shape) * 2, 1) * rng.choice([1, 1, 0.3], count)
        old += np.where(chosen, (0.5 - old) * pull, 0)
        old += rng.normal(0, 1, old.shape) * rng.choice([0, 0, 0.003, 0.03, 0.1], count) * (old != 0.5)
        np.clip(old, 0, 1, out=old)
        inputs[Setting.SPREAD] *= np.minimum(rng.random(count) * 3, 1)
        shorter = np.floor(horizon * rng.random(count) ** 0.3)
        inputs[Setting.SHORTEST] = inputs[Setting.LONGEST] = np.where(
            rng.random(count) < 0.4, shorter, horizon
        )
        before, batch = screen.work, at_worst_index(screen, inputs)
        work -= screen.work - before + 30 * inputs.size
        horizons, strengths = batch[screen.points.horizon], strength(batch)
        wild = _wildness(screen, batch.inputs)
        simpler = (horizons == horizon) & (wild < _wildness(screen, column) - 1e-3)
        kept = np.flatnonzero((horizons < horizon) & (strengths > 0) | simpler & (strengths > needed))
        failures = 0 if len(kept) else failures + 1
        if len(kept):
            best = kept[np.lexsort((wild[kept], horizons[kept]))[0]]
            column, horizon, needed = batch.inputs[:, best], horizons[best], min(needed, strengths[best] / 2)
    return column
