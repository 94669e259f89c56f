"""What each command does. Each imports only what it needs."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from chungcheck import batch, catalogue, sources
from chungcheck.batch import Answer
from chungcheck.budget import budget_for
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError

if TYPE_CHECKING:
    from chungcheck.result import Result

_DETAILED = 3  # with more claims than this, only the unexpected ones are given in full


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    command = _Command(options)
    try:
        getattr(command, f"do_{options.command}")()
    except ClaimError as error:
        command.refuse(error)
    return command.status


class _Command:
    def __init__(self, options: Namespace) -> None:
        self.options, self.status = options, 0

    def refuse(self, error: ClaimError) -> None:
        print(error, file=sys.stderr)
        self.status = 2

    def claims(self) -> list[Claim]:
        found = [] if self.options.sources else catalogue.claims()
        for source in dict.fromkeys(
            file for given in self.options.sources for file in sources.files_in(given)
        ):
            try:
                found += sources.claims_in(source)
            except ClaimError as error:
                self.refuse(error)
        pins = dict(pin.partition("=")[::2] for pin in getattr(self.options, "pin", ()))
        return [sources.pinned(claim, pins) for claim in found] if pins else found

    def answers(self, task: Callable[[Claim], Answer], claims: list[Claim]) -> list[Answer]:
        finished: Iterable[tuple[int, Answer | ClaimError]]
        finished = batch.each(task, claims, self.options.jobs or batch.cores())
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import track

            finished = track(finished, "Checking", len(claims), console=Console(stderr=True), transient=True)
        answers = []
        for _, answer in sorted(finished, key=lambda pair: pair[0]):
            if isinstance(answer, ClaimError):
                self.refuse(answer)
            else:
                answers.append(answer)
        return answers

    def results(self) -> list["Result"]:
        from chungcheck.checking import check_claim

        claims, options = self.claims(), self.options
        budget = budget_for(len(claims), options.seconds, options.points, options.seed)
        results = self.answers(partial(check_claim, budget=budget), claims)
        for warning in dict.fromkeys(warning for result in results for warning in result.warnings):
            print(f"warning: {warning}", file=sys.stderr)
        self.status = self.status or int(not all(result.as_expected for result in results))
        return results

    def do_check(self) -> None:
        results = self.results()
        if self.options.json:
            print(json.dumps({"results": [result.to_json() for result in results]}, indent=1))
        elif results:
            from chungcheck.report import terminal

            every = self.options.verbose or len(results) <= _DETAILED
            parts = [terminal.describe(result) for result in results if every or not result.as_expected]
            print(*parts, *([terminal.summary(results)] if len(results) > 1 else []), sep="\n\n")

    def do_show(self) -> None:
        from chungcheck.report.terminal import describe_claim

        print(*map(describe_claim, self.claims()), sep="\n\n")

    def do_list(self) -> None:
        fields = ("id", "title", "source", "expect")
        rows = [{field: getattr(claim, field) for field in fields} for claim in catalogue.claims()]
        if self.options.json:
            print(json.dumps({"claims": rows}, indent=1))
        else:
            from chungcheck.report.terminal import table

            print(
                table(
                    [(row["id"], row["expect"] or "", row["title"]) for row in rows],
                    ("id", "expect", "title"),
                )
            )
