"""The main loop: the bands take turns, and what they turn up goes to the certifier."""

import math
import time
from contextlib import suppress

import numpy as np

from chungcheck.budget import Budget
from chungcheck.certify import Status
from chungcheck.screen.kernel import SURE_PACE, Array
from chungcheck.screen.screen import Screen
from chungcheck.screen.streams import Unscreenable
from chungcheck.search.band import Band, bands_for
from chungcheck.search.examiner import Examiner
from chungcheck.search.guesses import at_corners, at_simple_values
from chungcheck.search.records import Records
from chungcheck.search.suspects import Find, Suspects
lazy from chungcheck.search.draws import drawn  # Hypothesis is slow to import

_CORNERS = 2  # they find three faults in ten; a third would cost the others as much as it saves
_FIRST_ROUND, _DRAWS = 1e8, 0.03  # after so much work, this share of it goes to exact draws
_GUESSING, _GUESSING_A_SECOND, _GUESSING_A_POINT = 4e7, 3e8, 2e3  # the most work, in all and for the budget
_POINT = 50_000  # without a screen, so much work counts as one of the budget's points


class Search:
    def __init__(self, examiner: Examiner, budget: Budget, started: float) -> None:
        self.budget, self.examiner, self.deadline = budget, examiner, started + budget.seconds
        self.rng = np.random.default_rng(budget.seed)
        self.records: Records | None = None
        self.bands: list[Band] = []
        self.tried = self.drawn = 0
        self.work = self._drawing = 0.0
        self.suspects = Suspects(examiner, self.rng)

    def run(self, lead: Array | None = None) -> Find | None:
        """`lead` is a column that broke a claim which differs from this one only in its numbers."""
        if outcome := at_corners(self.examiner, self.budget.seed, min(self.budget.points / 100, _CORNERS)):
            self.drawn = self.examiner.admitted + 1
            return Find(outcome)
        self._compile()
        if lead is not None and (find := self._follow(lead)):
            return find
        while self.tried < self.budget.points:
            left = (self.deadline - time.perf_counter()) * 1e9
            if left <= 0 and self.tried:
                break
            affordable = [band for band in self.bands if band.next_work() < left or not self.tried]
            band = min(affordable, key=lambda band: (band.work + band.next_work()) / band.share, default=None)
            due = self.work > _FIRST_ROUND and self._drawing <= _DRAWS * self.work
            if band is None and self.work and self.bands and left < math.inf:
                break
            find = self._draw() if band is None or due else self._generation(band)
            if find:
                return find
        return self._last_guesses()

    def _follow(self, lead: Array) -> Find | None:
        if not (self.records and self.records.screen.takes(lead)):
            return None
        screen = self.records.screen
        horizon = screen(lead[:, None])[screen.points.horizon][0]
        band = next((band for band in self.bands if horizon <= band.longest), None)
        return self.suspects.broken(band, band.welcome(lead)) if band else None

    def _last_guesses(self) -> Find | None:
        """However short the search, it does not end without the points that a person would try."""
        work = min(
            _GUESSING, _GUESSING_A_SECOND * self.budget.seconds, _GUESSING_A_POINT * self.budget.points
        )
        in_vain = not (self.examiner.sample or (self.records and self.records.compared))
        # A show that is often undefined may have values only at simple points, as with a computed index.
        work = min(work * (10 if in_vain or self.examiner.undefined else 1), self._affordable())
        outcome = at_simple_values(self.examiner, self.budget.seed, work)
        return Find(outcome) if outcome else None

    def _affordable(self) -> float:
        """The work that fits before the overtime ends. A busy machine still gets a little."""
        overtime = self.budget.overtime
        return max(self.deadline + overtime - time.perf_counter(), overtime / 4) * SURE_PACE

    def _compile(self) -> None:
        if self.examiner.plan.is_sparse:
            return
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
        before = self.examiner.work
        outcome = (
            at_corners(self.examiner, self.tried, 2, far=True)
            or at_simple_values(self.examiner, self.tried + 1, _GUESSING / 20)
            or drawn(self.examiner, self.rng)
        )
        self._drawing += self.examiner.work - before
        self.tried += 1 if self.bands else math.ceil((self.examiner.work - before) / _POINT)
        self.drawn += outcome is not None
        return Find(outcome) if outcome and outcome.status is Status.VIOLATED else None

    def _generation(self, band: Band) -> Find | None:
        assert self.records
        before = band.work
        band.afford(self._affordable())
        batch = band.step(self.budget.points - self.tried)
        self.work += band.work - before
        self.tried += batch.inputs.shape[1]
        self.records.add(batch)
        return self.suspects.broken(band, batch) or self.suspects.close_call(band, batch, self.work)
