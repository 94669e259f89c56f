import time
from types import SimpleNamespace

import pytest
from hypothesis import settings

settings.register_profile("tests", derandomize=True, deadline=None, database=None)
settings.register_profile("nightly", derandomize=False, deadline=None, database=None, print_blob=True)
settings.load_profile("tests")


@pytest.fixture
def clock(monkeypatch):
    """Time passes only when it is read, by `clock.tick`, or when a test adds to `clock.now`."""
    clock = SimpleNamespace(now=0.0, tick=0.0)

    def read():
        clock.now += clock.tick
        return clock.now

    monkeypatch.setattr(time, "perf_counter", read)
    return clock
