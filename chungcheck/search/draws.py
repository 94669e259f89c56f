"""Points from the claim's Hypothesis strategy. They are exact and round, so they hit ties that floats miss."""

import numpy as np
from hypothesis import Verbosity, currently_in_test_context, given, settings

from chungcheck.certify import Outcome
from chungcheck.numerics.evaluator import Meter
from chungcheck.search.examiner import Examiner
from chungcheck.strategies.admitted import outcomes

_LONGEST = 8
_HIT, _MISS = 2e6, 2e7  # the work of a draw
_STEPS = 600  # each may draw an element, which takes about a millisecond


def drawn(examiner: Examiner, rng: np.random.Generator) -> Outcome | None:
    """One draw, from bytes of our own: Hypothesis's runner would bring its own seed, database and clock."""
    if currently_in_test_context():  # Hypothesis refuses to run inside a test of its own
        examiner.work += _MISS
        return None
    found: list[Outcome | None] = []
    meter = Meter(_STEPS)

    @settings(database=None, deadline=None, verbosity=Verbosity.quiet)
    @given(outcomes(examiner.plan, range(_LONGEST + 1), {}, meter))
    def collect(outcome: Outcome | None) -> None:
        found.append(outcome)

    collect.hypothesis.fuzz_one_input(rng.bytes(4096))  # type: ignore[attr-defined]
    outcome = found[0] if found else None
    examiner.count(outcome, meter)
    examiner.work += _HIT if outcome else _MISS
    return outcome
