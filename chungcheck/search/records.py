"""What a search has seen so far: how many points, over which ranges, and the tightest ones."""

from dataclasses import dataclass

import numpy as np

from chungcheck.language.claim import Key
from chungcheck.screen.cube import Setting
from chungcheck.screen.kernel import Array
from chungcheck.screen.scores import REFUSED, STARVED
from chungcheck.screen.screen import Batch, Screen
from chungcheck.search.band import band_of

_CLEARLY = 1e-3
_TAMENESS = 3e-6  # of two points that are as tight, the one with moderate values is easier to read


@dataclass(frozen=True)
class Record:
    gauge: int
    score: float
    value: float  # the ratio or the share, in floats
    horizon: float
    reach: float
    column: Array
    earlier: Record | None  # one that was clearly less tight, in case the certifier disagrees with this one


class Records:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.compared = 0  # admitted points at which doubles gave both sides a value
        self.admitted = 0
        self.longest = self.longest_admitted = -np.inf  # the largest horizon among each of the two
        self.best: dict[tuple[int, tuple[int, int]], Record] = {}  # for each gauge and band
        self.nearest: list[tuple[float, Array]] = []  # admitted points, or those that came closest to it
        self.applied: set[int] = set()  # the links of shows that had an instance to compare
        self._batches = 0
        rows = screen.kernel.rows
        self._gauge_rows = [rows[node] for node in screen.gauges]
        self._scalar_rows = [rows[node] for node in screen.points.wishes.values()]
        self._ends = np.array([[np.inf], [-np.inf]]).repeat(len(self._scalar_rows), axis=1)

    @property
    def ranges(self) -> dict[Key, tuple[float, float]]:
        ends = zip(self.screen.points.wishes, *self._ends.tolist(), strict=True)
        main = [(name, None) for name in self.screen.plan.horizons[:1]]
        scalars = self.screen.plan.scalars
        return {
            key: (low, self.longest if key in main else high)
            for key, low, high in ends
            if low <= high and (key[1] is None or all(bound.op != "=" for bound in scalars[key].bounds))
        }

    def add(self, batch: Batch) -> None:
        screen, fitness = self.screen, batch[self.screen.fitness]
        compared = batch[screen.undefined] == 0
        admitted, horizons = fitness > REFUSED / 2, batch[screen.points.horizon]
        self.admitted += int(np.count_nonzero(admitted))
        self.longest_admitted = horizons.max(where=admitted, initial=self.longest_admitted)
        if not self.compared and fitness.max() > STARVED:
            column = int(np.argmax(np.where(compared, -batch[screen.reach], np.minimum(fitness, -1e50))))
            self.nearest.append((0 if compared[column] else fitness[column], batch.inputs[:, column].copy()))
            self.nearest = sorted(self.nearest, key=lambda pair: -pair[0])[:12]
        if not compared.any():
            return
        self.compared += int(np.count_nonzero(compared))
        self.longest = max(self.longest, horizons.max(where=compared, initial=-np.inf))
        if self._batches % 8 == 0:
            values = batch.outputs[self._scalar_rows][:, compared]
            self._ends = np.array(
                [np.fmin(self._ends[0], values.min(1)), np.fmax(self._ends[1], values.max(1))]
            )
        self._batches += 1
        for link in set(range(len(screen.scores.guards))) - self.applied:
            self.applied |= {link} if (batch[screen.scores.guards[link]][compared] > 0).any() else set()
        scores = np.fmax(batch.outputs[self._gauge_rows], -np.inf) - _TAMENESS * np.log1p(
            batch.inputs[Setting.SPREAD]
        )
        scores[:, batch[screen.suspicion] > 0] = -np.inf  # had the certifier agreed, the search would be over
        for gauge, column in enumerate(scores.argmax(axis=1).tolist()):
            score, key = scores[gauge, column], (gauge, band_of(horizons[column]))
            if score > (old.score if (old := self.best.get(key)) else -np.inf):
                value, reach = batch[screen.scores.gauges[gauge].value][column], batch[screen.reach][column]
                earlier = old.earlier if old and score < old.score + _CLEARLY else old
                point = batch.inputs[:, column].copy()
                self.best[key] = Record(gauge, score, value, horizons[column], reach, point, earlier)
