"""Which run of a claim is worth a picture, and what to draw of it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import isfinite

from chungcheck.certify import Status, certify
from chungcheck.language.claim import Claim
from chungcheck.language.links import Link
from chungcheck.language.tree import walk
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.measure import Measure, plain_name
from chungcheck.numerics.run import Missing, Point
from chungcheck.report.plots import Curve, curves_svg
from chungcheck.report.severity import at_horizon
from chungcheck.report.words import point_text, rate_rows
from chungcheck.result import RateReading, Result

_SHORTEST, _LONGEST = 8, 3000  # steps: fewer show no trajectory, and more take too long in mpmath
_BITS = 256
_STEPS = 20_000  # for each point of a sweep


@dataclass(frozen=True)
class Plot:
    svg: str
    caption: str


def plot_of(result: Result) -> Plot | None:
    for name, link, point, bits in _candidates(result):
        drawn = _along_the_run(result.claim, link, point, bits) or _along_a_variable(
            result.claim, link, point, bits
        )
        if drawn:
            where = point_text(result.claim, point, exact=False)
            return Plot(curves_svg(*drawn), f"{name}: {where}.")
    for reading in sorted(result.rates, key=lambda reading: -reading.trend)[:1]:
        return _rate_plot(reading, result.horizon)
    return None


def _rate_plot(reading: RateReading, horizon: str) -> Plot | None:
    rows = [
        row
        for row in zip(reading.horizons, reading.values, reading.rates, strict=True)
        if all(map(isfinite, row))
    ]
    if len(rows) < 2:
        return None
    curves = [
        Curve(name, [(row[0], row[1 + n]) for row in rows], bool(n))
        for n, name in enumerate(("value", "rate"))
    ]
    where = dict(rate_rows(reading)).get("at", "no parameters")
    return Plot(curves_svg(curves, horizon, logarithmic=True), f"The most telling run, in doubles: {where}.")


def _candidates(result: Result) -> Iterator[tuple[str, Link, Point, int]]:
    def steps(point: Point) -> Fraction:
        return point.get((result.horizon, None), Fraction(_SHORTEST))

    if (found := result.simplest) and found.reading:
        outcome, link = found.outcome, found.reading.link
        if steps(outcome.point) < _SHORTEST:
            longer = at_horizon(result.claim, outcome.point, result.horizon, 2 * _SHORTEST)
            if longer.status is Status.VIOLATED:
                yield "The counterexample, run for longer", link, longer.point, longer.bits + _BITS
        if steps(outcome.point) <= 10 * _LONGEST:
            yield "The counterexample", link, outcome.point, outcome.bits + _BITS
    overall = result.peaks.overall
    peaks = [peak for peak in (overall, *result.peaks.bands.values()) if peak and peak.confirmed]
    peaks = peaks or [peak for _, peak in result.peaks.terms if peak.confirmed]
    for peak in sorted(peaks, key=lambda peak: (steps(peak.point) < _SHORTEST, -peak.value)):
        if steps(peak.point) <= _LONGEST:
            among = f" with {result.horizon} from {_SHORTEST} to {_LONGEST:,}" * (
                steps(peak.point) >= _SHORTEST
            )
            bits = certify(result.claim, peak.point).bits + _BITS
            yield "The tightest point" + among * (peak is not overall), peak.link, peak.point, bits
    floats = [*result.peaks.bands.values(), *(peak for _, peak in result.peaks.terms)]
    for peak in sorted(floats, key=lambda peak: steps(peak.point))[:2]:
        if result.horizon and not peak.confirmed:
            near = at_horizon(result.claim, peak.point, result.horizon, min(int(steps(peak.point)), _LONGEST))
            if near.admitted and steps(near.point) <= _LONGEST:
                yield (
                    "An exact point near one that was tight in doubles",
                    peak.link,
                    near.point,
                    near.bits + _BITS,
                )


def _along_the_run(claim: Claim, link: Link, point: Point, bits: int) -> tuple[list[Curve], str] | None:
    measure = Measure(claim, point, bits)
    readings = list(measure.readings(link))
    if link.loops:
        index = plain_name(link.loops[0].index)
        tightest = {r.indices[index]: r for r in sorted(readings, key=lambda reading: reading.margin)}
        if len(tightest) > 1:
            return _sides(link, [(k, r.small, r.large) for k, r in sorted(tightest.items())]), index
    # A bound on the last element alone is drawn as a level that the trajectory has to end below.
    small = link.ordered[0]
    names = [*dict.fromkeys(node.name for node in walk(small) if node.op == "element")][:3]
    rows = measure.rows(10 * _LONGEST)
    series = {name: [(row.index, row.values[name]) for row in rows if name in row.values] for name in names}
    curves = [Curve(name, points) for name, points in series.items() if points]  # an empty sum reads none
    if not (readings and curves and len(curves[0].points) > 1):
        return None
    first, last = (curves[0].points[end][0] for end in (0, -1))
    if small.op != "element":
        curves.append(Curve("smaller side", [(last, readings[0].small)]))
    return [
        *curves,
        Curve("bound at the end", [(x, readings[0].large) for x in (first, last)], True),
    ], "index"


def _along_a_variable(claim: Claim, link: Link, point: Point, bits: int) -> tuple[list[Curve], str] | None:
    """A claim with no run is drawn along the first variable that can move by itself."""
    read = {node.name for node in walk(link.left, link.right) if node.op == "var"}
    for name, value in ((name, value) for (name, _), value in point.items() if name in read):
        whole = claim.unknowns[name].integer
        others = {value + n if whole else (value or 1) * Fraction(9 + n, 9) for n in range(-8, 9)}
        sides = []
        for other in sorted({value, *others}) if abs(value) < 1e300 else ():
            moved = {**point, (name, None): other}
            with suppress(Missing):
                if certify(claim, moved, Meter(_STEPS)).admitted:
                    readings = sorted(Measure(claim, moved, bits).readings(link), key=lambda r: -r.margin)
                    sides += [(float(other), r.small, r.large) for r in readings[:1]]
        if len({x for x, _, _ in sides}) >= 4:
            return _sides(link, sides), f"{name}, with the rest fixed"
    return None


def _sides(link: Link, sides: list[tuple[float, object, object]]) -> list[Curve]:
    names = ("left side", "right side") if link.op in ("=", "!=") else ("smaller side", "bound")
    return [Curve(name, [(row[0], row[1 + n]) for row in sides], bool(n)) for n, name in enumerate(names)]
