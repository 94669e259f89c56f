"""One slice of a campaign, as a worker runs it. Only plain data goes back."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from chungcheck import batch
from chungcheck.budget import Budget
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError
from chungcheck.language.points import exact_point
lazy from chungcheck.checking import check_claim
lazy from chungcheck.result import Result
lazy from chungcheck.saved import recertified

Json = dict[str, Any]

# From the weakest to the strongest: a claim keeps the strongest that any slice has given it.
# `blank` is `undecided` for want of a usable point, which a later slice can make up for.
STANDINGS = ("vacuous", "blank", "survived", "undecided", "doubted", "proved", "refuted")

# The precision of mpmath and of Arb is global to a process, and a Dask worker may have several threads.
_ALONE = threading.Lock()


@dataclass(frozen=True)
class Slice:
    claim: Claim
    budget: Budget
    saved: dict[str, str] | None = None  # a stored counterexample, to certify afresh


@dataclass(frozen=True)
class Harvest:
    standing: str
    record: Json  # as `check --json` gives it
    peaks: dict[str, Json]  # for the whole bound, each term and each band
    longest: float
    withdrawn: bool  # the stored counterexample is none


def run_slice(piece: Slice) -> Harvest | ClaimError:
    with _ALONE:
        return batch.guarded(lambda _: _harvest(piece), piece.claim)


def _standing(result: Result) -> str:
    """A wide search is bound to meet runs too long to certify. That says nothing of the claim."""
    obstacle = result.obstacle
    if result.verdict != "undecided":
        return str(result.verdict)
    if not obstacle:
        return "blank"
    if obstacle.line:
        return "undecided"
    return "survived" if result.peaks.overall or result.peaks.terms else "blank"


def _harvest(piece: Slice) -> Harvest:
    again = recertified(piece.claim, piece.saved) if piece.saved is not None else None
    result = again or check_claim(piece.claim, piece.budget)
    record, peaks = result.to_json(), result.peaks
    if obstacle := result.obstacle:
        record["obstacle"] = {"reason": obstacle.reason, "point": exact_point(piece.claim, obstacle.point)}

    def gauges() -> Iterator[tuple[str, Json, Any]]:
        if peaks.overall:
            yield "overall", {}, peaks.overall
        for entry, (_, peak) in zip(record["terms"], peaks.terms, strict=True):
            show = peak.link.statement
            yield f"term {piece.claim.shows.index(show) if show else 0} {entry['term']}", entry, peak
        for entry, peak in zip(record["bands"], peaks.bands.values(), strict=True):
            yield f"band {entry['from']}", entry, peak

    return Harvest(
        _standing(result),
        record,
        {
            name: {
                "value": peak.value,
                "confirmed": peak.confirmed,
                "point": exact_point(piece.claim, peak.point),
                "entry": entry,
            }
            for name, entry, peak in gauges()
        },
        float(result.longest),
        piece.saved is not None and again is None,
    )
