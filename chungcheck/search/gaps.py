"""What a search that found nothing has left untried, in words."""

from collections.abc import Iterator

from chungcheck.domain.explain import where
from chungcheck.search.examiner import nesting
from chungcheck.search.records import Records

_LONG = 10_000


def idle_shows(records: Records) -> Iterator[str]:
    plan = records.screen.plan
    applied = {plan.shows[number].statement for number in records.applied}
    for show in plan.claim.shows:
        if show not in applied:
            yield f"{show.place}: this show never applied: its range was empty or its premise false"


def short_runs(records: Records) -> Iterator[str]:
    """Why the horizon stopped where it did, if the user can do something about it."""
    plan = records.screen.plan
    for name in plan.horizons[:1]:
        top = plan.longest(name)
        if records.longest >= min(top / 2, _LONG):
            return
        if name in plan.boxes and plan.boxes[name].high:
            yield f"`search` lets {name} go further: longer runs were not admitted, or did not fit the budget."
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
