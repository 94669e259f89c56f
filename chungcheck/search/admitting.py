"""`survived` needs one point that the certifier admits."""

from chungcheck.certify import Status
from chungcheck.screen.scores import REFUSED
from chungcheck.search.examiner import CERTIFYING
from chungcheck.search.guesses import at_simple_values
from chungcheck.search.search import Search
from chungcheck.search.suspects import Find
from chungcheck.search.taming import shortened

_WORK = 1e9  # on top of three runs of the least horizon


def find_admitted(search: Search) -> Find | None:
    """Leaves the point in `examiner.sample`, unless it turns out to be a counterexample."""
    records, examiner = search.records, search.examiner
    if not records or examiner.sample or examiner.undefined:
        return None
    screen, shortest = records.screen, sorted(records.best.values(), key=lambda record: record.reach)[:1]
    least = examiner.plan.least_horizon
    work = _WORK if records.admitted else _WORK / 4  # the nearest misses are a long shot
    allowance = examiner.work + screen.work + min(work + 3 * examiner.estimate(least), CERTIFYING)
    for column in [*(record.column for record in shortest), *(column for _, column in records.nearest)]:
        if not examiner.sample and examiner.work + screen.work < allowance:
            column = shortened(screen, column, lambda batch: batch[screen.fitness] - REFUSED / 2)
            outcome = examiner.examine(
                screen.wishes(column), max(allowance - examiner.work - screen.work, _WORK / 10)
            )
            if outcome.status is Status.VIOLATED:
                return Find(outcome)
    # What doubles admitted may be an equation, as two opposite inequalities are. Simple values can meet one.
    if records.compared and not examiner.sample:
        guess = at_simple_values(examiner, search.budget.seed + 1, _WORK / 2)
        return Find(guess) if guess else None
    return None
