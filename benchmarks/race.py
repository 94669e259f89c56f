"""The time to a confirmed counterexample, on one core: chungcheck against its two peers.

    python benchmarks/race.py {planted,drawn} [SEEDS]

A miss counts as the cap. Imports, shrinking and numba's compilation are left out, and chungcheck's compilation
counts. All three are timed in CPU seconds. No run inherits garbage, or what an earlier one worked out.
"""

import gc
import sys
import time
from statistics import geometric_mean

import drawn
import lemmas
from peers import with_hypothesis, with_numba

import chungcheck
from chungcheck.domain import linear, plan

CAP = 8
GROUPS = {"planted": dict(list(lemmas.CASES.items())[1:]), "drawn": drawn.CASES}


def with_chungcheck(case, seed):
    for cached in (plan._cached, linear._linear, linear.tidy):
        cached.cache_clear()
    claim = chungcheck.parse(case.text)
    gc.collect()
    return chungcheck.check(claim, seconds=CAP, seed=seed).found_after


def with_peer(peer, case, seed):
    gc.collect()
    run = peer(case, seed, CAP)
    return run.seconds if run.found else None


def main(group, seeds):
    time.perf_counter = time.process_time
    chungcheck.check(chungcheck.parse("claim imports\nreal x\nshow exp(x) > x"), seconds=0.5)
    rows, missed = [], []
    print(f"{'':44}{'chungcheck':>12}{'Hypothesis':>12}{'numba + DE':>12}")
    for name, case in GROUPS[group].items():
        for seed in range(seeds):
            times = [
                with_chungcheck(case, seed),
                *(with_peer(p, case, seed) for p in (with_hypothesis, with_numba)),
            ]
            print(f"{name:44}" + "".join(f"{f'{t:.4f}' if t else '-':>12}" for t in times), flush=True)
            rows.append([min(t or CAP, CAP) for t in times])
            missed += [name] * (times[0] is None and any(times))
    columns = list(zip(*rows, strict=True))
    ours, hypothesis, numba = map(geometric_mean, columns)
    print(f"Found within the cap, of {len(rows)}:", *(sum(t < CAP for t in column) for column in columns))
    print(f"Geometric means: {ours:.4f} s, {hypothesis:.3f} s, {numba:.3f} s.")
    print(
        f"{hypothesis / ours:.0f}x sooner than Hypothesis + mpmath, {numba / ours:.1f}x sooner than numba + DE."
    )
    print(f"Found by a peer but not by chungcheck: {missed or 'none'}")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 1)
