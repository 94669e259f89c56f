"""From what a search saw in floats to the figures that are reported."""

import math
from dataclasses import replace
from fractions import Fraction

from chungcheck.certify import Outcome, Status
from chungcheck.domain.plan import Plan
from chungcheck.language.claim import Key
from chungcheck.language.tree import apply
from chungcheck.numerics.measure import GUARD_BITS, Measure, as_typed, links_of, plain_name
from chungcheck.result import Peak, Tightness, Violation
from chungcheck.search.examiner import Examiner, most_steps
from chungcheck.search.records import Record, Records

_ROWS = 8
_AGREEMENT, _TRIES = 1e-3, 4
_LONGEST_MEASURED = 200_000


def violation(plan: Plan, outcome: Outcome) -> Violation:
    claim = plan.claim
    horizon = max((outcome.point.get((name, None), 0) for name in plan.horizons), default=0)
    if min(horizon, most_steps(plan)) > _LONGEST_MEASURED:
        return Violation(outcome, None, [], [])
    measure = Measure(claim, outcome.point, outcome.bits + GUARD_BITS)
    links = [link for link in measure.links if link.statement == outcome.line]
    links = [link for link in links if as_typed(claim, link) is outcome.link] or links
    readings = [reading for link in links for reading in measure.readings(link, outcome.indices)]
    reading = max(readings, key=lambda reading: reading.margin, default=None)
    slack: list[Key] = [
        (name, index) for name, index in outcome.point if index is not None and measure.slack(name, index)
    ]
    starts = [
        apply("=", line.target, line.formula)
        for lines in measure.run.set_by.values()
        for line in lines.values()
        if not line.statement.loops and line.statement.condition.op != "="
    ]
    return Violation(outcome, reading, measure.rows(_ROWS), slack, starts)


class Confirmer:
    """Measures the tightest points again, the shortest first, for as long as its work lasts."""

    def __init__(self, records: Records, examiner: Examiner, work: float) -> None:
        self.records, self.examiner, self.screen = records, examiner, records.screen
        self.allowance = examiner.work + work
        self.links = links_of(self.screen.plan.claim)
        self.violated: Outcome | None = None

    def tightness(self) -> Tightness:
        gauges, best = self.screen.scores.gauges, self.records.best
        ranked = sorted(best.items(), key=lambda item: item[1].score)
        banded = {band: record for (gauge, band), record in ranked if gauges[gauge].term is None}
        tightest: dict[int, Record] = {}
        for (gauge, _), record in sorted(best.items(), key=lambda item: item[0][1]):
            # A longer run has to be clearly tighter, since it costs more to confirm.
            if gauge not in tightest or record.score > tightest[gauge].score + 5e-5:
                tightest[gauge] = record
        shares = {gauge: record for gauge, record in tightest.items() if gauges[gauge].term is not None}
        wholes = [tightest[gauge] for gauge in sorted(tightest.keys() - shares)] * (len(self.links) > 1)
        by_reach = sorted(banded.values(), key=lambda record: record.reach)
        records = [*by_reach[:1], *sorted(shares.values(), key=lambda record: record.reach), *by_reach[1:]]
        distinct = {id(record): record for record in records + wholes}
        peaks = {key: self._peak(record, must=record is records[0]) for key, record in distinct.items()}
        bands = {band: peak for band in sorted(banded) if (peak := peaks[id(banded[band])])}
        terms = [
            (peak.link.terms[gauges[gauge].term or 0], peak)
            for gauge in sorted(shares)
            if (peak := peaks[id(shares[gauge])])
        ]
        links = [peak for record in wholes if (peak := peaks[id(record)])]
        confirmed = (peak for peak in [*bands.values(), *links] if peak.confirmed)
        overall = max(confirmed, key=lambda peak: peak.value, default=None)
        return Tightness(overall, terms, bands if self.screen.plan.horizons else {}, links)

    def _peak(self, record: Record, must: bool) -> Peak | None:
        """Where doubles misled, as next to a bound that they round, earlier records are tried as well."""
        peaks: list[Peak] = []
        for _ in range(_TRIES):
            peak = self._measured(record, must)
            peaks += [peak] if peak else []
            agrees = peak and (peak.value > min(record.value, 1) - _AGREEMENT if peak.confirmed else not must)
            if agrees or not record.earlier:
                break
            record = record.earlier
        return max(peaks, key=lambda peak: (peak.confirmed or not must, peak.value), default=None)

    def _measured(self, record: Record, must: bool) -> Peak | None:
        screen, examiner, plan = self.screen, self.examiner, self.screen.plan
        gauge, batch = screen.scores.gauges[record.gauge], screen(record.column[:, None], 2**40)
        link = self.links[gauge.link]
        probes = {
            loop.index: batch[screen.scores.probes[loop.index]][0] for loop in plan.shows[gauge.link].loops
        }
        indices = {plain_name(name): int(index) for name, index in probes.items()}
        scalars = {key: Fraction(repr(float(batch[node][0]))) for key, node in screen.points.wishes.items()}
        peak = Peak(float(record.value), False, link, scalars, indices)
        allowed = max(self.allowance - examiner.work, 3e8 if must else 0)
        if 3 * examiner.estimate(record.reach) < allowed:
            outcome = examiner.examine(screen.wishes(record.column), 2 * allowed)
            if outcome.status is Status.VIOLATED:
                self.violated = self.violated or outcome
            if outcome.status in (Status.HOLDS, Status.TIE):
                examiner.work += 2 * examiner.estimate(record.reach)
                for reading in Measure(plan.claim, outcome.point, outcome.bits + GUARD_BITS).readings(
                    link, indices
                ):
                    value = reading.ratio if gauge.term is None else reading.shares[gauge.term]
                    # The certifier has shown that it is at most 1, so any excess is mpmath's rounding.
                    return (
                        None if value is None else Peak(min(value, 1.0), True, link, outcome.point, indices)
                    )
        return replace(peak, value=min(peak.value, 1.0)) if math.isfinite(peak.value) else None
