"""Points a second on the example claim at K = 1,000, on one core: chungcheck and its two peers.

python benchmarks/throughput.py
"""

import time

from lemmas import CASES
from peers import with_hypothesis, with_numba

import chungcheck
from chungcheck.screen.vector import LANES

SECONDS = 5


def main():
    case = CASES["chung/true"]
    claim = chungcheck.parse(case.text)
    started = time.process_time()
    result = chungcheck.check(claim, seconds=SECONDS, pin={"K": 1000})
    rates = {f"chungcheck, {LANES} lanes": result.points / (time.process_time() - started)}
    assert result.verdict == "survived"
    for name, peer in [
        ("numba + differential evolution", with_numba),
        ("Hypothesis + mpmath", with_hypothesis),
    ]:
        run = peer(case, seed=0, cap=SECONDS, horizon=1000)
        assert not run.found
        rates[name] = run.points / run.seconds
    ours = next(iter(rates.values()))
    for name, rate in rates.items():
        print(f"{name:32} {rate:10,.0f} points/s   chungcheck is {ours / rate:8,.1f}x")


if __name__ == "__main__":
    main()
