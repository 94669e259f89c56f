"""The search within one band of horizons: evolution, polishing, and what it inherits from the band below."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from chungcheck.language import limits
from chungcheck.screen.cube import Setting
from chungcheck.screen.kernel import Array
from chungcheck.screen.scores import REFUSED, UNSCORED
from chungcheck.screen.screen import FUEL, Batch, Screen
from chungcheck.screen.vector import LANES
from chungcheck.search.evolution import Evolution
from chungcheck.search.polish import KNOTS, LONGEST_TABLE, Polisher

EDGES = (8, 64, 512, 4096, 32768, 10**5, 3 * 10**5, 10**6)
# A population reaches e^±(5 + spread) from the ends of a range.
SPREADS = (0, 4, 4, 20, 20, 60, 130, 130, 690)
TABLE_LENGTH = 10
_MEMBERS = 32  # of a population
_INHERIT = 0.75  # the chance that a population starts near a champion, and how far its members then lie
_SCATTER = np.geomspace(0.002, 0.1, 3 * _MEMBERS // 4)
_PROMOTE, _POLISH = 0.15, 0.18  # shares of the work
_GROWN, _BEST = 6, 0.7  # the polisher starts at a population of this age, or with this chance at a champion
_SLIGHT, _RISE = 1e-7, 1e-4  # gains in score: a hint of a fault in longer runs, and progress
_SETTLING, _OPENING = 2e7, 6e7  # amounts of work
_BARREN = 16  # generations
_TABLE_WORK = 20  # to set one entry of a table
_LARGEST_STEP = 1000  # points of a promotion or of the polisher, which cannot be cut short
_BOUNDS = [Setting.SHORTEST, Setting.LONGEST, Setting.LIMIT]


def band_of(horizon: float) -> tuple[int, int]:
    ends, place = (-1, *EDGES, limits.HORIZON), bisect_left(EDGES, horizon)
    return ends[place] + 1, ends[place + 1]


def bands_for(screen: Screen, rng: np.random.Generator, wide: bool = False) -> list[Band]:
    plan, low = screen.plan, 0.0
    high = float(EDGES[-1] if screen.points.streams.all or plan.horizons else 0)
    high = limits.HORIZON if wide and high else high
    if plan.horizons:
        low = math.ceil(max(plan.shortest(plan.horizons[0]), -1))
        top = plan.longest(plan.horizons[0])
        is_asked = plan.horizons[0] in plan.boxes and top < math.inf
        high = min(top, math.inf if is_asked or plan.has_short_loops else max(high, 2 * low), limits.HORIZON)
    high = max(min(high, screen.kernel.longest - 8), low)
    edges = [int(low) - 1, *(edge for edge in EDGES if low <= edge < high), int(high)]
    bands: list[Band] = []
    for below, top in pairwise(edges):
        spreads = (*SPREADS, 300, 690) if wide else SPREADS
        bands.append(
            Band(screen, below + 1, top, rng, bands[-1] if bands else None, len(edges) == 2, spreads)
        )
    return bands


class Band:
    def __init__(
        self,
        screen: Screen,
        shortest: int,
        longest: int,
        rng: np.random.Generator,
        below: Band | None = None,
        alone: bool = False,
        spreads: tuple[int, ...] = SPREADS,
    ) -> None:
        self.screen, self.longest, self.rng, self.below, self.spreads = screen, longest, rng, below, spreads
        self.narrowed = False
        self.size = _MEMBERS * max(1, min(16, int((400 if alone else 50) / math.sqrt(abs(longest) + 1))))
        limit = min(max(4096, 16 * longest), screen.kernel.longest, limits.HORIZON + 64)
        self.inputs = screen.blank(self.size, TABLE_LENGTH, shortest=shortest, longest=longest, limit=limit)
        self.evolution = Evolution(screen.coordinates(self.inputs), _MEMBERS, rng)
        self.fuel = max(2 * FUEL * LANES // self.size, 400 * longest)
        self.work = self.block_work = self._rose_at = 0.0
        self.starts = 0
        self._barren = 0  # generations in a row without an admitted point
        self.outdoes = False  # whether the best points from below do better still at these horizons
        self._polishing: Iterator[Batch] = iter(())
        self._last, self._spent = "", dict.fromkeys(("promotion", "polish"), 0.0)
        self.champions: dict[int, Array] = {}  # the best point so far, for each goal
        self.risen: set[int] = set()  # the goals whose champion the band above has not seen
        self._records, self._polished_to = np.full((2, len(screen.scores.goals)), UNSCORED / 2)
        self._order = np.arange(self.size)
        self._driver_work = 60_000 + self.size * (30 + 6 * len(self.evolution.trials))

    def next_work(self) -> float:
        """For a band that has not run yet, this follows the growth of the bands below."""
        block_work = self.block_work
        if not self.work and (below := self.below):
            if not below.work or below.narrowed:
                return math.inf
            growth = self.longest / max(below.longest, 1)
            fixed = self.screen.kernel.weight  # what a block costs without its loops
            faster = (below.block_work - fixed) / max(below.below.block_work - fixed, 1) if below.below else 0
            block_work = fixed + (below.block_work - fixed) * max(growth, min(faster, growth**3))
        blocks = 1 if not self.work and self._has_newcomers() else self.size / LANES
        return block_work * blocks + self._driver_work if block_work < self.fuel else math.inf

    def _has_newcomers(self) -> bool:
        return bool(self.below and self.below.risen and self.screen.points.horizon_row)

    @property
    def share(self) -> float:
        """Of the work. Most faults show early, and a band whose best points stand still has less to give."""
        if self._barren > _BARREN:
            return 0.05
        opening = not self.below and self.work < _OPENING
        if opening or (not self.work and self.below and self.below.outdoes):
            return 8
        early = 2 if self.longest <= 64 else 1.5 if self.longest <= 512 else 1
        return early if self.work <= 3 * self._rose_at + _SETTLING else early / 3

    def afford(self, work: float) -> None:
        """From now on, a generation that would take more than this is given up before it runs."""
        self.fuel = int(min(self.fuel, work * LANES / self.size))

    def step(self, most: float = math.inf) -> Batch:
        """One generation, or its first `most` points. Now and then, a promotion or a step of the polisher."""
        for kind, share, price, move in (
            ("promotion", _PROMOTE, 0, self._promoted),
            ("polish", _POLISH, self._polish_price(), self._polished),
        ):
            before, self._last = self.work, kind
            if (
                most >= self.size + _LARGEST_STEP
                and self._spent[kind] + price <= share * self.work
                and (batch := move())
            ):
                self._spent[kind] += self.work - before
                self._crown(batch)
                break
        else:
            self._last = "generation"
            batch = self._generation(most)
        if self.block_work >= self.fuel:
            self._narrow()
        return batch

    def _narrow(self) -> None:
        """Under nested sums the longest runs of a band may be out of reach, and its shorter ones not."""
        if self.screen.points.horizon_row and self.longest // 2 >= self.inputs[Setting.SHORTEST, 0] > 0:
            self.inputs[Setting.LONGEST] = self.longest = self.longest // 2
            self.narrowed, self.block_work, self.evolution.age[:] = True, self.fuel / 8, 0

    def welcome(self, column: Array) -> Batch:
        """A point from the search of a similar claim competes for every goal."""
        inputs = np.repeat(column[:, None], len(self._records), axis=1)
        inputs[Setting.GOAL] = range(len(self._records))
        self._last = "welcome"
        batch = self._evaluated(inputs)
        self._crown(batch)
        return batch

    def _evaluated(self, inputs: Array) -> Batch:
        batch = self.screen(inputs, self.fuel)
        self.work += batch.work + self._driver_work
        self.block_work = self.block_work or batch.work / math.ceil(inputs.shape[1] / LANES)
        return batch

    def _polish_price(self) -> float:
        """Of one slope. In a long band it costs many generations, so it has to be saved up for."""
        cube = self.screen.cube
        elements = min(self.longest, LONGEST_TABLE) * cube.tables
        return 2 * (cube.rows + min(elements, KNOTS)) * (self.block_work / LANES + _TABLE_WORK * elements)

    def _generation(self, most: float) -> Batch:
        self.evolution.propose()
        for population in np.flatnonzero(self.evolution.age == 0):
            self._start(int(population))
        inputs, row = self.inputs, self.screen.points.horizon_row
        if most < self.size:
            return self.screen(inputs[:, : int(most)], self.fuel)
        if row is not None and self.longest > 8:  # a block runs as long as its longest lane
            self._order = np.argsort(inputs[row])
            inputs = inputs.take(self._order, axis=1)
        batch = self._evaluated(inputs)
        self.block_work = batch.work * LANES / self.size
        fitness = np.empty(self.size)
        fitness[self._order] = batch[self.screen.fitness]
        self.evolution.select(fitness)
        self._barren = 0 if fitness.max() > REFUSED / 2 else self._barren + 1
        self._crown(batch)
        return batch

    def _crown(self, batch: Batch) -> None:
        """A suspect is left out: if it is one for long, it is rounding error."""
        screen, goals = self.screen, batch.inputs[Setting.GOAL].astype(np.int64)
        fitness = np.where(batch[screen.suspicion] > 0, -np.inf, batch[screen.fitness])
        better = (fitness > self._records[goals]).nonzero()[0]
        better = better[fitness[better].argsort()]
        for goal, place in dict(zip(goals[better].tolist(), better.tolist(), strict=True)).items():
            if fitness[place] > self._records[goal] + _RISE:
                self._rose_at = self.work
            self._records[goal], self.champions[goal] = fitness[place], batch.inputs[:, place].copy()
            self.risen.add(goal)

    def _adopted(self, champion: Array) -> Array:
        """As a point of this band."""
        same = len(champion) == len(self.inputs)
        column = champion.copy() if same else self.screen.cube.with_tables(champion, TABLE_LENGTH)
        column[_BOUNDS] = self.inputs[_BOUNDS, 0]
        return column

    def _promoted(self) -> Batch | None:
        """What did best in the band below, at the horizons of this one."""
        below, row = self.below, self.screen.points.horizon_row
        if not (below and self._has_newcomers()):
            return None
        inputs = np.array([self._adopted(below.champions[goal]) for goal in sorted(below.risen)]).T
        below.risen.clear()
        count = inputs.shape[1]
        inputs = np.tile(inputs, max(LANES // count, 1))
        inputs[row] = 0.5 ** (np.arange(inputs.shape[1]) // count)
        batch = self._evaluated(inputs)
        scores = batch[self.screen.fitness] - below._records[inputs[Setting.GOAL].astype(np.int64)]
        self.outdoes = bool((scores > _SLIGHT).any())
        return batch

    def _polished(self) -> Batch | None:
        """It starts from a champion, or from the best of some grown population."""
        if (batch := next(self._polishing, None)) is None:
            grown, goal = (
                np.flatnonzero(self.evolution.age > _GROWN),
                int(self.rng.integers(len(self._records))),
            )
            if (
                goal in self.champions
                and self._records[goal] > self._polished_to[goal]
                and self.rng.random() < _BEST
            ):
                column = self.champions[goal]
            elif len(grown):
                population = self.rng.choice(grown)
                best = population * _MEMBERS + np.argmax(self.evolution.fitness[population])
                column = self.inputs[:, best].copy()
                self.screen.coordinates(column)[:] = self.evolution.parents[:, best]
            else:
                return None
            self._polishing = Polisher(self.screen, column, self.fuel).batches()
            batch = next(self._polishing)
        self.work += batch.work + 120_000 + _TABLE_WORK * batch.inputs.size
        goal = int(batch.inputs[Setting.GOAL, 0])
        self._polished_to[goal] = np.fmax.reduce(batch[self.screen.fitness], initial=self._polished_to[goal])
        return batch

    def abandon(self, column: int) -> None:
        """Give up what proposed this column of the last batch: it is climbing rounding error."""
        if self._last == "polish":
            self._polishing = iter(())
        elif self._last == "generation":
            self.evolution.age[self._order[column] // _MEMBERS] = 0

    def _start(self, population: int) -> None:
        rng, columns = self.rng, slice(population * _MEMBERS, (population + 1) * _MEMBERS)
        trials = self.evolution.trials[:, columns]
        trials[:] = rng.uniform(-0.08, 1.08, trials.shape).clip(0, 1)  # many start on a face
        goal, spread = self.starts % len(self._records), self.spreads[rng.integers(len(self.spreads))]
        self.starts += 1
        champion = self.below.champions.get(goal) if self.below else None
        if self.below and self._records[goal] > self.below._records[goal]:
            champion = self.champions[goal]
        if champion is not None and rng.random() < _INHERIT:
            column, count = self._adopted(champion), len(_SCATTER)
            scatter = rng.normal(0, 1, (len(trials), count)) * _SCATTER
            trials[:, :count] = np.clip(self.screen.coordinates(column)[:, None] + scatter, 0, 1)
            if row := self.screen.points.horizon_row:
                self.inputs[row, columns] = rng.random(_MEMBERS) ** 0.5
            spread = column[Setting.SPREAD]
        self.inputs[Setting.GOAL, columns], self.inputs[Setting.SPREAD, columns] = goal, spread
