"""Time and memory from K = 1e5 to 1e6, and the share of a search that goes to false suspects.

python benchmarks/growth.py
"""

import time
import tracemalloc
from fractions import Fraction

from interfaces import KINDS
from mutation import parents

import chungcheck
from chungcheck.budget import Budget
from chungcheck.certify import certify
from chungcheck.domain.plan import plan_of
from chungcheck.screen.screen import Screen
from chungcheck.screen.vector import LANES
from chungcheck.search.band import TABLE_LENGTH
from chungcheck.search.examiner import Examiner
from chungcheck.search.search import Search
from chungcheck.search.suspects import Suspects

POINTS = {"recursion": {("c", None): 2, ("γ", None): 3}, "nested sum": {("p", None): Fraction(1, 2)}}


def seconds(task):
    started = time.process_time()
    task()
    return time.process_time() - started


def costs(kind, horizon):
    """Seconds to screen a block, and seconds and megabytes to certify a point."""
    claim = chungcheck.parse(f"claim one\ninteger K >= 1\n{KINDS[kind].format(c=1)}")
    screen, point = Screen(plan_of(claim)), {**POINTS[kind], ("K", None): horizon}
    inputs = screen.blank(LANES, TABLE_LENGTH, shortest=horizon, longest=horizon, limit=2 * horizon, spread=1)
    times = (
        min(seconds(lambda: screen(inputs, 2**40)) for _ in range(3)),
        seconds(lambda: certify(claim, point)),
    )
    tracemalloc.start()
    assert certify(claim, point).status == "holds"
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return *times, peak


class Timed(Suspects):
    """On a true claim every suspect is a false one."""

    on_suspects = 0.0

    def broken(self, band, batch):
        started = time.process_time()
        find = super().broken(band, batch)
        self.on_suspects += time.process_time() - started
        return find


def main():
    for kind in POINTS:
        pairs = zip(
            ("screen, s", "certifier, s", "certifier, MB"),
            costs(kind, 10**5),
            costs(kind, 10**6),
            strict=True,
        )
        print(*(f"{kind:12}{name:15}{a:8.3f}{b:9.3f}{b / a:6.1f}x" for name, a, b in pairs), sep="\n")
    spent = {}
    for claim in parents("all"):
        search = Search(Examiner(plan_of(claim)), Budget(1), time.perf_counter())
        search.suspects = Timed(search.examiner, search.rng)
        finds = []
        total = seconds(lambda search=search, finds=finds: finds.append(search.run()))
        assert finds == [None], f"{claim.id} was refuted"
        spent[claim.id] = search.suspects.on_suspects, total
    suspects, total = map(sum, zip(*spent.values(), strict=True))
    over = [f"{id} ({a / b:.0%})" for id, (a, b) in spent.items() if a / b > 0.1]
    print(
        f"False suspects took {suspects / total:.1%} of the time on {len(spent)} true claims. Above 10%: {over}"
    )


if __name__ == "__main__":
    main()
