"""The other end of `attempt`."""

import pickle
import sys

from chungcheck.language.limits import headroom
from chungcheck.prove.strategy import investigate

_STARTING = 1.0  # seconds to import, and to answer

claim, seconds, admitted = pickle.load(sys.stdin.buffer)
with headroom():
    pickle.dump(investigate(claim, max(seconds - _STARTING, seconds / 2), admitted), sys.stdout.buffer)
