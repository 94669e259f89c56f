"""The other end of `attempt`."""

import pickle
import sys

from chungcheck.prove.strategy import investigate

_STARTING = 1.0  # seconds to import, and to answer

sys.set_int_max_str_digits(0)  # numbers reach z3 as text
claim, seconds, admitted = pickle.load(sys.stdin.buffer)
pickle.dump(investigate(claim, max(seconds - _STARTING, seconds / 2), admitted), sys.stdout.buffer)
