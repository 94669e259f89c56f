"""How the points of a campaign grow with its processes. Run it on an otherwise idle machine.

python benchmarks/scaling.py [PATH or ID ...] [--minutes M] [--jobs N] [--rounds R]
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile

TARGET = 0.9  # of the ideal: 1.8 times with two processes


def points_a_second(sources, minutes, jobs):
    with tempfile.TemporaryDirectory() as store:
        options = ["--store", store, "--minutes", str(minutes), "--jobs", str(jobs), "--json"]
        command = [sys.executable, "-m", "chungcheck", "fuzz", *sources, *options]
        totals = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["campaign"]
    return totals["new_points"] / (60 * totals["minutes"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    # One claim, since claims differ a hundredfold in the cost of a point, and the mix would blur the ratio.
    parser.add_argument("sources", nargs="*", default=["lemma-2.4b"])
    parser.add_argument("--minutes", type=float, default=0.5)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    ratios = []
    for _ in range(options.rounds):
        one, many = (points_a_second(options.sources, options.minutes, jobs) for jobs in (1, options.jobs))
        ratios.append(many / one)
        print(f"1 process: {one:,.0f} points/s   {options.jobs} processes: {many:,.0f}   {ratios[-1]:.2f}x")
    median = statistics.median(ratios)
    print(f"median {median:.2f}x; the target is {TARGET * options.jobs:.1f}x")
    return int(median < TARGET * options.jobs)


if __name__ == "__main__":
    sys.exit(main())
