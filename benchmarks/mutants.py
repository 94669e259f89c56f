"""How many false mutants the search refutes in 2 s on one core, with no `search` lines and no stored points.

    python benchmarks/mutants.py {tune,report,unseen} FILE [DRAW]

A mutant counts as false once it is certified so: at the point that it was built from, or by any search,
including a longer and wider one with another seed. FILE keeps the mutants and which of them are false, so a
second run repeats only the timed searches. Times are CPU times. Once the misses of a draw have been read, it is
no longer untuned: take the next.
"""

import pickle
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from mutation import mutants, parents

from chungcheck.budget import Budget
from chungcheck.certify import Status, certify
from chungcheck.domain.plan import plan_of
from chungcheck.language.errors import ClaimError
from chungcheck.search.examiner import Examiner
from chungcheck.search.search import Search

SECONDS, LONG_SECONDS, LONG_RUN = 2, 6, 10**5


def timed(claim, budget):
    """Seconds to a certified counterexample, or None. Past LONG_RUN steps, the last certifying pass is free."""
    started = time.perf_counter()
    try:
        plan = plan_of(claim)
    except ClaimError:
        return None
    find = Search(Examiner(plan), budget, started).run()
    seconds = time.perf_counter() - started
    long = find and any(find.outcome.point.get((name, None), 0) > LONG_RUN for name in plan.horizons)
    return find and (min(seconds, budget.seconds) if long else seconds)


def false_ones(file):
    """Each false mutant of a finished run, with how that is known."""
    return [
        entry for entries in pickle.loads(Path(file).read_bytes()).values() for entry in entries if entry[1]
    ]


def main(half, file, draw):
    time.perf_counter = (
        time.process_time
    )  # the search's clock too, so that a busy machine gives the same counts
    kept = pickle.loads(file.read_bytes()) if file.exists() else {}
    times, counts, misses = [], Counter(), []
    for parent in parents(half):
        entries = []
        for mutant, group in kept.get(parent.id) or [(mutant, None) for mutant in mutants(parent, draw)]:
            seconds = None if group == "" else timed(mutant.claim, Budget(SECONDS))
            if group is None:
                built = mutant.witness and certify(mutant.claim, mutant.witness).status is Status.VIOLATED
                searched = built or seconds or timed(mutant.claim, Budget(LONG_SECONDS, seed=1, wide=True))
                group = "by construction" if built else "by a search" if searched else ""
            entries.append((mutant, group))
            if group:
                found = bool(seconds) and seconds <= SECONDS
                counts.update((key, found) for key in (mutant.kind, group, "all"))
                times += [seconds] * found
                misses += [] if found else [f"{parent.id} ({mutant.kind})"]
                print(
                    f"{parent.id:36}{mutant.kind:10}{group:17}{seconds or 0:7.3f}{'' if found else ' MISS'}",
                    flush=True,
                )
        kept[parent.id] = entries
        file.write_bytes(pickle.dumps(kept))
    for key in sorted({key for key, _ in counts}):
        print(f"{key:16}{counts[key, True]:4} of {counts[key, True] + counts[key, False]}")
    print(
        f"Median {median(times):.3f} s. Not shown to be false: {sum(map(len, kept.values())) - len(false_ones(file))}"
    )
    print("Misses:", ", ".join(misses) or "none")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0)
