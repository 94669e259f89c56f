"""What a report says, in plain text and tables. Each format lays out these same contents."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from chungcheck.audit import Exhibit, exhibits
from chungcheck.language.errors import ClaimError
from chungcheck.report.dossier import Dossier
from chungcheck.report.entry import Entry, Table
from chungcheck.report.fuzzed import Fuzzed
from chungcheck.report.words import (
    horizon_text,
    peak_text,
    ratio_text,
)

LEGEND = (
    "Tightness is the largest ratio of the smaller side to the larger: 1 is tight, and above 1 is false."
    " A term's share is how much of that term the bound needs. A ~ marks a float that mpmath has not confirmed."
    " For a rate, ×1.2 is how far the value drifted against it over the last three doublings."
    " Only refuted and proved are certain: survived and doubted are evidence."
)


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
                horizon_text(entry.result.longest),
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
                horizon_text(fuzzed.longest),
                f"{fuzzed.points:,}",
            ]
            for entry in self.entries
            if (fuzzed := entry.dossier.fuzzed)
        ]
        return Table(["claim", "verdict", "tightness", "largest K", "points"], rows)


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
