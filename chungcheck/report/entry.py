"""What a report says of one claim, in plain text and tables."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chungcheck.language.claim import Statement, key_text
from chungcheck.language.printing import Printer
from chungcheck.language.tree import Node, conjuncts
from chungcheck.report.dossier import Dossier
from chungcheck.report.words import (
    at_text,
    drift_text,
    peak_text,
    point_text,
    rate_rows,
    ratio_text,
    sides_text,
    ties_text,
    where_text,
)
from chungcheck.result import Peak, Trend, Verdict


@dataclass(frozen=True)
class Table:
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]


class Entry:
    """One claim."""

    def __init__(self, dossier: Dossier, slug: str) -> None:
        self.dossier, self.slug = dossier, slug
        self.result, self.claim = dossier.result, dossier.result.claim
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
        return not self.result.as_expected or bool(fuzzed and not fuzzed.verdict.passes(self.claim))

    def account(self) -> Iterator[str]:
        """What the verdict rests on."""
        result, claim = self.result, self.claim
        if found := result.simplest:
            outcome, reading = found.outcome, found.reading
            at = at_text(outcome.indices)
            sides = (
                ": the left side is {} and the right side {}".format(*sides_text(reading)) if reading else ""
            )
            point = point_text(claim, outcome.point) or "no variables"
            yield f"With {point}, {self._broken_part(outcome.link)} fails{at}{sides}."
            yield from self.dossier.severity
        elif obstacle := result.obstacle:
            at = at_text(obstacle.indices)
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
            yield ties_text(result.ties)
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
        return textwrap.shorten(where_text(self.claim, peak), 400, placeholder=" ...")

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
        return [
            result.tightness,
            loosest,
            band.value if band else None,
            result.longest or None,
            result.points,
        ]


def _rough(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) <= 1e7 else f"{value:.3g}"
