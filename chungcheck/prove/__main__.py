"""The other end of `attempt`."""

import pickle
import signal
import sys

from chungcheck.language.limits import headroom
lazy from chungcheck.prove.strategy import investigate

_STARTING = 1.0  # seconds to import, and to answer


@headroom()
def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # before the slow import, so that Ctrl-C prints no traceback

    claim, seconds, admitted = pickle.load(sys.stdin.buffer)
    pickle.dump(investigate(claim, max(seconds - _STARTING, seconds / 2), admitted), sys.stdout.buffer)


main()
