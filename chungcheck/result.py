"""What a check found."""

import math
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from fractions import Fraction
from typing import Any

from chungcheck.certify import Outcome
from chungcheck.language.claim import Claim, Key, Statement, Unknown, key_text
from chungcheck.language.limits import headroom
from chungcheck.language.links import Link
from chungcheck.language.points import exact_point, named
from chungcheck.language.printing import Printer
from chungcheck.language.tree import Node
from chungcheck.numerics.measure import Reading, Row, as_typed
from chungcheck.numerics.run import Point

_LARGEST = 1e308


class Verdict(StrEnum):
    REFUTED = "refuted"
    SURVIVED = "survived"
    PROVED = "proved"
    DOUBTED = "doubted"
    VACUOUS = "vacuous"
    UNDECIDED = "undecided"

    def passes(self, claim: Claim) -> bool:
        return self in ((claim.expect,) if claim.expect else (Verdict.SURVIVED, Verdict.PROVED))


@dataclass(frozen=True)
class Violation:
    """A certified counterexample, measured in mpmath."""

    outcome: Outcome
    reading: Reading | None  # None if the run is too long to measure
    rows: list[Row]  # the start of the trajectory
    slack: list[Key]  # the elements that stay short of their recursion
    starts: list[Node] = field(default_factory=list)  # `a[0] = cap`, for a lone element that is left out


@dataclass(frozen=True)
class Peak:
    """The largest ratio, or share of a term, that was seen."""

    value: float
    confirmed: bool  # in mpmath, at a certified point; otherwise it is a float
    link: Link
    point: Point
    indices: dict[str, int]


@dataclass(frozen=True)
class Tightness:
    overall: Peak | None = None  # always confirmed
    terms: list[tuple[Node, Peak]] = field(default_factory=list)
    bands: dict[tuple[int, int], Peak] = field(default_factory=dict)
    links: list[Peak] = field(default_factory=list)  # of each comparison, if the shows have several


@dataclass(frozen=True)
class Estimate:
    value: float
    resolution: float  # how far it may still move as the horizon grows; inf if it has not begun to settle

    @property
    def settled(self) -> bool:
        return self.resolution < math.inf

    def to_json(self) -> dict[str, float | None]:
        return {"value": self.value, "resolution": self.resolution if self.settled else None}


@dataclass(frozen=True)
class Growth:
    """A series as K^power * log(K)^log_power: both fitted together, and each with the other fixed at 0."""

    power: Estimate
    log_power: Estimate
    power_alone: Estimate
    log_power_alone: Estimate


class Trend(IntEnum):
    """What a run does to its rate, from best to worst."""

    KEEPS = 0
    UNSETTLED = 1
    BREAKS = 2


@dataclass(frozen=True)
class RateReading:
    """One O(.) or Theta(.) at one point, in doubles. The fits are None if the values overflow or vanish."""

    statement: Statement
    point: dict[Key, float]
    horizons: list[float]
    values: list[float]
    rates: list[float]
    trend: Trend
    measured: Growth | None = None
    claimed: Growth | None = None
    excess: Growth | None = None  # of the ratios

    @property
    def ratios(self) -> list[float]:
        return [min(value / rate, _LARGEST) for value, rate in zip(self.values, self.rates, strict=True)]

    @property
    def drift(self) -> float | None:
        """The factor by which the ratio moved over the last three doublings."""
        ratios = self.ratios
        return min(ratios[-1] / ratios[-4], _LARGEST) if ratios[-4] else None

    def to_json(self) -> dict[str, Any]:
        def fit(growth: Growth | None, *names: str) -> dict[str, Any] | None:
            if growth is None:
                return None
            return {name: getattr(growth, name).to_json() for name in ("power", "log_power", *names)}

        return {
            "line": self.statement.place and self.statement.place.line,
            "trend": self.trend.name.lower(),
            "point": {key_text(key): value for key, value in self.point.items()},
            "measured": fit(self.measured),
            "claimed": fit(self.claimed),
            "excess": fit(self.excess, "power_alone", "log_power_alone"),
            "drift": self.drift,
            "horizons": [int(horizon) for horizon in self.horizons],
            "ratios": self.ratios,
        }


@dataclass(frozen=True, repr=False)
class Result:
    claim: Claim
    verdict: Verdict
    seconds: float = 0
    points: int = 0
    found_after: float | None = None
    simplest: Violation | None = None
    worst: Violation | None = None
    peaks: Tightness = field(default_factory=Tightness)
    ranges: dict[Key, tuple[float, float]] = field(default_factory=dict)
    horizon: str = ""  # the name of the main one
    ties: int = 0
    obstacle: Outcome | None = None  # the point that left the claim undecided
    unmet: list[Statement | Unknown] = field(default_factory=list)
    rates: list[RateReading] = field(default_factory=list)  # the most telling point of each
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Result {self.claim.id}: {self.verdict}>"

    @property
    def as_expected(self) -> bool:
        return self.verdict.passes(self.claim)

    @property
    def longest(self) -> float:
        """The largest horizon that was admitted, or 0."""
        return self.ranges.get((self.horizon, None), (0, 0))[1]

    @property
    def counterexample(self) -> dict[str, Fraction] | None:
        return named(self.claim, self.simplest.outcome.point) if self.simplest else None

    @property
    def tightness(self) -> float | None:
        if self.simplest:
            readings = [found.reading for found in (self.simplest, self.worst) if found and found.reading]
            return max((reading.ratio for reading in readings if reading.ratio is not None), default=None)
        return self.peaks.overall.value if self.peaks.overall else None

    @headroom()
    def to_json(self) -> dict[str, Any]:
        def line(item: Statement | Unknown | None) -> int | None:
            return item.place.line if item and item.place else None

        printer, found = Printer(self.claim), self.simplest
        return {
            "id": self.claim.id,
            "verdict": str(self.verdict),
            "expect": self.claim.expect,
            "tightness": self.tightness,
            "seconds": round(self.seconds, 4),
            "points": self.points,
            "found_after": self.found_after and round(self.found_after, 4),
            "counterexample": found and exact_point(self.claim, found.outcome.point),
            "broken": found and {"line": line(found.outcome.line), "indices": found.outcome.indices},
            "worst": self.worst and exact_point(self.claim, self.worst.outcome.point),
            "terms": [
                {
                    "line": line(peak.link.statement),
                    "term": printer.term(term),
                    "share": peak.value,
                    "confirmed": peak.confirmed,
                }
                for term, peak in self.peaks.terms
            ],
            "comparisons": [
                {
                    "line": line(peak.link.statement),
                    "comparison": printer.expression(as_typed(self.claim, peak.link)),
                    "tightness": peak.value,
                    "confirmed": peak.confirmed,
                }
                for peak in self.peaks.links
            ],
            "bands": [
                {"from": low, "to": high, "tightness": peak.value, "confirmed": peak.confirmed}
                for (low, high), peak in self.peaks.bands.items()
            ],
            "rates": [reading.to_json() for reading in self.rates],
            "ties": self.ties,
            "remarks": self.remarks,
            "warnings": self.warnings,
        }
