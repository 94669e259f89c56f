"""Checking many claims, on all cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager

from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError
from chungcheck.language.limits import headroom


def cores() -> int:
    return os.process_cpu_count() or 1


def pool(jobs: int) -> ProcessPoolExecutor:
    """Its workers end at once, and quietly, on Ctrl-C or when this process is killed."""
    return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), initializer=_start_worker)


def _hold_interrupts(hold: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, {signal.SIGINT})


@contextmanager
def starting_quietly() -> Iterator[None]:
    """A worker that starts in here holds a Ctrl-C back until it can end without a traceback."""
    _hold_interrupts(True)
    try:
        yield
    finally:
        _hold_interrupts(False)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _hold_interrupts(False)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@headroom()
def guarded[Answer](task: Callable[[Claim], Answer], claim: Claim) -> Answer | ClaimError:
    try:
        return task(claim)
    except ClaimError as error:
        return error
    except Exception as error:
        hint = "this is a fault in chungcheck: please report it with the claim"
        return ClaimError(
            f"{claim.id} could not be checked: {type(error).__name__}: {error}", claim.place, hint
        )


def each[Answer](
    task: Callable[[Claim], Answer], claims: Sequence[Claim], jobs: int
) -> Iterator[tuple[int, Answer | ClaimError]]:
    """Each claim's position and answer, as they finish. One claim's failure leaves the others' answers."""
    if min(jobs, len(claims)) <= 1:
        yield from ((number, guarded(task, claim)) for number, claim in enumerate(claims))
        return
    lost = []
    workers = pool(min(jobs, len(claims)))
    try:
        with starting_quietly():
            futures = {workers.submit(guarded, task, claim): number for number, claim in enumerate(claims)}
        for future in as_completed(futures):
            try:
                yield futures[future], future.result()
            except BrokenProcessPool:
                lost.append(futures[future])
    finally:  # `with` would go on through all the claims after an interruption
        workers.shutdown(cancel_futures=True)
    for number in lost:  # alone this time, to tell which one ends its process
        with pool(1) as worker:
            try:
                yield number, worker.submit(guarded, task, claims[number]).result()
            except BrokenProcessPool:
                yield (
                    number,
                    ClaimError(f"the process that checked {claims[number].id} died", claims[number].place),
                )
