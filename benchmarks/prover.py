"""The prover alone, with the search switched off: what it proves, and that it proves nothing false.

    python benchmarks/prover.py true              the catalogue's scalar statements and the corpus's true claims
    python benchmarks/prover.py false [FILE ...]  their false claims, and the false mutants in a FILE of mutants.py

The exit status is 1 if a false claim is proved. `--seconds` sets the time for each claim.
"""

import argparse
import sys
import time

from mutants import false_ones
from mutation import corpus

from chungcheck import catalogue
from chungcheck.prove.attempt import attempt


def proved(claim, seconds, name=""):
    started = time.perf_counter()
    found = bool(attempt(claim, seconds, admitted=True).argument)
    print(
        f"{claim.id:36}{name:10}{'proved' if found else '-':8}{time.perf_counter() - started:5.1f} s",
        flush=True,
    )
    return found


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("truth", choices=["true", "false"])
    parser.add_argument("files", nargs="*")
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    bounds = [claim for claim in catalogue.claims() if claim.shows and not claim.sampled]
    if options.truth == "false":
        false = [(claim, "") for claim in [*(c for c in bounds if c.expect == "refuted"), *corpus("false")]]
        false += [(mutant.claim, mutant.kind) for file in options.files for mutant, _ in false_ones(file)]
        wrong = sum(proved(claim, options.seconds, kind) for claim, kind in false)
        print(f"{wrong} of {len(false)} false claims were proved.")
        return int(wrong > 0)
    true = [claim for claim in bounds if not claim.expect and not claim.rates]
    scalar = [claim for claim in true if not any(unknown.sequence for unknown in claim.unknowns.values())]
    groups = {
        "scalar statements of the catalogue": scalar,
        "true claims of the corpus": corpus("true"),
    }
    for name, claims in groups.items():
        print(
            f"{sum(proved(claim, options.seconds) for claim in claims)} of {len(claims)} {name} were proved."
        )
    return 0


if __name__ == "__main__":
    sys.exit(main())
