"""What a report says, in plain text and tables. Each format lays out these same contents."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from chungcheck.audit import Exhibit, exhibits
from chungcheck.language.claim import Statement, key_text
from chungcheck.language.errors import ClaimError
from chungcheck.language.printing import Printer
from chungcheck.language.tree import Node, conjuncts
from chungcheck.report.dossier import Dossier, Fuzzed
from chungcheck.report.words import (
    drift_text,
    indices_text,
    peak_text,
    point_text,
    rate_rows,
    ratio_text,
    sides_text,
)
from chungcheck.result import Peak, Result, Trend, Verdict

LEGEND = (
    "Tightness is the largest ratio of the smaller side to the larger: 1 is tight, and above 1 is false."
    " A term's share is how much of that term the bound needs. A ~ marks a float that mpmath has not confirmed."
    " For a rate, ×1.2 is how far the value drifted against it over the last three doublings."
    " Only refuted and proved are certain: survived and doubted are evidence."
)


@dataclass(frozen=True)
class Table:
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]


class Entry:
    """One claim."""

    def __init__(self, dossier: Dossier, slug: str) -> None:
        self.dossier, self.slug = dossier, slug
        self.result, self.claim = dossier.result, dossier.result.claim
        self.longest = self.result.ranges.get((self.result.horizon, None), (0, 0))[1]
        self.repair: Entry | None = None

    @property
    def verdict(self) -> str:
        expected = f"expected {self.claim.expect}" if self.claim.expect else "unexpected"
        return str(self.result.verdict) + f" ({expected})" * (not self.result.as_expected)

    @property
    def is_finding(self) -> bool:
        fuzzed = self.dossier.fuzzed
        verdicts = {self.result.verdict, fuzzed.verdict if fuzzed else Verdict.SURVIVED}
        return not (self.result.as_expected and verdicts <= {Verdict.SURVIVED, Verdict.PROVED})

    @property
    def is_surprise(self) -> bool:
        fuzzed = self.dossier.fuzzed
        return not self.result.as_expected or bool(
            fuzzed and not Result(self.claim, fuzzed.verdict).as_expected
        )

    def account(self) -> Iterator[str]:
        """What the verdict rests on."""
        result, claim = self.result, self.claim
        if found := result.simplest:
            outcome, reading = found.outcome, found.reading
            at = f" at {indices_text(outcome.indices)}" if outcome.indices else ""
            sides = (
                ": the left side is {} and the right side {}".format(*sides_text(reading)) if reading else ""
            )
            point = point_text(claim, outcome.point) or "no variables"
            yield f"With {point}, {self._broken_part(outcome.link)} fails{at}{sides}."
            yield from self.dossier.severity
        elif obstacle := result.obstacle:
            at = f" at {indices_text(obstacle.indices)}" if obstacle.indices else ""
            yield f"It is {obstacle.status}{at}, with {point_text(claim, obstacle.point)}: {obstacle.reason}."
        elif result.verdict is Verdict.VACUOUS:
            yield "No admitted point was found, so nothing has been shown."
            if result.unmet:
                yield f"These lines were never met together: {'; '.join(map(Printer(claim).line, result.unmet))}."
        for rate in (rate for rate in result.rates if rate.trend is Trend.BREAKS):
            facts = dict(rate_rows(rate))
            told = [
                f"{name} {facts[name]}" for name in ("at", "power", "drift of the ratio") if name in facts
            ]
            yield f"In doubles, the ratio of the value to its rate does not stay bounded: {'; '.join(told)}."
        yield from result.remarks
        if (fuzzed := self.dossier.fuzzed) and fuzzed.verdict != result.verdict and self.is_surprise:
            yield f"The campaign's verdict is {fuzzed.verdict}."

    @property
    def broken_show(self) -> Statement | None:
        line = self.result.simplest.outcome.line if self.result.simplest else None
        return line if isinstance(line, Statement) else None

    def _broken_part(self, link: Node | None) -> str:
        show, shows = self.broken_show, self.claim.shows
        assert show
        name = f"conclusion {show.label or shows.index(show) + 1}" if len(shows) > 1 else "the conclusion"
        links = conjuncts(show.condition)
        return f"part {links.index(link) + 1} of {name}" if link and len(links) > 1 else name

    @property
    def typed(self) -> str:
        return Printer(self.claim).text()

    @property
    def conclusion(self) -> str:
        shows = [self.broken_show] if self.broken_show else self.claim.shows + self.claim.rates
        lines = map(Printer(self.claim).line, shows)
        return "\n".join(textwrap.fill(line, 100, subsequent_indent="    ", max_lines=8) for line in lines)

    @property
    def rates(self) -> list[Table]:
        heads = (f"rate {number + 1}" for number in range(len(self.result.rates)))
        pairs = zip(heads, self.result.rates, strict=True)
        return [Table([head, reading.trend.name.lower()], rate_rows(reading)) for head, reading in pairs]

    def searched(self) -> Iterator[str]:
        result, fuzzed = self.result, self.dossier.fuzzed
        spans = [
            f"{key_text(key)} from {_rough(low)} to {_rough(high)}"
            for key, (low, high) in result.ranges.items()
        ]
        if result.points and not result.simplest:
            over = f", with {', '.join(spans)}" if spans else ""
            yield f"{result.points:,} admitted points in {result.seconds:.1f} s{over}."
        if boxes := [f"{name} {Printer(self.claim).range(box)}" for name, box in self.claim.search]:
            yield f"The search was confined to {', '.join(boxes)}."
        if result.ties:
            yield f"{result.ties:,} of the points that were checked exactly had a tie."
        if fuzzed and not result.simplest:
            reach = f", with {result.horizon} up to {fuzzed.longest:,.0f}" if fuzzed.longest else ""
            tightness = f", tightness {ratio_text(fuzzed.tightness)}" * (fuzzed.tightness is not None)
            yield f"The campaign tried {fuzzed.points:,} points{reach}: {fuzzed.verdict}{tightness}."

    def gauges(self) -> Iterator[tuple[str, str, Peak]]:
        peaks = self.result.peaks
        if peaks.overall:
            yield "overall", "", peaks.overall
        yield from (("term", Printer(self.claim).term(term), peak) for term, peak in peaks.terms)
        for (low, high), peak in peaks.bands.items():
            yield "band", f"{self.result.horizon} from {low:,} to {high:,}", peak

    def where(self, peak: Peak) -> str:
        parts = [indices_text(peak.indices), point_text(self.claim, peak.point, exact=False)]
        return textwrap.shorten(", ".join(filter(None, parts)), 400, placeholder=" ...")

    @property
    def shares(self) -> str:
        texts = [peak_text(peak) for _, peak in self.result.peaks.terms]
        texts += filter(None, map(drift_text, self.result.rates))
        return ", ".join(texts[:6] + ["..."] * (len(texts) > 6))

    @property
    def last_band(self) -> Peak | None:
        return next(reversed(self.result.peaks.bands.values()), None)

    @property
    def sort_keys(self) -> list[float | None]:
        """The numbers behind its row of the tightness table. The terms count by the one that is least needed."""
        result, band = self.result, self.last_band
        loosest = min((peak.value for _, peak in result.peaks.terms), default=None)
        return [result.tightness, loosest, band.value if band else None, self.longest or None, result.points]


class Contents:
    def __init__(
        self, dossiers: list[Dossier], fuzzed: Fuzzed | None, errors: list[ClaimError], with_exhibits: bool
    ) -> None:
        self.fuzzed, self.errors = fuzzed, [error.message for error in errors]
        self.exhibits: list[Exhibit] = exhibits() if with_exhibits else []
        slugs = _slugs([dossier.result.claim.id for dossier in dossiers])
        self.entries = [Entry(dossier, slug) for dossier, slug in zip(dossiers, slugs, strict=True)]
        by_id = {entry.claim.id: entry for entry in self.entries}
        for entry in self.entries:
            entry.repair = by_id.get(f"{entry.claim.id}-repaired")

    @cached_property
    def findings(self) -> list[Entry]:
        """What nobody expected comes first."""
        return sorted(
            (entry for entry in self.entries if entry.is_finding), key=lambda entry: not entry.is_surprise
        )

    def overview(self) -> Iterator[str]:
        verdicts = Counter(entry.result.verdict for entry in self.entries)
        surprises = sum(entry.is_surprise for entry in self.entries)
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        yield f"{_counted(len(self.entries), 'claim')}: {counts or 'none could be checked'}."
        if self.entries:
            yield f"Not as expected: {surprises}." if surprises else "Every verdict is the expected one."
        if self.fuzzed:
            covered = [entry.dossier.fuzzed for entry in self.entries if entry.dossier.fuzzed]
            yield (
                f"A campaign of {_counted(self.fuzzed.runs, 'run')} and {self.fuzzed.seconds / 60:,.1f} processor"
                f" minutes tried {sum(claim.points for claim in covered):,} more points,"
                f" on {len(covered)} of these claims as they stand now."
            )

    @cached_property
    def tightness(self) -> Table:
        heads = ["claim", "verdict", "tightness", "each term", "in the longest band", "largest K", "points"]
        rows = [
            [
                entry.claim.id,
                entry.verdict,
                ratio_text(entry.result.tightness),
                entry.shares,
                peak_text(entry.last_band) if entry.last_band else "",
                f"{entry.longest:,.0f}" if entry.longest else "",
                f"{entry.result.points:,}",
            ]
            for entry in self.entries
        ]
        return Table(heads, rows)

    @cached_property
    def bands(self) -> Table:
        spans = sorted({span for entry in self.entries for span in entry.result.peaks.bands})
        rows = [
            [entry.claim.id, *(peak_text(bands[span]) if span in bands else "" for span in spans)]
            for entry in self.entries
            if (bands := entry.result.peaks.bands)
        ]
        return Table(["claim", *(f"K to {high:,}" for _, high in spans)], rows)

    @cached_property
    def campaign(self) -> Table:
        rows = [
            [
                entry.claim.id,
                str(fuzzed.verdict),
                ratio_text(fuzzed.tightness),
                f"{fuzzed.longest:,.0f}" if fuzzed.longest else "",
                f"{fuzzed.points:,}",
            ]
            for entry in self.entries
            if (fuzzed := entry.dossier.fuzzed)
        ]
        return Table(["claim", "verdict", "tightness", "largest K", "points"], rows)


def _rough(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) <= 1e7 else f"{value:.3g}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _slugs(ids: list[str]) -> Iterator[str]:
    """Names for files and links, distinct even where case is ignored or two files share an id."""
    taken: set[str] = set()
    for id in ids:
        slug = stem = re.sub(r"[^A-Za-z0-9._-]|^[.-]", "_", id)[:100]
        number = 1
        while slug.lower() in taken:
            number += 1
            slug = f"{stem}_{number}"
        taken.add(slug.lower())
        yield slug
