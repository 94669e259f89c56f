"""The main loop: the bands take turns, and what they turn up goes to the certifier."""

import math
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from chungcheck.budget import Budget
from chungcheck.certify import Outcome, Status
from chungcheck.domain.room import snapped
from chungcheck.screen.kernel import Array
from chungcheck.screen.screen import Batch, Screen
from chungcheck.screen.streams import Unscreenable
from chungcheck.screen.vector import LANES
from chungcheck.search.band import Band, bands_for
from chungcheck.search.corners import at_corners
from chungcheck.search.examiner import CERTIFYING, Examiner
from chungcheck.search.records import Records
from chungcheck.search.taming import Strength, at_worst_index, shortened, tamed

# Shares of the work that may go to exact arithmetic.
_FALSE_SUSPECTS, _CLOSE_CALLS, _DRAWS = 0.015, 0.06, 0.03
_PROBES = 0.02  # and to a second look, in floats, at the index where a show came off worst
_CORNERS = 2  # they find three faults in ten; a third would cost the others as much as it saves
_FIRST_ROUND = 1e8
_GRACE = 1e7  # lets each band have a few suspects examined from the start
_NOISE, _CLEAR = 1e-13, 1e-6
_MODERATE = 1000
# A long run that needs such values is nearly always rounding error, and takes seconds to clear.
_COSTLY, _UNDERFLOWING = 1e9, 1e100


@dataclass(frozen=True)
class Find:
    outcome: Outcome
    column: Array | None = None
    worst: Array | None = None  # the suspect with the largest margin beside it


class Search:
    def __init__(self, examiner: Examiner, budget: Budget, started: float) -> None:
        self.budget, self.examiner, self.deadline = budget, examiner, started + budget.seconds
        self.rng = np.random.default_rng(budget.seed)
        self.records: Records | None = None
        self.bands: list[Band] = []
        self.tried = self.drawn = 0
        self.extreme = 0  # suspects that were beyond the certifier's range
        self.work = 0.0
        self.undecided: Outcome | None = None
        self.spent: Counter[object] = Counter()  # exact work, by what it was for

    def run(self) -> Find | None:
        if outcome := at_corners(self.examiner, self.budget.seed, min(self.budget.points / 100, _CORNERS)):
            self.drawn = self.examiner.admitted + 1
            return Find(outcome)
        self._compile()
        while self.tried < self.budget.points:
            left = (self.deadline - time.perf_counter()) * 1e9
            if left <= 0 and self.tried:
                break
            affordable = [band for band in self.bands if band.next_work() < left or not self.tried]
            band = min(affordable, key=lambda band: (band.work + band.next_work()) / band.share, default=None)
            due = self.work > _FIRST_ROUND and self.spent["draws"] <= _DRAWS * self.work
            if band is None and self.work and self.bands and left < math.inf:
                break
            find = self._draw() if band is None or due else self._generation(band)
            if find:
                return find
        return None

    def _compile(self) -> None:
        with suppress(Unscreenable):
            self.records = Records(Screen(self.examiner.plan))
            self.bands = bands_for(self.records.screen, self.rng, self.budget.wide)

    def worst_of_a_generation(self) -> Array | None:
        """For a claim that was refuted before the screen was needed: its largest margin among short runs."""
        if self.records:
            return None
        self._compile()
        if not self.bands:
            return None
        batch = self.bands[0].step()
        suspicion = np.fmax(batch[self.bands[0].screen.suspicion], 0)
        return batch.inputs[:, np.argmax(suspicion)].copy() if suspicion.any() else None

    def _draw(self) -> Find | None:
        from chungcheck.search.draws import drawn  # Hypothesis is slow to import

        before = self.examiner.work
        outcome = at_corners(self.examiner, self.tried, 2, far=True) or drawn(self.examiner, self.rng)
        self.spent["draws"] += int(self.examiner.work - before)
        self.tried += 1
        self.drawn += outcome is not None
        return Find(outcome) if outcome and outcome.status is Status.VIOLATED else None

    def _generation(self, band: Band) -> Find | None:
        assert self.records
        before = band.work
        batch = band.step(self.budget.points - self.tried)
        self.work += band.work - before
        self.tried += batch.inputs.shape[1]
        self.records.add(batch)
        return self._suspects(band, batch) or self._close_call(band, batch)

    def _suspects(self, band: Band, batch: Batch) -> Find | None:
        screen, origins = band.screen, np.arange(batch.inputs.shape[1])
        if self.spent[band] > _FALSE_SUSPECTS * band.work + _GRACE / len(self.bands):
            return None
        if not (batch[screen.suspicion] > 0).any():
            origins = np.flatnonzero(batch[screen.worst] > _NOISE * (1 + band.longest / 100))
            allowed = _PROBES * band.work + _GRACE / 10 - self.spent[band, "probes"]
            # A clear margin may run into debt. A faint one waits until the probe is paid for.
            if not len(origins) or allowed < band.block_work * (batch[screen.worst][origins].max() < _CLEAR):
                return None
            origins = origins[np.argsort(-batch[screen.worst][origins])[:LANES]]
            before, batch = screen.work, at_worst_index(screen, batch.inputs[:, origins])
            self.spent[band, "probes"] += int(screen.work - before)
        suspicion = batch[screen.suspicion]
        suspects = np.flatnonzero(suspicion > 0)
        if not len(suspects):
            return None
        # The shortest run is the cheapest to certify, and values near 1 are the least likely to mislead.
        wild = np.abs(
            np.log(np.abs([batch[node][suspects] for node in screen.points.wishes.values()]) + 1e-9)
        )
        order = suspects[np.argsort(np.log1p(batch[screen.reach][suspects]) + wild.sum(axis=0) / 20)]
        before = self.examiner.work + screen.work
        for suspect in order[:2]:
            if find := self._examined(screen, batch.inputs[:, suspect].copy(), batch[screen.reach][suspect]):
                return replace(find, worst=batch.inputs[:, suspects[np.argmax(suspicion[suspects])]].copy())
            band.abandon(origins[suspect])
        self.spent[band] += int(self.examiner.work + screen.work - before)
        return None

    def _examined(self, screen: Screen, column: Array, reach: float) -> Find | None:
        def strength(tried: Batch) -> Array:
            return tried[screen.suspicion]

        if reach > 16:
            column = shortened(screen, column, strength)
            reach = screen(column[:, None])[screen.reach][0]
        estimate = self.examiner.estimate(reach)
        if reach > 200:  # slack and steps that it can do without would cost far more to certify
            column = shortened(screen, tamed(screen, column, strength, self.rng, estimate / 20), strength)
        wishes = screen.wishes(column)
        sizes = [abs(float(wish)) for key, wish in wishes.items() if wish and key in screen.plan.scalars]
        if estimate > _COSTLY and not all(1 / _UNDERFLOWING < size < _UNDERFLOWING for size in sizes):
            return None
        outcome = self.examiner.examine(wishes, min(4 * estimate + _COSTLY, CERTIFYING))
        if outcome.status is Status.UNDECIDED:
            outcome = self._second_look(screen, column, strength, outcome)
        return Find(outcome, column) if outcome.status is Status.VIOLATED else None

    def _close_call(self, band: Band, batch: Batch) -> Find | None:
        """Certify a point at which doubles cannot tell, or have no value."""
        screen, examiner = band.screen, self.examiner
        # Most of this share goes to the lowest band, where it buys the most points. Floats have the first word.
        advance = min(1.5 * self.work - 2 * _GRACE, 4 * _GRACE)
        share = _CLOSE_CALLS * (band.work / 2 if band.below else self.work / 2 + advance)
        allowed = share - self.spent[band, "close"]
        if allowed < examiner.estimate(band.longest / 8):
            return None
        kinds = [np.flatnonzero(batch[node] > 0) for node in (screen.close, screen.undefined)]
        if any("=" not in link.op or link.op == "!=" for link in screen.plan.shows):  # a tie would break it
            nearness = np.where(batch[screen.undefined] == 0, batch[screen.scores.nearness], -np.inf)
            kinds.append(np.array([np.argmax(nearness)]))
        if not (kinds := [kind for kind in kinds if len(kind)]):
            return None
        column = batch.inputs[:, self.rng.choice(kinds[self.rng.integers(len(kinds))])].copy()
        wishes, before = screen.wishes(column), examiner.work
        if self.rng.random() < 0.5:  # a tie is usually at round numbers
            digits = int(self.rng.integers(1, 6))
            wishes |= {key: snapped(Fraction(value), digits) for key, value in wishes.items() if value % 1}
        outcome = examiner.examine(wishes, 20 * max(allowed, _GRACE))
        if (
            outcome.status is Status.UNDECIDED
            and outcome.admitted
            and screen(column[:, None])[screen.close][0]
        ):
            outcome = self._second_look(screen, column, lambda tried: tried[screen.close], outcome)
        self.spent[band, "close"] += int(examiner.work - before)
        return Find(outcome) if outcome.status is Status.VIOLATED else None

    def _second_look(self, screen: Screen, column: Array, strength: Strength, outcome: Outcome) -> Outcome:
        """A point that is undecided only because its numbers are extreme does not count."""
        if self.undecided or not outcome.line:
            self.undecided = self.undecided or outcome
            return outcome
        self.examiner.work += _GRACE
        outcome = self.examiner.examine(screen.wishes(tamed(screen, column, strength, self.rng, _GRACE)))
        moderate = all(1 / _MODERATE <= abs(value) <= _MODERATE for value in outcome.point.values() if value)
        self.undecided = outcome if outcome.status is Status.UNDECIDED and moderate else None
        self.extreme += outcome.status is Status.UNDECIDED and not moderate
        return outcome
