"""Five kinds of claim at three horizons, through each front door, from start to exit.

    python benchmarks/interfaces.py [KIND ...]

Each kind has a true form, searched for 1 s, and a false one, which is certified and shrunk as well. The table
gives CPU seconds, and the peak memory of the command line.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tabulate import tabulate

# {c} is 1 in the true form, and 0.9 in the false one.
KINDS = {
    "scalar": "real x in (0, 1)\nshow (1 - x/K)^K <= {c}*exp(-x)",
    "recursion": """real c, γ > 1
assume γ >= c
sequence a >= 0
assume a[0] <= 1/((c - 1)*γ)
assume a[k+1] <= (1 - c/(k + γ))*a[k] + 1/(k + γ)^2 for k in 0..K-1
show a[K] <= {c}/((c - 1)*(K + γ))""",
    "nested sum": """real p in [0, 2]
let S[t] = sum(s^p for s in 1..t)
show sum(t^p/sqrt(S[t]) for t in 1..K) <= {c}*{c}*2*sqrt(S[K])""",
    "free sequence": "sequence g in [0, 1]\nshow sum(g[k] for k in 1..K)^2 <= {c}*K*sum(g[k]^2 for k in 1..K)",
    "optimizer": """problem quadratic_sum(components = 2)
run iag(step = 1/(32*L), steps = K)
show r[K] <= {c}*{c}*r0""",
}
HORIZONS = (10, 1000, 10**6)


def cost(*arguments, folder):
    """CPU seconds, megabytes and exit status."""
    child = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return usage.ru_utime + usage.ru_stime, megabytes, os.waitstatus_to_exitcode(status)


def doors(text, folder):
    Path(folder, "one.claim").write_text(text, encoding="utf-8")
    search = ("one.claim", "--seconds", "1")
    seconds, megabytes, status = cost("-m", "chungcheck", "check", *search, folder=folder)
    others = [
        ("-c", "import chungcheck; chungcheck.check('one.claim', seconds=1)"),
        ("-m", "pytest", "-q", "--claim-seconds", "1", "one.claim"),
        ("-m", "chungcheck", "report", *search, "--out", tempfile.mkdtemp(dir=folder)),
    ]
    return [
        ("passed", "failed", "refused")[status],
        seconds,
        *(cost(*a, folder=folder)[0] for a in others),
        megabytes,
    ]


def main(kinds):
    rows = []
    for kind in kinds:
        for horizon in HORIZONS:
            for form, c in (("true", 1), ("false", 0.9)):
                text = f"claim one\ninteger K in [{horizon}, {horizon}]\n{KINDS[kind].format(c=c)}\n"
                with tempfile.TemporaryDirectory() as folder:
                    rows.append([kind, horizon, form, *doors(text, folder)])
                print(*rows[-1], file=sys.stderr)
    print(
        tabulate(
            rows,
            ["kind", "K", "form", "check", "command", "Python", "pytest", "report", "MB"],
            floatfmt=".1f",
        )
    )


if __name__ == "__main__":
    main(sys.argv[1:] or KINDS)
