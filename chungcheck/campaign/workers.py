"""Where slices run: in processes of this machine, or on a Dask cluster."""

import logging
import multiprocessing
import time
from concurrent.futures import Future
from typing import Protocol

from chungcheck import batch
from chungcheck.campaign.slices import Harvest, Slice, run_slice
from chungcheck.language.errors import ClaimError

Job = Future[Harvest | ClaimError]
_LIFETIME = 50  # slices; a fresh process gives back what compiled code and caches have taken
_CONNECTING, _WAITING = 10, 60  # seconds for the scheduler to answer, and for it to have a worker


class Workers(Protocol):
    def width(self) -> int:
        """How many slices can run at once, just now."""

    def submit(self, piece: Slice) -> Job: ...

    def abandon(self, job: Job) -> None: ...

    def close(self) -> None: ...


class _Lane:
    """A pool of one, so that a process that dies or hangs takes only its own slice with it."""

    def __init__(self, piece: Slice) -> None:
        others = set(multiprocessing.active_children())
        self.pool, self.count = batch.pool(1), 0
        self.submit(piece)
        self.processes = set(multiprocessing.active_children()) - others

    def submit(self, piece: Slice) -> None:
        self.count += 1
        with batch.starting_quietly():
            self.job: Job = self.pool.submit(run_slice, piece)

    @property
    def worn(self) -> bool:
        return (
            self.count >= _LIFETIME
            or bool(self.job.exception())
            or not all(p.is_alive() for p in self.processes)
        )

    def close(self) -> None:
        for process in self.processes:
            process.kill()
        self.pool.shutdown(cancel_futures=True)


class Local:
    def __init__(self, jobs: int) -> None:
        self.jobs, self.lanes = jobs, list[_Lane]()

    def width(self) -> int:
        return self.jobs

    def submit(self, piece: Slice) -> Job:
        lane = next((lane for lane in self.lanes if lane.job.done()), None)
        if lane and not lane.worn:
            lane.submit(piece)
            return lane.job
        if lane:
            self.abandon(lane.job)
        self.lanes.append(_Lane(piece))
        return self.lanes[-1].job

    def abandon(self, job: Job) -> None:
        for lane in [lane for lane in self.lanes if lane.job is job]:
            self.lanes.remove(lane)
            lane.close()

    def close(self) -> None:
        for lane in list(self.lanes):
            self.abandon(lane.job)


class Cluster:
    """A client only: it starts no scheduler and listens on no port. Dask reruns the slice of a lost worker."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            hint = 'run `pip install ".[cluster]"` in a clone of chungcheck'
            raise ClaimError("--cluster needs Dask", hint=hint) from None
        if not address.strip():
            raise ClaimError("--cluster needs the scheduler's address", hint="write tcp://HOST:8786")
        self.address = address
        # It logs tracebacks of what we report.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self.client = Client(address, timeout=_CONNECTING, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            hint = "start one with `dask scheduler`, and give the address that it prints"
            raise ClaimError(f"no Dask scheduler at {address}: {error}", hint=hint) from None
        self.executor = self.client.get_executor(pure=False)

    def width(self) -> int:
        hint = "the store has every slice that finished"
        deadline = time.monotonic() + _WAITING
        while time.monotonic() < deadline:
            try:
                if count := len(self.client.nthreads()):
                    return count
            except Exception as error:  # Dask raises many kinds while it loses a connection
                raise ClaimError(f"lost the scheduler at {self.address}: {error}", hint=hint) from None
            time.sleep(0.2)
        raise ClaimError(f"the scheduler at {self.address} has had no worker for {_WAITING} s", hint=hint)

    def submit(self, piece: Slice) -> Job:
        job: Job = self.executor.submit(run_slice, piece)
        return job

    def abandon(self, job: Job) -> None:
        job.cancel()

    def close(self) -> None:
        self.client.close()
