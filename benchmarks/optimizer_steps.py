"""Optimizer steps a second on one core, during search and in a plain mpmath loop; and one long certificate.

python benchmarks/optimizer_steps.py
"""

import time

from mpmath import mp, mpf

import chungcheck
from chungcheck.certify import certify
from chungcheck.language.points import read_point

K = 1000
SECONDS = 3


def plain_table_method(curvatures, shifts, weight):
    """As a researcher would write it: no vectors, no classes, and a running mean of the table."""
    count, x = len(curvatures), mpf(1)
    h, v = list(map(mpf, curvatures)), list(map(mpf, shifts))
    table = [h[i] * x + v[i] for i in range(count)]
    average, step = sum(table) / count, 1 / (16 * max(h) * count)
    for k in range(K):
        i = k % count
        fresh = h[i] * x + v[i]
        change = fresh - table[i]
        x -= step * (average + change * weight)
        average, table[i] = average + change / count, fresh
    return sum(h) / count * x * x / 2


def plain_descent():
    x, b, step = mpf(1), mpf(3), mpf(1) / 8000
    for _ in range(K):
        x -= step * (2 * x + b * mp.sin(2 * x))
    return x * x + b * mp.sin(x) ** 2


CASES = {
    "iag-theorem-1": lambda: plain_table_method([1, 3], [1, -1], mpf(1) / 2),
    "saga-theorem-1": lambda: plain_table_method([1, 2, 3], [1, -2, 1], mpf(1)),
    "gd-any-steps": plain_descent,
}


def plain_rate(run):
    started, runs = time.process_time(), 0
    while time.process_time() - started < 1:
        run()
        runs += 1
    return runs * K / (time.process_time() - started)


def search_rate(id):
    """All of the check is charged: planning, compiling, certifying and confirming."""
    claim, started = chungcheck.load(id), time.process_time()
    result = chungcheck.check(claim, seconds=SECONDS, pin={"K": K})
    assert result.verdict == "survived"
    return result.points * K / (time.process_time() - started)


def main():
    mp.dps = 50
    assert mp.nstr(CASES["iag-theorem-1"](), 15) == "3.27558534537115e-19"
    for id, run in CASES.items():
        plain, ours = plain_rate(run), search_rate(id)
        print(f"{id:16} search {ours:13,.0f} steps/s   mpmath {plain:9,.0f} steps/s   {ours / plain:7,.0f}x")
    claim = chungcheck.load("iag-theorem-1")
    for steps in (10**6, 10**7):
        point = read_point(claim, {"h1": 1000, "h2": -998, "v1": 1, "x0": 1, "τ": 2, "K": steps})
        started = time.process_time()
        status = certify(claim, point).status
        print(f"IAG at K = {steps:,}: {status}, certified in {time.process_time() - started:.3f} s")


if __name__ == "__main__":
    main()
