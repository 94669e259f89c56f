"""What a search that found nothing has left untried, in words."""

from collections.abc import Iterator

from chungcheck.domain.explain import where
from chungcheck.language.limits import HORIZON
from chungcheck.search.examiner import nesting
from chungcheck.search.records import Records

_LONG = 10_000
_AT_LIMIT = f"a horizon may be {HORIZON:,}"


def idle_shows(records: Records) -> Iterator[str]:
    plan = records.screen.plan
    applied = {plan.shows[number].statement for number in records.applied}
    for show in plan.claim.shows:
        if show not in applied:
            yield f"{show.place}: this show never applied: its range was empty or its premise false"


def short_runs(records: Records) -> Iterator[str]:
    """Why the horizon stopped where it did, unless that is the usual limit."""
    plan = records.screen.plan
    for name in plan.horizons[:1]:
        top, longest = plan.longest(name), records.longest
        if records.longest_admitted > 2 * longest > 0:
            yield (
                f"Doubles overflowed or failed at every point with {name} above {longest:,.0f}, and may have at"
                " many below. Few such points were tried exactly, so the figures for long runs say little."
            )
        elif name in plan.boxes and plan.boxes[name].high and longest < top / 2:
            reason = "longer runs were not admitted, or did not fit the budget"
            yield f"`search` lets {name} go further: {_AT_LIMIT if longest > HORIZON / 2 else reason}."
        if longest >= min(top / 2, _LONG):
            return
        depths = {
            show: max(nesting(plan, link) for link in plan.shows if link.statement is show)
            for show in plan.claim.shows
        }
        deepest = max(depths, key=depths.__getitem__)
        if depths[deepest] > max(1, min(depths.values()), *(nesting(plan, link) for link in plan.assumed)):
            yield (
                f"The nested loops of {where(deepest)} keep {name} short."
                " In a claim without it, the other shows would be searched further."
            )
