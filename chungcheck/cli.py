"""The command line's options. It imports nothing heavy, so that `--help` is instant."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
lazy from importlib.metadata import version  # slow to import

from chungcheck.options import COUNT, MINUTES, SECONDS, SEED
lazy from chungcheck import commands

_EXIT = "Exit status: 0 if every claim is as expected, 1 if one is not, 2 for bad input."
_FUZZ_EXIT = "Exit status: 1 for an unexpected verdict that no earlier run reported, 2 for bad input, else 0."
_REPLAY_EXIT = (
    "Exit status: 0 if every saved counterexample is certified, or if the claim holds at the point"
    " that you give; 1 if not; 2 for bad input."
)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *ignored: object, **also: object) -> None:
        print(f"chungcheck {version('chungcheck')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chungcheck", description="Test a convergence bound, as its paper states it.", epilog=_EXIT
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *groups: Callable[[argparse.ArgumentParser], object]) -> None:
        sub = commands.add_parser(name, help=summary, description=summary.capitalize() + ".", epilog=_EXIT)
        for group in groups:
            group(sub)

    def sources(sub: argparse.ArgumentParser) -> None:
        sub.add_argument(
            "sources", nargs="*", metavar="PATH or ID", help="by default, the built-in catalogue"
        )

    def json(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--json", action="store_true", help="print one JSON document")

    def jobs(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--jobs", type=COUNT, metavar="N", help="processes; by default, one a core")

    def search(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--seconds", type=SECONDS, metavar="S", help="search time for each claim")
        sub.add_argument("--points", type=COUNT, metavar="N", help="points to try for each claim")
        sub.add_argument("--seed", type=SEED, default=0, metavar="N", help="with --points, repeats a run")
        sub.add_argument("--pin", action="append", default=[], metavar="NAME=VALUE", help="fix a variable")

    def check(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--verbose", "-v", action="store_true", help="give the details of every claim")

    def prove(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--prove", action="store_true", help="also try to prove the claims that survive")

    def sharpen(sub: argparse.ArgumentParser) -> None:
        sub.add_argument(
            "--constant", action="append", default=[], metavar="C", help="a `let`, or a number in a show"
        )
        sub.add_argument("--markdown", action="store_true", help="print one table, a row for each claim")
        sub.epilog = "Exit status: 0, or 2 for bad input."

    def report(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--out", required=True, metavar="DIR", help="the page is DIR/index.html")
        sub.add_argument("--campaign", metavar="FILE", help="add what `fuzz --json` printed into FILE")

    def replay(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("source", metavar="FILE.json, PATH or ID", help="saved counterexamples, or a claim")
        sub.add_argument("values", nargs="*", metavar="NAME=VALUE", help="the point: c=2 q=1/2 'a[0]=1'")
        sub.add_argument("--against", metavar="PATH or ID", help="take the claim of a saved point from here")
        sub.epilog = _REPLAY_EXIT

    def fuzz(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--store", required=True, metavar="DIR", help="where the campaign is kept")
        sub.add_argument("--minutes", type=MINUTES, default=10, metavar="M", help="by default, 10")
        sub.add_argument("--cluster", metavar="ADDRESS", help="run on the workers of this Dask scheduler")
        sub.add_argument("--summary", metavar="FILE", help="append the summary to FILE, as Markdown")
        sub.add_argument("--verbose", "-v", action="store_true", help="report each slice once it is stored")
        sub.epilog = _FUZZ_EXIT

    summary = "look for counterexamples, and measure how tight each bound is"
    command("check", summary, sources, search, prove, jobs, json, check)
    summary = "find the best constants, the hypotheses that are needed, or a repair"
    command("sharpen", summary, sources, sharpen, search, jobs, json)
    command(
        "report", "write the page, the tables and the counterexamples", sources, report, search, prove, jobs
    )
    command("replay", "certify a saved counterexample, or evaluate a claim at a point", replay, json)
    command("fuzz", "search for longer and wider, resuming from a store", sources, fuzz, jobs, json)
    command("show", "print claims as they were understood", sources)
    command("list", "list the built-in catalogue", json)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads only slow its import

    try:
        return commands.run(options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # As Python's manual advises for `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
