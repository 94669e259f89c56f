"""What `sharpen` found, for a person and as JSON."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from chungcheck.certify import Outcome
from chungcheck.domain.plan import plan_of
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
_LONG, _WIDEST = 100, 60  # steps of a run, and characters of a value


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


def _constant(claim: Claim, found: Boundary) -> Iterator[str]:
    is_open = found.best is not None and found.beyond is not None and not found.settled
    answer = "not settled" if is_open else f"best {_best(found)}"
    yield f"{found.dial.name}: stated {number_text(found.dial.stated)}, {answer}"
    yield from _evidence(claim, found)


def _range(claim: Claim, found: Boundary) -> Iterator[str]:
    if found.settled:
        yield f"No counterexample was found with the hypothesis {found.dial.name} {_best(found)}"
    else:
        yield f"A hypothesis {found.dial.name} …: not settled"
    yield from _evidence(claim, found)


def _evidence(claim: Claim, found: Boundary) -> Iterator[str]:
    yield from _false_at(claim, found)
    if found.best is None or not found.counterexample:
        return
    plan, point = plan_of(claim), found.counterexample.point
    if not found.settled:
        yield f"    {_best(found)} survived one search, which may only have missed its counterexamples"
    elif any(point.get((name, None), 0) >= max(_LONG, 10 * plan.least_horizon) for name in plan.horizons):
        yield "    that takes a long run, and runs too long to search may move this value further"


def _false_at(claim: Claim, found: Boundary) -> Iterator[str]:
    if found.beyond is not None and found.counterexample:
        yield f"    certified false at {number_text(found.beyond)}, with {_point(claim, found.counterexample)}"


def _point(claim: Claim, outcome: Outcome) -> str:
    if any(len(number_text(value)) > _WIDEST for value in outcome.point.values()):
        return f"about {point_text(claim, outcome.point, exact=False)}"
    return point_text(claim, outcome.point) or "no variables"


def _need(rest: Result | None) -> str:
    if rest and rest.simplest:
        return f"needed: without it, false at {_point(rest.claim, rest.simplest.outcome)}"
    if rest and rest.verdict is Verdict.SURVIVED:
        return _UNNEEDED
    if rest and rest.obstacle:
        where = _point(rest.claim, rest.obstacle)
        return f"without it, the claim is {rest.obstacle.status} at {where}: {rest.obstacle.reason}"
    return "without it, nothing could be searched"


def describe_sharpening(found: Sharpening) -> str:
    result, claim, parts = found.result, found.result.claim, list[str]()
    if found.futile:
        parts += ["No positive factor on the right side was found that repairs it."]
        parts += _false_at(claim, found.futile)
    if result.verdict is Verdict.SURVIVED and not found.constants:
        parts += [
            "No term of the bound has a number in front. `--constant` takes any other number, or a `let`."
        ]
    if not (found.constants or found.ranges or found.hypotheses):
        parts += ["No single constant or range was found that repairs it."] * bool(result.simplest)
        return describe(result) + block("", parts)
    for constant in found.constants:
        parts += _constant(claim, constant)
    for narrower in found.ranges:
        parts += _range(claim, narrower)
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
            "settled": one.settled,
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
