"""The command line's options. It imports nothing heavy, so that `--help` is instant."""

import argparse
import math
import os
import sys
from collections.abc import Callable, Sequence

_EXIT = "Exit status: 0 if every claim is as expected, 1 if one is not, 2 for bad input."


def _at_least(least: float, kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not a number of at least {least}")
        return value

    return number


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chungcheck", description="Test a convergence bound, as its paper states it.", epilog=_EXIT
    )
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

    def search(sub: argparse.ArgumentParser) -> None:
        sub.add_argument(
            "--seconds", type=_at_least(0.001, float), metavar="S", help="search time for each claim"
        )
        sub.add_argument("--points", type=_at_least(1, int), metavar="N", help="points to try for each claim")
        sub.add_argument(
            "--seed", type=_at_least(0, int), default=0, metavar="N", help="with --points, repeats a run"
        )
        sub.add_argument(
            "--jobs", type=_at_least(1, int), metavar="N", help="processes; by default, one a core"
        )
        sub.add_argument("--pin", action="append", default=[], metavar="NAME=VALUE", help="fix a variable")

    def check(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--verbose", "-v", action="store_true", help="give the details of every claim")

    command(
        "check", "look for counterexamples, and measure how tight each bound is", sources, search, json, check
    )
    command("show", "print claims as they were understood", sources)
    command("list", "list the built-in catalogue", json)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's threads only slow its import
    from chungcheck import commands

    try:
        return commands.run(options)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(
            os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno()
        )  # as Python's manual advises for `| head`
        return 141
