"""One run of `chungcheck fuzz`, from opening the store to the summary."""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from chungcheck.campaign.schedule import Campaign, Entrant
from chungcheck.campaign.store import Store
from chungcheck.campaign.summary import Summary
from chungcheck.campaign.workers import Cluster, Local, Workers
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError

_PROGRESS = 60  # seconds between two lines of progress


class Night:
    def __init__(self, claims: list[Claim], folder: Path, summary_file: str | None, verbose: bool) -> None:
        self.claims, self.verbose, self.interrupted = claims, verbose, False
        with ExitStack() as stack:
            self.store = stack.enter_context(closing(Store(folder)))
            try:  # now, and not after hours of searching
                self.file = summary_file and stack.enter_context(open(summary_file, "a", encoding="utf-8"))
            except OSError as error:
                raise ClaimError(f"cannot write to {summary_file}: {error.strerror}") from None
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def run(
        self, minutes: float, jobs: int, cluster: str | None, refuse: Callable[[ClaimError], None]
    ) -> Summary:
        workers: Workers = Local(jobs) if cluster is None else Cluster(cluster)
        with closing(workers):
            campaign = Campaign(self.claims, self.store)
            started = self._spoke = time.monotonic()
            try:
                for event in campaign.run(workers, 60 * minutes):
                    if isinstance(event, ClaimError):
                        refuse(event)
                    else:
                        self._progress(campaign, event, started)
            except KeyboardInterrupt:
                self.interrupted = True
            return Summary(campaign, time.monotonic() - started)

    def _progress(self, campaign: Campaign, entrant: Entrant, started: float) -> None:
        """All that is said here is in the store already."""
        history, now = entrant.history, time.monotonic()
        surprise = not entrant.as_expected
        if self.verbose or (surprise and history.verdict == "refuted"):
            print(f"{entrant.claim.id}: {history.verdict}, {history.points:,} points in all", file=sys.stderr)
        if now - self._spoke >= _PROGRESS:
            self._spoke = now
            points = sum(other.history.points - other.before.points for other in campaign.entrants)
            print(f"{(now - started) / 60:.0f} min: {points:,} points", file=sys.stderr)

    def conclude(self, summary: Summary) -> None:
        """After Ctrl-C the exit status cannot raise the alarm, so the news stays new."""
        if self.file:
            print(summary.markdown(), file=self.file, flush=True)
        if not self.interrupted:
            summary.mark_as_told()
