"""One run of a campaign: which claim gets the next slice, and for how long."""

import secrets
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import dataclass

from chungcheck.budget import Budget
from chungcheck.campaign.slices import Harvest, Slice
from chungcheck.campaign.store import History, Store
from chungcheck.campaign.workers import Job, Workers
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError
from chungcheck.meaning import meaning
from chungcheck.result import Verdict

ERROR_LEVEL = 1e-6  # for all the statistical tests of one store together
_SHORTEST, _LONGEST, _TOKEN = 0.3, 5.0, 0.05  # seconds of a slice; a token one is past the deadline
_DEEP = 4  # every fourth slice of a claim is four times as long, which reaches longer horizons
_MOST_IDLE = 7  # a claim that stands still gets an eighth of the time of one that moves
_OVERDUE = 300  # seconds beyond its budget, after which a slice is taken to hang
_WIDE_RATE = 3.0  # seconds; the longest runs of a rate take about this, whatever their budget
_TRIES = 2


def error_level(number: int) -> float:
    """The share of the slice with this number. The sum over 1, 2, 3, ... is ERROR_LEVEL."""
    return ERROR_LEVEL / (number * (number + 1))


@dataclass
class Entrant:
    claim: Claim
    key: int
    before: History  # as this run found it
    history: History
    seconds: float = 0  # given to it in this run
    slices: int = 0
    running: int = 0
    certified: bool = False  # a counterexample was, in this run
    failures: int = 0

    @property
    def owed(self) -> bool:
        """It cannot be in a summary yet: it has no verdict, or a counterexample that this run has not certified."""
        return not self.history.standing or (self.history.standing == "refuted" and not self.certified)

    @property
    def as_expected(self) -> bool:
        return Verdict(str(self.history.verdict)).passes(self.claim)

    @property
    def open(self) -> bool:
        standing = self.history.standing
        settled = standing in ("refuted", "proved") or standing == self.claim.expect == "doubted"
        return self.failures < _TRIES and (self.owed or not settled)

    @property
    def urgency(self) -> tuple[object, ...]:
        """Lowest first. Of the claims that this run has not seen, the one that has waited longest."""
        weight = 1 + min(self.history.idle, _MOST_IDLE)
        return not self.owed, self.seconds * weight, self.history.last_slice


class Campaign:
    def __init__(self, claims: list[Claim], store: Store) -> None:
        self.store = store
        ids = Counter(id for id, _ in {(claim.id, meaning(claim)) for claim in claims})
        if twice := next((claim for claim in reversed(claims) if ids[claim.id] > 1), None):
            hint = "a store knows a claim by its id, so rename one"
            raise ClaimError(f"two different claims are called {twice.id}", twice.place, hint)
        keyed = dict(zip(store.enrol(claims), claims, strict=True))
        histories = {key: store.history(key) for key in keyed}
        self.entrants = [Entrant(keyed[key], key, history, history) for key, history in histories.items()]
        self._running: dict[Job, tuple[Entrant, int, float, float]] = {}

    def run(self, workers: Workers, seconds: float) -> Iterator[Entrant | ClaimError]:
        """Yields a claim each time that a slice of it is safely in the store."""
        width, deadline = workers.width(), time.monotonic() + seconds
        each = min(max(seconds * width / (6 * len(self.entrants) or 1), _SHORTEST), _LONGEST)
        while True:
            width = workers.width()
            while len(self._running) < width and self._start(workers, each, deadline - time.monotonic()):
                pass
            if not self._running:
                return
            done = wait(self._running, 1, FIRST_COMPLETED).done
            for job, (entrant, number, given, due) in list(self._running.items()):
                if job in done or job.cancelled() or time.monotonic() > due:
                    del self._running[job]
                    entrant.running -= 1
                    yield from self._finish(entrant, number, given, _answer(job, workers))

    def _start(self, workers: Workers, each: float, left: float) -> bool:
        able = [
            entrant
            for entrant in self.entrants
            if entrant.open and (not entrant.running if entrant.owed else left > _TOKEN)
        ]
        # A claim's first slice may refute it at once, but an idle core is worse than a wasted slice.
        able = able or [e for e in self.entrants if e.open and not e.history.standing and left > _TOKEN]
        if not able:
            return False
        entrant, number = min(able, key=lambda entrant: entrant.urgency), self.store.next_slice()
        entrant.slices += 1
        seconds = max(min(each * (1 if entrant.slices % _DEEP else _DEEP), left), _TOKEN)
        entrant.seconds += seconds
        entrant.running += 1
        seed = secrets.randbits(63)
        wide = seconds >= _WIDE_RATE or not entrant.claim.rates
        budget = Budget(seconds=seconds, seed=seed, wide=wide, error_level=error_level(number))
        job = workers.submit(Slice(entrant.claim, budget, entrant.history.record.get("counterexample")))
        self._running[job] = entrant, number, seconds, time.monotonic() + seconds + _OVERDUE
        return True

    def _finish(
        self, entrant: Entrant, number: int, seconds: float, answer: Harvest | ClaimError | str
    ) -> Iterator[Entrant | ClaimError]:
        if isinstance(answer, Harvest):
            entrant.seconds += answer.record["seconds"] - seconds  # what it took, and not what it was given
            entrant.history = self.store.add(entrant.key, number, answer)
            entrant.certified |= answer.standing == "refuted"
            entrant.failures = 0
            yield entrant
            return
        entrant.failures += 1
        if entrant.failures == _TRIES:
            claim = entrant.claim
            lost = ClaimError(f"{claim.id} could not be checked: {answer}", claim.place)
            yield answer if isinstance(answer, ClaimError) else lost


def _answer(job: Job, workers: Workers) -> Harvest | ClaimError | str:
    if not job.done():
        workers.abandon(job)
        return f"a slice ran {_OVERDUE} s over its time"
    try:
        return job.result()
    except Exception as error:  # its process died, or the cluster gave up on it
        return f"{type(error).__name__}: {error}"
