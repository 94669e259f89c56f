"""The examples of the manual run as they are printed, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

import chungcheck
from chungcheck.language.reader import read

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def examples(language):
    return [
        pytest.param(page, block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(blocks(page, language), 1)
    ]


@pytest.mark.parametrize(("page", "block"), examples("claim"))
def test_a_claim_gets_the_verdict_that_it_expects(page, block):
    claims = read(block, page.name, ROOT)
    assert claims
    for claim in claims:
        result = chungcheck.check(claim, points=20_000 if claim.expect else 2_000)
        assert result.as_expected, result
        assert not claim.warnings


@pytest.mark.parametrize(("page", "block"), examples("python"))
def test_python_runs(page, block, tmp_path, monkeypatch):
    """In a folder that has each claim of the page as `ID.claim`. The tests that it defines are run too."""
    for text in blocks(page, "claim"):
        (tmp_path / f"{read(text, page.name, ROOT)[0].id}.claim").write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    exec(compile(block, page.name, "exec"), names)
    for name, test in names.items():
        if name.startswith("test_"):
            test()


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
