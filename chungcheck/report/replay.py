"""`chungcheck replay`: one exact point before the certifier, with no search."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from chungcheck import catalogue, saved, sources
from chungcheck.certify import Status, certify
from chungcheck.evaluation import evaluate
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError
from chungcheck.language.points import Values, exact_point, read_point
from chungcheck.report.terminal import describe, describe_evaluation

_BITS = 256


@dataclass(frozen=True)
class Replay:
    passed: bool
    text: str
    record: dict[str, Any]


def replay_point(claim: Claim, values: Values) -> Replay:
    """It passes if the claim holds there."""
    if not claim.shows:
        raise ClaimError(f"{claim.id} states only a rate, which has no value at one point", claim.place)
    point = read_point(claim, values)
    if refutation := saved.recertified(claim, values):
        status, ratio, text = Status.VIOLATED, refutation.tightness, describe(refutation)
    else:
        found = replace(evaluate(claim, point, _BITS), outcome=certify(claim, point))
        status, ratio, text = found.status, found.ratio, describe_evaluation(found)
    record = {"id": claim.id, "status": str(status), "ratio": ratio, "point": exact_point(claim, point)}
    return Replay(status in (Status.HOLDS, Status.TIE), text, record)


def replay_saved(path: Path, against: str | None, changes: Values) -> list[Replay]:
    """Each passes if it is a counterexample."""
    others = sources.claims_under(against) if against else None
    entries, replays = saved.load(path), []
    for entry in entries:
        claim = _claim_of(entry, others, alone=len(entries) == 1)
        replay = replay_point(claim, {**entry.point, **changes})
        replays.append(replace(replay, passed=replay.record["status"] == Status.VIOLATED))
    return replays


def _claim_of(entry: saved.Saved, others: list[Claim] | None, alone: bool) -> Claim:
    if others:  # a repair usually has another id
        return others[0] if alone and len(others) == 1 else sources.one(others, entry.id)
    if isinstance(entry.claim, ClaimError):
        raise entry.claim
    if entry.claim:
        return entry.claim
    if entry.id in catalogue.files():
        return catalogue.claim(entry.id)
    raise ClaimError(
        f"the file names the claim {entry.id}, but does not state it", hint="add `--against PATH`"
    )
