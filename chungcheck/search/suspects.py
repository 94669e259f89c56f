"""Which points of a batch are worth certifying. A certificate costs as much as a thousand points in floats."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from chungcheck.certify import Outcome, Status
from chungcheck.domain.room import snapped
from chungcheck.language.claim import Key
from chungcheck.screen.kernel import Array
from chungcheck.screen.screen import Batch, Screen
from chungcheck.screen.vector import LANES
from chungcheck.search.band import Band
from chungcheck.search.examiner import CERTIFYING, Examiner
from chungcheck.search.taming import SHAKES, Strength, at_worst_index, shortened, steady, tamed

# Shares of a band's work: to look at its suspects again in floats, and to certify each kind of them.
_SHARES = {"probes": 0.015, "shaking": 0.015, "steady": 0.015, "shaky": 0.004}
_CLOSE_CALLS = 0.06
_GRACE = 1e7  # lets each band have a few suspects examined from the start
_NOISE, _CLEAR = 1e-13, 1e-6
_MODERATE = 1000
_ROUNDED = 1000  # the most values that are worth rounding
# A long run that needs such values is nearly always rounding error, and takes seconds to clear.
_COSTLY, _UNDERFLOWING = 1e9, 1e100


@dataclass(frozen=True)
class Find:
    outcome: Outcome
    column: Array | None = None
    worst: Array | None = None  # the suspect with the largest margin beside it


class Suspects:
    def __init__(self, examiner: Examiner, rng: np.random.Generator) -> None:
        self.examiner, self.rng = examiner, rng
        self.undecided: Outcome | None = None
        self.extreme = 0  # how many were beyond the certifier's range
        self._last: tuple[Mapping[Key, Fraction], Outcome] | None = None
        self.spent: Counter[tuple[Band, str]] = Counter()

    def broken(self, band: Band, batch: Batch) -> Find | None:
        """Certify the points at which doubles say that a show fails."""
        screen, origins = band.screen, np.arange(batch.inputs.shape[1])
        if self._left(band, "steady") < 0 or self._left(band, "shaking") < 0:
            return None
        if not (batch[screen.suspicion] > 0).any():
            origins = np.flatnonzero(batch[screen.worst] > _NOISE * (1 + band.longest / 100))
            allowed = self._left(band, "probes")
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
        order, before = order[: LANES // SHAKES], screen.work
        firm = steady(screen, batch.inputs[:, order], lambda tried: tried[screen.suspicion], self.rng)
        self.spent[band, "shaking"] += int(screen.work - before)
        for suspect, kind in [
            *((s, "steady") for s in order[firm][:2]),
            *((s, "shaky") for s in order[~firm]),
        ]:
            reach, before = batch[screen.reach][suspect], self.examiner.work + screen.work
            # Only a steady one may run into debt. Otherwise rounding error would keep real suspects waiting.
            if kind == "steady" or self.examiner.estimate(reach) < self._left(band, kind):
                if find := self._examined(screen, batch.inputs[:, suspect].copy(), reach):
                    return replace(
                        find, worst=batch.inputs[:, suspects[np.argmax(suspicion[suspects])]].copy()
                    )
                self.spent[band, kind] += int(self.examiner.work + screen.work - before)
            band.abandon(origins[suspect])
        return None

    def _left(self, band: Band, kind: str) -> float:
        return _SHARES[kind] * band.work + _GRACE / 8 - self.spent[band, kind]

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
        sizes = [abs(float(wish)) for key in screen.plan.scalars if (wish := wishes.get(key))]
        if estimate > _COSTLY and not all(1 / _UNDERFLOWING < size < _UNDERFLOWING for size in sizes):
            return None
        outcome = self._once(wishes, min(4 * estimate + _COSTLY, CERTIFYING))
        if outcome.status is Status.UNDECIDED:
            outcome = self._second_look(screen, column, strength, outcome)
        return Find(outcome, column) if outcome.status is Status.VIOLATED else None

    def _once(self, wishes: Mapping[Key, Fraction], work: float) -> Outcome:
        """Taming takes different suspects to one point, whose certificate may take seconds."""
        if self._last and len(wishes) == len(self._last[0]) < _ROUNDED and wishes == self._last[0]:
            return self._last[1]
        outcome = self.examiner.examine(wishes, work)
        # An outcome without a line may only have lacked work.
        self._last = (wishes, outcome) if outcome.line else None
        return outcome

    def close_call(self, band: Band, batch: Batch, work: float) -> Find | None:
        """Certify a point at which doubles cannot tell, or have no value. `work` is that of all bands."""
        screen, examiner = band.screen, self.examiner
        # Most of this share goes to the lowest band, where it buys the most points. Floats have the first word.
        advance = min(1.5 * work - 2 * _GRACE, 4 * _GRACE)
        share = _CLOSE_CALLS * (band.work / 2 if band.below else work / 2 + advance)
        allowed = share - self.spent[band, "close"]
        if allowed < max(examiner.estimate(band.longest / 8), screen.passes_for_wishes * band.block_work):
            return None
        kinds = [np.flatnonzero(batch[node] > 0) for node in (screen.close, screen.undefined)]
        if any("=" not in link.op or link.op == "!=" for link in screen.plan.shows):  # a tie would break it
            nearness = np.where(batch[screen.undefined] == 0, batch[screen.scores.nearness], -np.inf)
            kinds.append(np.flatnonzero(nearness == nearness.max(initial=-1e300))[:1])
        if not (kinds := [kind for kind in kinds if len(kind)]):
            return None
        column = batch.inputs[:, self.rng.choice(kinds[self.rng.integers(len(kinds))])].copy()
        wishes: Mapping[Key, Fraction] = screen.wishes(column)
        before = examiner.work - screen.passes_for_wishes * band.block_work
        if self.rng.random() < 0.5 and len(wishes) < _ROUNDED:  # a tie is usually at round numbers
            digits = int(self.rng.integers(1, 6))
            wishes = {key: snapped(value, digits) if value % 1 else value for key, value in wishes.items()}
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
        outcome = self._once(screen.wishes(tamed(screen, column, strength, self.rng, _GRACE)), CERTIFYING)
        moderate = all(1 / _MODERATE <= abs(value) <= _MODERATE for value in outcome.point.values() if value)
        self.undecided = outcome if outcome.status is Status.UNDECIDED and moderate else None
        self.extreme += outcome.status is Status.UNDECIDED and not moderate
        return outcome
