"""Every false claim of the corpus and of hard.claim on ten seeds, with 5 s on one core.

python benchmarks/corpus.py [SEEDS]
"""

import sys
from pathlib import Path
from statistics import median

from mutants import timed
from mutation import corpus

from chungcheck.budget import Budget
from chungcheck.language.reader import read_file

SECONDS = 5


def main(seeds):
    groups = {"corpus": corpus("false"), "hard.claim": read_file(Path(__file__).with_name("hard.claim"))}
    for name, claims in groups.items():
        found = []
        for claim in claims:
            times = [timed(claim, Budget(SECONDS, seed=seed)) for seed in range(seeds)]
            found += (times := [seconds for seconds in times if seconds and seconds <= SECONDS])
            print(
                f"{claim.id:20}{len(times):3} of {seeds}, slowest {max(times, default=0):.3f} s", flush=True
            )
        print(
            f"{name}: {len(found)} of {seeds * len(claims)}, median {median(found):.3f} s, slowest {max(found):.2f} s"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
