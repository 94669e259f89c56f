"""`chungcheck check`, `show` and `list`, and the pytest plugin."""

import json
import re
import subprocess
import sys
import time

import pytest

from chungcheck import batch
from chungcheck.cli import main

TRUE = "claim good\nreal x > 0\nshow 2*x <= x^2 + 1\n"
FALSE = """claim bad
real q in (0, 1)
integer K >= 1
sequence u > 0
assume (1 - q)*u[0] >= 1
assume u[k+1] <= q*u[k] + 1  for k in 0..K-1
show u[k+1] <= u[k]  for k in 0..K-1
"""


@pytest.fixture
def run(tmp_path, capsys):
    def run(text, *options, command="check"):
        (tmp_path / "lemma.claim").write_text(text, "utf-8")
        budget = ["--points", "20000"] if command == "check" else []
        return main([command, str(tmp_path / "lemma.claim"), *budget, *options]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (TRUE, 0),
        (FALSE, 1),
        (FALSE + "expect refuted", 0),
        (TRUE + "expect refuted", 1),
        ("claim x\nshow 2x", 2),
    ],
)
def test_exit_status(run, text, status):
    assert run(text)[0] == status


def test_a_refutation_gives_the_line_the_index_both_sides_and_the_slack(run):
    out = run(FALSE)[1]
    for part in [
        "lemma.claim:7: show",
        "fails at k = 1",
        "K = 2",
        "left side",
        "right side",
        "margin",
        "Slack at u[1]",
    ]:
        assert part in out


def test_a_survivor_gives_its_ranges_and_its_tightest_point(run):
    out = run(TRUE)[1]
    # A few points are not counted, since x^2 overflows there.
    assert 19_000 < int(re.search(r"([\d,]+) admitted points", out)[1].replace(",", "")) <= 20_000
    for part in ["good: survived", "Searched: x", "the whole bound", "term x^2"]:
        assert part in out


def test_json_is_the_same_for_any_number_of_jobs(run):
    documents = [json.loads(run(TRUE + FALSE, "--json", "--seed", "3", "--jobs", jobs)[1]) for jobs in "12"]
    for result in (result for document in documents for result in document["results"]):
        assert result.pop("seconds") >= (result.pop("found_after") or 0)
    assert documents[0] == documents[1]
    good, bad = documents[0]["results"]
    assert (good["verdict"], good["counterexample"], good["tightness"]) == (
        "survived",
        None,
        pytest.approx(1),
    )
    assert (bad["verdict"], bad["counterexample"]["K"]) == ("refuted", "2")


def test_show_tells_what_is_free_and_what_sets_the_rest(run):
    out = " ".join(run(FALSE, command="show")[1].split())
    assert "u[0] free, within line 5" in out
    assert "u[1..K] set by line 6" in out


def test_list_gives_the_catalogue(capsys):
    assert main(["list", "--json"]) == 0
    claims = {claim["id"]: claim for claim in json.loads(capsys.readouterr().out)["claims"]}
    assert claims["lemma-2.4b"].keys() == {"id", "title", "source", "expect"}


def test_the_plugin_and_the_help_import_nothing_heavy():
    code = "import sys, chungcheck.cli, chungcheck.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "lark", "flint", "mpmath", "llvmlite", "hypothesis"} & set(loaded)


def test_pytest_runs_one_test_for_each_claim(pytester):
    pytester.makefile(".claim", lemmas=TRUE + FALSE)
    result = pytester.runpytest_subprocess("--claim-points", "5000")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(
        ["*bad: refuted*", "*fails at k = 1*", "*= tightness =*", "good*survived* [45],???*"]
    )


def test_pytest_reports_a_typing_error_without_a_traceback(pytester):
    pytester.makefile(".claim", lemma="claim x\nreal x\nshow 2x > 0")
    result = pytester.runpytest_subprocess()
    result.stdout.fnmatch_lines(["*lemma.claim:3:7: error*", "hint: there is no implicit product*"])
    result.stdout.no_fnmatch_line("*.py:*")


def test_a_mistake_in_one_claim_leaves_the_others_of_its_file(run):
    status, out, err = run("claim fine\nshow 1 > 0\nclaim bad\nshow 2x > 0\n", "--points", "100")
    assert (status, "fine: survived" in out, "error" in err) == (2, True, True)


@pytest.mark.parametrize(
    "option", ["--claim-seconds=0", "--claim-seconds=inf", "--claim-points=0", "--claim-seed=-1"]
)
def test_pytest_refuses_a_bad_budget_before_any_test(pytester, option):
    result = pytester.runpytest(option)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*is not a number of at least*"])


def test_pytest_does_not_pass_over_a_file_without_a_claim(pytester):
    pytester.makefile(".claim", lemma="# to do")
    pytester.runpytest_subprocess().stdout.fnmatch_lines(["*has no claim in it*"])


def touch(path):
    path.touch()
    time.sleep(0.1)


def test_an_interrupted_batch_drops_the_claims_that_wait(tmp_path):
    answers = batch.each(touch, [tmp_path / str(number) for number in range(200)], jobs=2)
    next(answers)
    with pytest.raises(KeyboardInterrupt):
        answers.throw(KeyboardInterrupt)
    assert len([*tmp_path.iterdir()]) < 200
