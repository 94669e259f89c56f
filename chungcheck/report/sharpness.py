"""What `sharpen` found, for a person and as JSON."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from chungcheck.domain.room import rounded
from chungcheck.language.claim import Claim
from chungcheck.language.points import exact_point
from chungcheck.language.printing import number_text
from chungcheck.report.markup import markdown_table
from chungcheck.report.terminal import block, describe
from chungcheck.report.words import point_text
from chungcheck.result import Result, Verdict
from chungcheck.sharpen import Sharpening
from chungcheck.sharpen.boundary import DIGITS, Boundary

_UNNEEDED = "not needed as far as searched"


def _best(found: Boundary) -> str:
    """Rounded away from the counterexample."""
    if found.best is None or found.beyond is None:
        return "none was found" if found.best is None else "no false value found"
    side = 1 if found.best > found.beyond else -1
    return number_text(
        found.best if found.best.denominator <= 100 else rounded(found.best, _digits(found), side)
    )


def _digits(found: Boundary) -> int:
    """One more than the best value and the false one share."""
    best, beyond = found.best or 0, found.beyond or 0
    return next((n for n in range(2, DIGITS) if abs(best - beyond) * 10 ** (n - 1) > abs(best)), DIGITS)


def _both_ends(found: Boundary) -> str:
    if found.best is None or found.beyond is None:
        return _best(found)
    beyond = rounded(found.beyond, min(_digits(found), 5), 1 if found.beyond > found.best else -1)
    return f"{_best(found)} (false at {float(beyond):g})"


def _boundary(claim: Claim, found: Boundary, lead: str) -> Iterator[str]:
    yield f"{lead} {_best(found)}"
    yield from _false_at(claim, found)
    if found.best is not None and found.beyond is not None:
        near = 1 if found.dial.integer else max(abs(found.best), abs(found.dial.stated) or 1) / 100
        if abs(found.best - found.beyond) > near:
            yield "    the values between these two were not settled"


def _false_at(claim: Claim, found: Boundary) -> Iterator[str]:
    if found.best is not None and found.beyond is not None and found.counterexample:
        point = point_text(claim, found.counterexample.point) or "no variables"
        yield f"    certified false at {number_text(found.beyond)}, with {point}"


def _need(rest: Result | None) -> str:
    if rest and rest.simplest:
        return f"needed: without it, false at {point_text(rest.claim, rest.simplest.outcome.point)}"
    if rest and rest.verdict is Verdict.SURVIVED:
        return _UNNEEDED
    return f"without it, {rest.obstacle.reason if rest and rest.obstacle else 'nothing could be searched'}"


def describe_sharpening(found: Sharpening) -> str:
    result, claim, parts = found.result, found.result.claim, list[str]()
    if found.futile:
        parts += ["No positive factor on the right side was found that repairs it."]
        parts += _false_at(claim, found.futile)
    if not (found.constants or found.ranges or found.hypotheses):
        parts += ["No single constant or range was found that repairs it."] * bool(result.simplest)
        return describe(result) + block("", parts)
    for constant in found.constants:
        stated = number_text(constant.dial.stated)
        parts += _boundary(claim, constant, f"{constant.dial.name}: stated {stated}, best")
    for narrower in found.ranges:
        parts += _boundary(
            claim, narrower, f"No counterexample was found with the hypothesis {narrower.dial.name}"
        )
    for text, rest in found.hypotheses:
        parts += [f"Hypothesis {text}", f"    {_need(rest)}"]
    return block(f"{claim.id}: {result.verdict} as stated", parts)


def sharpness_table(each: Sequence[Sharpening]) -> str:
    rows = [
        (
            found.result.claim.id,
            "; ".join(f"{constant.dial.name} → {_both_ends(constant)}" for constant in found.constants),
            "; ".join(text for text, rest in found.hypotheses if _need(rest) == _UNNEEDED),
        )
        for found in each
    ]
    return markdown_table(("claim", "⟦stated constant⟧ → best", f"hypotheses {_UNNEEDED}"), rows)


def sharpening_json(found: Sharpening) -> dict[str, Any]:
    def exact(value: Fraction | None) -> str | None:
        return None if value is None else number_text(value)

    def record(one: Boundary) -> dict[str, Any]:
        point = one.counterexample and exact_point(found.result.claim, one.counterexample.point)
        values = {"stated": one.dial.stated, "best": one.best, "false_at": one.beyond}
        return {
            "name": one.dial.name,
            **{name: exact(value) for name, value in values.items()},
            "counterexample": point,
        }

    return {
        "id": found.result.claim.id,
        "verdict": str(found.result.verdict),
        "constants": list(map(record, found.constants)),
        "ranges": list(map(record, found.ranges)),
        "hypotheses": [
            {
                "hypothesis": text,
                "without": str(rest.verdict if rest else Verdict.UNDECIDED),
                "counterexample": rest and rest.to_json()["counterexample"],
            }
            for text, rest in found.hypotheses
        ],
    }
