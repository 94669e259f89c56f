"""The time to a confirmed counterexample on planted faults, on one core: chungcheck against its two peers.

python benchmarks/race.py [SEEDS]

A miss counts as the cap. Imports, shrinking and numba's compilation are left out. So is the machine code that
all claims share, which a process compiles once; each claim's own compilation counts.
"""

import sys
from statistics import geometric_mean

from lemmas import CASES
from peers import with_hypothesis, with_numba

import chungcheck

CAP = 8


def main(seeds):
    chungcheck.check(chungcheck.parse(CASES["chung/true"].text), seconds=0.5)
    rows, missed = [], []
    print(f"{'':22}{'chungcheck':>12}{'Hypothesis':>12}{'numba + DE':>12}")
    for name, case in list(CASES.items())[1:]:
        for seed in range(seeds):
            ours = chungcheck.check(chungcheck.parse(case.text), seconds=CAP, seed=seed).found_after
            runs = [peer(case, seed, CAP) for peer in (with_hypothesis, with_numba)]
            times = [ours, *(run.seconds if run.found else None for run in runs)]
            print(f"{name:22}" + "".join(f"{f'{t:.3f}' if t else '-':>12}" for t in times), flush=True)
            if any(times):  # otherwise nothing shows that the claim is false
                rows.append([min(t or CAP, CAP) for t in times])
                missed += [name] * (ours is None)
    ours, hypothesis, numba = map(geometric_mean, zip(*rows, strict=True))
    print(f"Geometric means over {len(rows)} runs: {ours:.3f} s, {hypothesis:.3f} s, {numba:.3f} s.")
    print(
        f"{hypothesis / ours:.0f}x sooner than Hypothesis + mpmath, {numba / ours:.1f}x sooner than numba + DE."
    )
    print(f"Found by a peer but not by chungcheck: {missed or 'none'}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
