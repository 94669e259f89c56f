"""Collects `.claim` files, one test a claim. It imports the rest of the package only if there is one."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from chungcheck.language.claim import Claim

_CLAIMS = pytest.StashKey[int]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("chungcheck")
    group.addoption("--claim-seconds", type=float, metavar="S", help="search time for each claim")
    group.addoption("--claim-points", type=int, metavar="N", help="points to try for each claim")
    group.addoption("--claim-prove", action="store_true", help="also try to prove the claims that survive")
    group.addoption(
        "--claim-seed", type=int, default=0, metavar="N", help="with --claim-points, repeats a run"
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ClaimFile | None":
    return ClaimFile.from_parent(parent, path=file_path) if file_path.suffix == ".claim" else None


def pytest_collection_finish(session: pytest.Session) -> None:
    session.stash[_CLAIMS] = sum(isinstance(item, ClaimItem) for item in session.items)


class ClaimFile(pytest.File):
    def collect(self) -> Iterator["ClaimItem"]:
        from chungcheck.language.errors import ClaimError
        from chungcheck.language.reader import read_file

        try:
            claims = read_file(self.path)
        except ClaimError as error:
            raise self.CollectError(str(error)) from None
        return (ClaimItem.from_parent(self, name=claim.id, claim=claim) for claim in claims)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: "Claim", **options: Any) -> None:
        super().__init__(**options)
        self.claim = claim
        self.row: list[str] | None = None

    def runtest(self) -> None:
        from chungcheck.budget import budget_for
        from chungcheck.checking import check_claim
        from chungcheck.report import terminal

        option = self.config.option
        try:
            wanted = option.claim_seconds, option.claim_points, option.claim_seed, option.claim_prove
            budget = budget_for(self.session.stash[_CLAIMS], *wanted)
            result = check_claim(self.claim, budget)
        except ValueError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        self.row = terminal.summary_row(result)
        for warning in result.warnings:
            self.warn(UserWarning(warning))
        if not result.as_expected:
            pytest.fail(terminal.describe(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.place.line - 1 if self.claim.place else 0, f"claim {self.name}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
    report = yield
    if isinstance(item, ClaimItem) and call.when == "call":
        report.claim_row = item.row  # on the report, so that it comes back from a pytest-xdist worker
    return report


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = (report for group in terminalreporter.stats.values() for report in group)
    if rows := [row for report in reports if (row := getattr(report, "claim_row", None))]:
        from chungcheck.report import terminal

        terminalreporter.section("tightness")
        terminalreporter.line(terminal.table(rows, terminal.SUMMARY_HEADS))
