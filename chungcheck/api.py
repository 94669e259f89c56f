"""The functions behind `import chungcheck`."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path

from chungcheck import evaluation, sources
from chungcheck.budget import budget_for
from chungcheck.certify import Status
from chungcheck.checking import check_claim
from chungcheck.evaluation import Evaluation
from chungcheck.language.claim import Claim
from chungcheck.language.limits import headroom
from chungcheck.language.points import Values, read_point
from chungcheck.language.reader import read
from chungcheck.language.runs import Own
from chungcheck.optimizers import Method, Problem
from chungcheck.report.terminal import describe_evaluation
from chungcheck.result import Result

Source = Claim | str | Path
Methods = Mapping[str, Method]
Problems = Mapping[str, Callable[..., Problem]]


@headroom()
def load(
    source: Source, *, id: str | None = None, methods: Methods | None = None, problems: Problems | None = None
) -> Claim:
    """A claim from a file or from the catalogue. `id` picks one where a file has several.

    `methods` and `problems` are your own, under the names that its `run` and `problem` lines use.
    """
    if isinstance(source, Claim):
        return source
    return sources.one(sources.claims_in(source, Own(methods or {}, problems or {}), id), id)


@headroom()
def parse(
    text: str, *, id: str | None = None, methods: Methods | None = None, problems: Problems | None = None
) -> Claim:
    """A claim from its text. The options are those of `load`."""
    return sources.one(read(text, own=Own(methods or {}, problems or {}), id=id), id)


@headroom()
def check(
    claim: Source,
    *,
    seconds: float | None = None,
    points: int | None = None,
    seed: int = 0,
    pin: Values | None = None,
    prove: bool = False,
) -> Result:
    """Search for a counterexample, for 3 s unless `seconds` or `points` says otherwise. Then try to `prove` it."""
    return check_claim(sources.pinned(load(claim), pin or {}), budget_for(1, seconds, points, seed, prove))


@headroom()
def evaluate(claim: Source, point: Values, *, digits: int = 50, worst_case: bool = False) -> Evaluation:
    """Run the claim at one point in mpmath. Elements that `point` leaves out follow their recursion.

    With `worst_case`, they stay below it wherever that makes the next element larger.
    """
    claim = load(claim)
    return evaluation.evaluate(claim, read_point(claim, point), math.ceil(digits * math.log2(10)), worst_case)


def assert_holds(claim: Source, point: Values, *, digits: int = 50) -> None:
    """Fail if a show is false at `point`, or if the point says nothing about the claim."""
    __tracebackhide__ = True
    found = evaluate(claim, point, digits=digits)
    if found.status not in (Status.HOLDS, Status.TIE):
        with headroom():  # a decorator's frame would show in pytest's traceback
            raise AssertionError(describe_evaluation(found))
