"""Collects `.claim` files, one test a claim. It imports the rest of the package only if there is one.

`lazy import` would not do that: pytest reads every name of a plugin's module.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from chungcheck.options import COUNT, SECONDS, SEED

if TYPE_CHECKING:
    from chungcheck.language.claim import Claim

_CLAIMS = pytest.StashKey[int]()
_ROW = "chungcheck"  # the property that carries a claim's row of the table, also from a pytest-xdist worker


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("chungcheck")
    group.addoption("--claim-seconds", type=SECONDS, metavar="S", help="search time for each claim")
    group.addoption("--claim-points", type=COUNT, metavar="N", help="points to try for each claim")
    group.addoption("--claim-prove", action="store_true", help="also try to prove the claims that survive")
    group.addoption(
        "--claim-seed", type=SEED, default=0, metavar="N", help="with --claim-points, repeats a run"
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ClaimFile | None:
    return ClaimFile.from_parent(parent, path=file_path) if file_path.suffix == ".claim" else None


def pytest_collection_finish(session: pytest.Session) -> None:
    session.stash[_CLAIMS] = sum(isinstance(item, ClaimItem) for item in session.items)


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[ClaimItem]:
        from chungcheck.language.errors import ClaimError
        from chungcheck.language.limits import headroom
        from chungcheck.sources import claims_in

        try:
            with headroom():
                claims = claims_in(self.path)
        except ClaimError as error:
            raise self.CollectError(str(error)) from None
        return (ClaimItem.from_parent(self, name=claim.id, claim=claim) for claim in claims)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, **options: Any) -> None:
        super().__init__(**options)
        self.claim = claim

    def runtest(self) -> None:
        from chungcheck.budget import budget_for
        from chungcheck.checking import check_claim
        from chungcheck.language.errors import ClaimError
        from chungcheck.language.limits import headroom
        from chungcheck.report import terminal

        option = self.config.option
        wanted = option.claim_seconds, option.claim_points, option.claim_seed, option.claim_prove
        with headroom():
            try:
                result = check_claim(self.claim, budget_for(self.session.stash[_CLAIMS], *wanted))
            except ClaimError as error:
                raise pytest.fail.Exception(str(error), pytrace=False) from None
            self.user_properties.append((_ROW, terminal.summary_row(result)))
            for warning in result.warnings:
                self.warn(UserWarning(warning))
            if not result.as_expected:
                pytest.fail(terminal.describe(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.claim.place.line - 1 if self.claim.place else 0, f"claim {self.name}"


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = [report for outcome in ("passed", "failed") for report in terminalreporter.getreports(outcome)]
    if rows := [row for report in reports for name, row in report.user_properties if name == _ROW]:
        from chungcheck.report import terminal

        terminalreporter.section("tightness")
        terminalreporter.line(terminal.table(rows, terminal.SUMMARY_HEADS))
