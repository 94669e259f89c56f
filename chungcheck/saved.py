"""Counterexamples outside the process that found them. None is believed until it is certified again."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from time import perf_counter
from typing import Any

from chungcheck.certify import Status, certify
from chungcheck.confirm import violation
from chungcheck.domain.plan import plan_of
from chungcheck.language.claim import Claim, Unknown
from chungcheck.language.errors import ClaimError
from chungcheck.language.points import Values, exact_point, read_point
from chungcheck.language.printing import Printer
from chungcheck.language.reader import read
from chungcheck.numerics.run import Missing, Point
from chungcheck.result import Result, Verdict

FORMAT = 1


@dataclass(frozen=True)
class Saved:
    id: str
    point: Values
    claim: Claim | ClaimError | None  # None if the file names the claim, but does not state it


def document(claim: Claim, point: Point) -> dict[str, Any]:
    """It carries the statement, so that it still replays after the claim's file has been repaired."""
    lines = Printer(claim).text().rstrip("\n").split("\n")
    saved = {"format": FORMAT, "id": claim.id, "claim": lines, "counterexample": exact_point(claim, point)}
    # The text has a `run` written out, and cannot say that these sequences end with it.
    of_run = [name for name, unknown in claim.unknowns.items() if unknown.of_run]
    return saved | {"of_run": of_run} if of_run else saved


def read_json(path: Path) -> dict[str, Any]:
    """Decimals stay text, and so exact."""
    try:
        found = json.loads(path.read_text("utf-8"), parse_float=str)
    except OSError as error:
        raise ClaimError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise ClaimError(f"{path} is not JSON: {error}") from None
    if not isinstance(found, dict):
        raise ClaimError(f"{path} does not hold a JSON object")
    if found.get("format", FORMAT) != FORMAT:
        raise ClaimError(f"{path} is not in format {FORMAT}", hint="a newer chungcheck may have written it")
    return found


def load(path: Path) -> list[Saved]:
    """From a report's file for one counterexample, or from the `--json` of `check` or `fuzz`."""
    found = read_json(path)
    entries = found.get("results", [found])
    saved = [
        _entry(entry, path)
        for entry in (entries if isinstance(entries, list) else ())
        if isinstance(entry, dict) and entry.get("counterexample") is not None
    ]
    if not saved:
        raise ClaimError(f"there is no counterexample in {path}")
    return saved


def _entry(entry: dict[str, Any], path: Path) -> Saved:
    id, point, lines = entry.get("id"), entry["counterexample"], entry.get("claim", [])
    of_run = entry.get("of_run", [])
    if not (
        isinstance(id, str)
        and isinstance(point, dict)
        and isinstance(lines, list)
        and isinstance(of_run, list)
    ):
        raise ClaimError(f"{path} is not a saved counterexample", hint="`chungcheck report` writes them")
    try:
        claims = read("\n".join(map(str, lines)), f"the claim in {path}", path.parent)
    except ClaimError as error:  # written out, a large `run` passes the limits on what may be typed
        return Saved(id, point, ClaimError(error.message, error.place, "add `--against PATH`"))
    return Saved(id, point, _with_run(claims[0], of_run) if claims else None)


def _with_run(claim: Claim, of_run: list[str]) -> Claim:
    body = (replace(x, of_run=True) if isinstance(x, Unknown) and x.name in of_run else x for x in claim.body)
    return replace(claim, body=tuple(body))


def recertified(claim: Claim, values: Values) -> Result | None:
    """The refutation at a stored point, if it is one."""
    started = perf_counter()
    try:
        outcome = certify(claim, read_point(claim, values))
    except ClaimError, Missing:
        return None
    if outcome.status is not Status.VIOLATED:
        return None
    plan, found_after = plan_of(claim), perf_counter() - started
    simplest, horizon = violation(plan, outcome), "".join(plan.horizons[:1])
    return Result(claim, Verdict.REFUTED, perf_counter() - started, 1, found_after, simplest, horizon=horizon)
