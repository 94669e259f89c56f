"""Look for crashes, hangs, overruns, wrong verdicts and simple misses, on random input. Needs a system that can fork.

    python benchmarks/fuzz.py [KIND ...] [--minutes M] [--seed N] [--out DIR]

Case N of a kind is always the same text. Each fault's input is written to DIR, and any fault gives exit status 1.
"""

import argparse
import faulthandler
import json
import multiprocessing
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from itertools import count, cycle
from pathlib import Path
from random import Random
from unittest.mock import patch

import fuzz_oracle
from fuzz_claims import damaged, generated
from fuzz_commands import through_commands
from fuzz_edits import edited

from chungcheck import check, evaluate, parse, refute
from chungcheck.certify import Status, certify
from chungcheck.confirm import Confirmer
from chungcheck.language import limits
from chungcheck.language.errors import ClaimError
from chungcheck.language.printing import Printer
from chungcheck.language.reader import read
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.run import Missing
from chungcheck.prove.strategy import investigate
from chungcheck.report.terminal import describe
from chungcheck.search.suspects import Suspects

CLAIMS = ["claim", "law", "induction", "optimizer", "edit"]
KINDS = ["reader", *CLAIMS, "commands"]
SEARCH_SECONDS, PROOF_SECONDS = 0.1, 0.4
# In CPU time, so that a busy machine raises no alarm. Certifying and shrinking have budgets of their own.
READING_SECONDS, OVERRUN_SECONDS, CERTIFYING_SECONDS, HANG_SECONDS = 2, 1, 4, 6
STEP_SECONDS = 60e-6  # the manual allows a minute for a counterexample of a million steps
MEGABYTES = 500
GUESSES, THOROUGH_POINTS = 40, 20_000
CERTIFYING = [
    (Suspects, "_examined"),
    (Confirmer, "tightness"),
    (refute, "find_admitted"),
    (refute, "_refuted"),
]
SIMPLE = [1, 1, 2, 0, 3, -1, "1/2", "1/2", "-1/2"]


class Fault(Exception):
    pass


def watch(seconds):
    """The process ends unless it is done, or asks again, within so much CPU time."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def read_only(text, folder):
    try:
        claims = read(text, "fuzzed.claim", folder)
    except ClaimError as error:
        str(error)
        claims = []
    if time.process_time() > READING_SECONDS:
        raise Fault("slow reading")
    for claim in claims[:3]:
        if read(Printer(claim).text())[0].shows != claim.shows:
            raise Fault("the printed claim reads differently")
    return "read" if claims else "refused"


@contextmanager
def timing_certificates():
    """Gives a list that gains the time of each suspect, and of all that follows the search."""
    times = []

    def timed(function):
        def wrapper(*args):
            before = time.process_time()
            answer = function(*args)
            times.append(time.process_time() - before)
            return answer

        return wrapper

    with ExitStack() as stack:
        for owner, name in CERTIFYING:
            stack.enter_context(patch.object(owner, name, timed(getattr(owner, name))))
        yield times


def whole_path(text, folder):
    try:
        claim = parse(text)
        with timing_certificates() as certifying:
            result = check(claim, seconds=SEARCH_SECONDS)
    except ClaimError:
        return "refused"
    describe(result)
    json.dumps(result.to_json(), allow_nan=False)
    spent = time.process_time()
    watch(10 * HANG_SECONDS)  # the second evaluator is slow, and is not on trial
    opinion = second_opinion(result) if result.simplest else ""
    watch(HANG_SECONDS)
    if not claim.sampled and claim.shows and "\nproblem " not in text:
        opinion += proof(result)
        if not (result.simplest or claim.search or "proved" in opinion):
            check_thoroughness(claim)
    if spent - sum(certifying) > SEARCH_SECONDS + OVERRUN_SECONDS:
        raise Fault(f"the search overran, {result.verdict}")
    steps = result.simplest.outcome.point.get((result.horizon, None), 0) if result.simplest else 0
    if sum(certifying) > CERTIFYING_SECONDS + STEP_SECONDS * steps:
        raise Fault(f"slow certifying, {result.verdict}")
    slow = spent > SEARCH_SECONDS + OVERRUN_SECONDS
    return f"{result.verdict}{opinion}" + ", over a second late with certifying" * slow


def other_commands(text, folder):
    watch(20 * HANG_SECONDS)  # `sharpen` and `report` search many times
    try:
        return through_commands(parse(text), SEARCH_SECONDS)
    except ClaimError:
        return "refused"


def second_opinion(result):
    text = Printer(result.claim).text()
    # Written out, a large `run` is past the limits on what may be typed.
    claim = parse(text) if len(text) < limits.STATEMENT_CHARACTERS else result.claim
    if evaluate(claim, result.counterexample).status is not Status.VIOLATED:
        raise Fault("the counterexample does not replay")
    try:
        for found in filter(None, (result.simplest, result.worst)):
            if reason := fuzz_oracle.objection(result.claim, found.outcome.point):
                raise Fault(f"WRONGLY REFUTED: {reason}")
    except fuzz_oracle.Unsure:
        return ", too close or too long to recheck"
    return ", rechecked"


def simple_points(claim):
    """The certifier's outcomes at a few points that a person might try."""
    random = Random(0)
    for _ in range(GUESSES):
        point = {}
        while len(point) < 12:
            try:
                yield certify(claim, point, Meter(1000))
                break
            except Missing as missing:
                name, index = missing.args[0]
                point[name, index] = Fraction(
                    random.choice(SIMPLE[: 6 if claim.unknowns[name].integer else None])
                )


def check_thoroughness(claim):
    """With a budget in points, so that a busy machine raises no alarm."""
    watch(10 * HANG_SECONDS)  # such a budget promises no time
    found = [outcome for outcome in simple_points(claim) if outcome.admitted]
    if found and (verdict := check(claim, points=THOROUGH_POINTS).verdict) != "refuted":
        if any(outcome.status is Status.VIOLATED for outcome in found):
            raise Fault(f"missed a simple counterexample, {verdict}")
        if verdict == "vacuous":
            raise Fault("missed a simple admitted point")


def proof(result):
    """The prover gets every claim, and above all the false ones."""
    undefined = result.obstacle and result.obstacle.status is Status.UNDEFINED
    if result.verdict == "vacuous":
        return ", contradictory" * investigate(result.claim, PROOF_SECONDS, admitted=False).contradictory
    if result.simplest and investigate(result.claim, PROOF_SECONDS / 4, admitted=False).contradictory:
        raise Fault("WRONGLY CONTRADICTORY")
    proved = bool(investigate(result.claim, PROOF_SECONDS).argument)
    if proved and (result.simplest or undefined):
        raise Fault("WRONGLY PROVED")
    return ", proved" * proved


def in_child(task, text, folder, pipe, log):
    faulthandler.enable(log)
    faulthandler.register(signal.SIGPROF, log, chain=True)
    watch(HANG_SECONDS)
    try:
        with limits.headroom():
            answer = task(text, folder)
        if resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > MEGABYTES * 1024:
            raise Fault("memory")
    except Fault as fault:
        answer = f"FAULT {fault}"
    except Exception as error:
        traceback.print_exc(limit=-12, file=log)
        frame = traceback.extract_tb(error.__traceback__)[-1]
        answer = f"FAULT {type(error).__name__} in {Path(frame.filename).name}, {frame.name}"
    log.flush()
    pipe.send(answer)


def outcome(kind, seed, out):
    random, context = Random(f"{kind} {seed}"), multiprocessing.get_context("fork")
    if kind == "reader":
        text, folder = damaged(random)
    else:
        source = random.choice(CLAIMS) if kind == "commands" else kind
        text, folder = edited(random) if source == "edit" else generated(random, source), Path()
    ours, theirs = context.Pipe()
    log_path = out / f"{kind}-{seed}.log"
    with log_path.open("w") as log:
        task = {"reader": read_only, "commands": other_commands}.get(kind, whole_path)
        child = context.Process(target=in_child, args=(task, text, folder, theirs, log))
        child.start()
        child.join()
    ended = "hang" if child.exitcode == -signal.SIGPROF else f"the process died with {child.exitcode}"
    answer = ours.recv() if ours.poll() else f"FAULT {ended}"
    if answer.startswith("FAULT"):
        log_path.with_suffix(".claim").write_text(text, encoding="utf-8")
        print(f"{kind}-{seed}: {answer}", flush=True)
    else:
        log_path.unlink()
    return answer


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kinds", nargs="*", metavar="KIND", default=KINDS, help=", ".join(KINDS))
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0, help="the number of the first case")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    # Lazy imports happen here, once, and are not charged to a case.
    check(parse("claim warm\nreal x > 0\nshow exp(x) >= x"), seconds=1)
    tally, deadline = Counter(), time.monotonic() + 60 * options.minutes
    for seed, kind in zip(count(options.seed), cycle(options.kinds)):
        tally[kind, outcome(kind, seed, options.out)] += 1
        if time.monotonic() > deadline:
            break
    for (kind, answer), cases in sorted(tally.items()):
        print(f"{cases:7,}  {kind}: {answer}")
    return any(answer.startswith("FAULT") for _, answer in tally)


if __name__ == "__main__":
    sys.exit(main())
