"""What each command does. Each imports only what it needs."""

import io
import json
import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

lazy from rich.console import Console
lazy from rich.progress import track

from chungcheck import batch, catalogue, sources
from chungcheck.budget import Budget, budget_for
from chungcheck.language.claim import Claim
from chungcheck.language.errors import ClaimError
from chungcheck.language.limits import headroom
lazy from chungcheck.campaign.night import Night
lazy from chungcheck.checking import check_claim
lazy from chungcheck.report import terminal
lazy from chungcheck.report.contents import Contents
lazy from chungcheck.report.dossier import compile_dossier
lazy from chungcheck.report.files import files_of
lazy from chungcheck.report.folder import Folder
lazy from chungcheck.report.fuzzed import Fuzzed
lazy from chungcheck.report.replay import replay_point, replay_saved
lazy from chungcheck.report.sharpness import describe_sharpening, sharpening_json, sharpness_table
lazy from chungcheck.result import Result
lazy from chungcheck.sharpen import sharpen

_DETAILED = 3  # with more claims than this, only the unexpected ones are given in full


@headroom()
def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    command = _Command(options)
    try:
        getattr(command, f"do_{options.command}")()
    except ClaimError as error:
        command.refuse(error)
    return command.status


def _assignments(texts: Iterable[str]) -> dict[str, str]:
    """Several may share an argument, so that a point can be pasted as `check` prints it."""
    values: dict[str, str] = {}
    for part in (part for text in texts for part in text.split(",") if part.strip()):
        name, equals, value = map(str.strip, part.partition("="))
        if not equals:
            raise ClaimError(f"`{part}` is not NAME=VALUE", hint="write c=2 or q=1/2, and 0.5 with a point")
        if values.setdefault(name, value) != value:
            raise ClaimError(f"`{name}` is given twice")
    return values


def _status(text: str) -> None:
    """One line that the next replaces. Worker processes write it too, which they cannot do to a bar."""
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{text[:width]:{width}}\r", end="", file=sys.stderr, flush=True)


class _Command:
    def __init__(self, options: Namespace) -> None:
        self.options, self.status = options, 0
        self.errors: list[ClaimError] = []

    def refuse(self, error: ClaimError) -> None:
        print(error, file=sys.stderr)
        self.errors.append(error)
        self.status = 2

    def without_errors[Answer](self, answers: Iterable[Answer | ClaimError]) -> list[Answer]:
        kept = []
        for answer in answers:
            if isinstance(answer, ClaimError):
                self.refuse(answer)
            else:
                kept.append(answer)
        return kept

    def claims(self) -> list[Claim]:
        found = [] if self.options.sources else catalogue.claims()
        for source in dict.fromkeys(
            file for given in self.options.sources for file in sources.files_in(given)
        ):
            found += self.without_errors(sources.each_in(source))
        pins = _assignments(getattr(self.options, "pin", ()))
        return [sources.pinned(claim, pins) for claim in found] if pins else found

    def answers[Answer](
        self, task: Callable[[Claim], Answer], claims: list[Claim], bar: bool = True
    ) -> list[Answer]:
        finished: Iterable[tuple[int, Answer | ClaimError]]
        finished = batch.each(task, claims, self.options.jobs or batch.cores())
        if bar and sys.stderr.isatty():
            finished = track(finished, "Checking", len(claims), console=Console(stderr=True), transient=True)
        return self.without_errors(answer for _, answer in sorted(finished, key=lambda pair: pair[0]))

    def budget(self, claims: list[Claim]) -> Budget:
        options = self.options
        return budget_for(
            len(claims), options.seconds, options.points, options.seed, getattr(options, "prove", False)
        )

    def conclude(self, results: list[Result]) -> None:
        for warning in dict.fromkeys(warning for result in results for warning in result.warnings):
            print(f"warning: {warning}", file=sys.stderr)
        self.status = self.status or int(not all(result.as_expected for result in results))

    def do_check(self) -> None:
        claims = self.claims()
        results = self.answers(partial(check_claim, budget=self.budget(claims)), claims)
        self.conclude(results)
        if self.options.json:
            print(json.dumps({"results": [result.to_json() for result in results]}, indent=1))
        elif results:
            every = self.options.verbose or len(results) <= _DETAILED
            parts = [terminal.describe(result) for result in results if every or not result.as_expected]
            print(*parts, *([terminal.summary(results)] if len(results) > 1 else []), sep="\n\n")

    def do_sharpen(self) -> None:
        options, claims = self.options, self.claims()
        if not options.sources:
            claims = [claim for claim in claims if claim.shows and not (claim.sampled or claim.expect)]
        progress = _status if sys.stderr.isatty() else None
        task = partial(sharpen, budget=self.budget(claims), constants=options.constant, progress=progress)
        found = self.answers(task, claims, bar=False)
        if progress:
            progress("")
        if options.json:
            print(json.dumps({"results": list(map(sharpening_json, found))}, indent=1))
        elif found:
            print(
                sharpness_table(found) if options.markdown else "\n\n".join(map(describe_sharpening, found))
            )

    def do_report(self) -> None:
        options, claims = self.options, self.claims()
        if not claims:
            return
        if options.campaign and options.pin:
            raise ClaimError("--pin cannot go with --campaign, whose search was not pinned")
        folder = Folder(Path(options.out))
        fuzzed = Fuzzed.read(Path(options.campaign)) if options.campaign else None
        dossiers = self.answers(partial(compile_dossier, budget=self.budget(claims), fuzzed=fuzzed), claims)
        self.conclude(results := [dossier.result for dossier in dossiers])
        folder.write(files_of(Contents(dossiers, fuzzed, self.errors, with_exhibits=not options.sources)))
        print(terminal.summary(results), f"The page is {folder.path / 'index.html'}", sep="\n\n")

    def do_replay(self) -> None:
        options, values = self.options, _assignments(self.options.values)
        if options.source.lower().endswith(".json"):
            replays = replay_saved(Path(options.source), options.against, values)
        elif options.against:
            raise ClaimError("--against goes with a saved counterexample, a file that ends in .json")
        else:
            replays = [replay_point(sources.one(sources.claims_under(options.source)), values)]
        document = {"results": [replay.record for replay in replays]}
        print(json.dumps(document, indent=1) if options.json else "\n\n".join(r.text for r in replays))
        self.status = int(not all(replay.passed for replay in replays))

    def do_fuzz(self) -> None:
        options, claims = self.options, self.claims()
        if not claims:
            return
        if options.cluster is not None and options.jobs:
            raise ClaimError("--jobs cannot go with --cluster, where each worker takes one slice at a time")
        with Night(claims, Path(options.store), options.summary, options.verbose) as night:
            summary = night.run(options.minutes, options.jobs or batch.cores(), options.cluster, self.refuse)
            print(json.dumps(summary.to_json(), indent=1) if options.json else summary.text(), flush=True)
            night.conclude(summary)
        self.status = 130 if night.interrupted else self.status or int(bool(summary.alarms))

    def do_show(self) -> None:
        print(*map(terminal.describe_claim, self.claims()), sep="\n\n")

    def do_list(self) -> None:
        fields = ("id", "title", "source", "expect")
        rows = [{field: getattr(claim, field) for field in fields} for claim in catalogue.claims()]
        if self.options.json:
            print(json.dumps({"claims": rows}, indent=1))
        else:
            print(
                terminal.table(
                    [(row["id"], row["expect"] or "", row["title"]) for row in rows],
                    ("id", "expect", "title"),
                )
            )
