"""Plain text, for the terminal and for pytest."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tabulate import tabulate

from chungcheck.certify import Outcome
from chungcheck.domain.explain import loose_ends, roles, where
from chungcheck.domain.plan import plan_of
from chungcheck.evaluation import Evaluation
from chungcheck.language.claim import Claim, Statement, Unknown, key_text
from chungcheck.language.printing import Printer
from chungcheck.language.tree import Node, conjuncts
from chungcheck.numerics.measure import Reading, as_typed, links_of
from chungcheck.report.words import (
    at_text,
    drift_text,
    horizon_text,
    indices_text,
    peak_text,
    point_text,
    rate_rows,
    ratio_text,
    short,
    sides_text,
    ties_text,
    where_text,
)
from chungcheck.result import Peak, RateReading, Result, Trend, Verdict, Violation

SUMMARY_HEADS = ("claim", "verdict", "tightness", "each term", "largest K", "points", "seconds")
_WIDTH = 110
_TRENDS = {
    Trend.KEEPS: "The ratio stays bounded, as far as these runs show",
    Trend.UNSETTLED: "The ratio is still moving, and the fit has not settled",
    Trend.BREAKS: "The ratio does not stay bounded. This is a fit in doubles, not a certificate",
}


def table(rows: Iterable[Sequence[object]], heads: Sequence[str] = ()) -> str:
    return tabulate(list(rows), heads, "simple" if heads else "plain", disable_numparse=True)


def summary_row(result: Result) -> list[str]:
    expected = f"expected {result.claim.expect}" if result.claim.expect else "unexpected"
    note = ("as expected" if result.claim.expect else "") if result.as_expected else expected.upper()
    return [
        result.claim.id,
        f"{result.verdict} ({note})" if note else str(result.verdict),
        ratio_text(result.tightness),
        " ".join([*(peak_text(peak) for _, peak in result.peaks.terms), *map(drift_text, result.rates)][:4]),
        horizon_text(result.longest),
        f"{result.points:,}",
        f"{result.seconds:.2f}",
    ]


def summary(results: Sequence[Result]) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in Counter(r.verdict for r in results).items())
    wrong = sum(not result.as_expected for result in results)
    rows = table(map(summary_row, results), SUMMARY_HEADS)
    legend = (
        "Tightness is smaller side / larger side: 1 is tight. ~ marks a float that mpmath has not confirmed."
    )
    if any(result.rates for result in results):
        legend += "\n×1.2 is how far a value drifted against its rate over the last three doublings."
    return f"{rows}\n\n{legend}\n{counts}; {f'{wrong} not' if wrong else 'all'} as expected."


def block(head: str, parts: Iterable[str]) -> str:
    lines = [head]
    for part in parts:
        wrapped = part if "\n" in part else textwrap.fill(part, _WIDTH - 2, subsequent_indent="    ")
        lines.append(textwrap.indent(wrapped, "  "))
    # A title must not steer the terminal.
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", "\n".join(lines))


def _line(claim: Claim, item: Statement | Unknown) -> str:
    place = f"{item.place.file}:{item.place.line}: " if item.place else ""
    return place + Printer(claim).line(item)


def describe(result: Result) -> str:
    claim = result.claim
    expected = f" (expected: {claim.expect})" if claim.expect else ""
    head = f"{claim.id}: {result.verdict}{expected}" + (f" - {claim.title}" if claim.title else "")
    parts: list[str] = []
    if result.simplest:
        parts += _violation(claim, result.simplest)
        if result.worst and result.worst.reading:
            reading, point = result.worst.reading, point_text(claim, result.worst.outcome.point, exact=False)
            size = (
                f"ratio {ratio_text(reading.ratio)}"
                if reading.ratio
                else " against ".join(sides_text(reading))
            )
            parts.append(f"Worst violation seen: {size}, at about {point}")
    elif result.obstacle:
        parts += _outcome(claim, result.obstacle)
    elif result.verdict is Verdict.VACUOUS:
        parts.append("No admitted point was found, so nothing has been shown.")
        parts += ["These lines were never met together:"] * bool(result.unmet)
        parts += [_line(claim, line) for line in result.unmet]
    elif result.points:
        parts += _survival(result)
    for fitted in result.rates:
        parts += _rate(claim, fitted, result.horizon)
    return block(head, parts + result.remarks)


def _outcome(
    claim: Claim, outcome: Outcome, reading: Reading | None = None, starts: Sequence[Node] = ()
) -> Iterator[str]:
    if outcome.line:
        yield _line(claim, outcome.line)
    at = at_text(outcome.indices)
    if outcome.link and isinstance(outcome.line, Statement):
        chained = len(conjuncts(outcome.line.condition)) > 1
        yield f"Its link {Printer(claim).expression(outcome.link)} fails{at}" if chained else f"It fails{at}"
    elif outcome.line or outcome.reason:
        yield f"{str(outcome.status).capitalize()}{at}: {outcome.reason}"
    values = filter(None, [point_text(claim, outcome.point), *map(Printer(claim).expression, starts)])
    yield f"with {', '.join(values) or 'no variables'}"
    if reading:
        rows = [*zip(("left side", "right side"), sides_text(reading), strict=True)]
        rows.append(("margin", short(abs(reading.small - reading.large))))
        ratio = ratio_text(reading.ratio)
        is_told = reading.ratio is not None and (ratio != "1" or not reading.margin)
        yield table(rows + [("ratio", ratio)] * is_told)


def _violation(claim: Claim, found: Violation) -> Iterator[str]:
    yield from _outcome(claim, found.outcome, found.reading, found.starts)
    if found.rows:
        names = list(dict.fromkeys(name for row in found.rows for name in row.values))
        rows = [
            [
                row.index,
                *(short(row.values[name]) if name in row.values else "" for name in names),
                ", ".join(f"{name}: {short(slack)}" for name, slack in row.slack.items()),
            ]
            for row in found.rows
        ]
        yield (
            table(rows, ("index", *names, "slack"))
            if found.slack
            else table([r[:-1] for r in rows], ("index", *names))
        )
    if found.slack:
        more = f" and {len(found.slack) - 6:,} more" * (len(found.slack) > 6)
        yield f"Slack at {', '.join(map(key_text, found.slack[:6]))}{more}; equality elsewhere."
    yield "Certified in exact or interval arithmetic."


def _survival(result: Result) -> Iterator[str]:
    claim, peaks = result.claim, result.peaks
    reach = f", with {result.horizon} up to {result.longest:,.0f}" if result.longest else ""
    ties = f" {ties_text(result.ties)}" * bool(result.ties)
    yield f"{result.points:,} admitted points in {result.seconds:.1f} s{reach}.{ties}"
    if result.ranges:
        spans = (f"{key_text(key)} {low:.3g} to {high:.3g}" for key, (low, high) in result.ranges.items())
        yield "Searched: " + ", ".join(spans)
    named = [("the whole bound", peaks.overall)] if peaks.overall else []
    named += [(f"term {Printer(claim).term(term)}", peak) for term, peak in peaks.terms]
    for name, peak in named:
        yield _tightness(claim, name, peak)
        yield f"    at {where_text(claim, peak)}"
    for peak in peaks.links:
        yield _tightness(claim, Printer(claim).expression(as_typed(claim, peak.link)), peak)
    if peaks.bands:
        rows = [(f"{low:,} to {high:,}", peak_text(peak)) for (low, high), peak in peaks.bands.items()]
        yield table(rows, (result.horizon, "tightness"))
    if not all(
        peak.confirmed for peak in [*peaks.bands.values(), *peaks.links, *(peak for _, peak in named)]
    ):
        yield "~ marks a float that mpmath could not confirm within the budget."


def _tightness(claim: Claim, name: str, peak: Peak) -> str:
    show = f", in {where(peak.link.statement)}" if len(links_of(claim)) > 1 and peak.link.statement else ""
    return f"Tightness {peak_text(peak)} for {textwrap.shorten(name, 90, placeholder=' ...')}{show}"


def _rate(claim: Claim, reading: RateReading, horizon: str) -> Iterator[str]:
    yield _line(claim, reading.statement)
    yield _TRENDS[reading.trend]
    rows = rate_rows(reading)
    yield from (f"{label} {text}" for label, text in rows if label == "at")
    yield table(row for row in rows if row[0] != "at")
    series = [*zip(reading.horizons, reading.values, reading.ratios, strict=True)][::-3][::-1]
    yield table(
        ([f"{k:,.0f}", f"{y:.4g}", f"{ratio:.4g}"] for k, y, ratio in series),
        (horizon, "value", "value/rate"),
    )


def describe_evaluation(found: Evaluation) -> str:
    outcome = found.outcome
    readings = [
        r for r in found.readings if r.link.statement is outcome.line and r.indices == outcome.indices
    ]
    reading = max(readings, key=lambda r: r.margin, default=None) if outcome.line else found.tightest
    parts = list(_outcome(found.claim, outcome, reading))
    if reading and not outcome.line and reading.link.statement:
        parts.insert(
            1, f"Tightest: {_line(found.claim, reading.link.statement)}  {indices_text(reading.indices)}"
        )
    return block(f"{found.claim.id}: {outcome.status}", parts)


def describe_claim(claim: Claim) -> str:
    plan = plan_of(claim)
    notes = [
        *table(roles(plan)).splitlines(),
        *(f"warning: {text}" for text in (*claim.warnings, *loose_ends(plan))),
    ]
    return block("\n".join([Printer(claim).text(), *(f"# {note}" for note in notes)]), ())
