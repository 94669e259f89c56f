"""`chungcheck fuzz`: what it keeps, what it calls new, and what survives a kill."""

import json
import math
import os
import random
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

import chungcheck
from chungcheck.campaign import night
from chungcheck.campaign.schedule import ERROR_LEVEL, Campaign
from chungcheck.campaign.slices import Harvest, run_slice
from chungcheck.campaign.store import FILE, Store
from chungcheck.cli import main
from chungcheck.meaning import meaning

STORES = Path(__file__).parent / "stores"
TRUE = "claim good\nreal x > 0\nshow 2*x <= x^2 + 1\n"
FALSE = "claim bad\nreal x > 0\nshow 3*x <= x^2 + 1\n"
KILLS = int(os.environ.get("CHUNGCHECK_KILLS", 2))


class InProcess:
    """Workers that need no new process, and that count in points so that a slow machine gets the same."""

    def __init__(self, jobs=1, work=None):
        self.pieces, self.work = [], work

    def width(self):
        return 1

    def submit(self, piece):
        self.pieces.append(piece)
        job = Future()
        counted = replace(piece, budget=replace(piece.budget, seconds=math.inf, points=2000))
        job.set_result((self.work or run_slice)(counted))
        return job

    def close(self):
        pass


@pytest.fixture
def fuzz(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(night, "Local", InProcess)

    def fuzz(text, *options):
        (tmp_path / "my.claim").write_text(text, "utf-8")
        store = ["--store", str(tmp_path / "store"), "--minutes", "0", "--json"]
        status = main(["fuzz", str(tmp_path / "my.claim"), *store, *options])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out else err

    return fuzz


def test_only_a_new_unexpected_verdict_exits_1(fuzz):
    status, first = fuzz(TRUE + FALSE)
    assert (status, first["newly_unexpected"]) == (1, ["bad"])
    assert first["news"][0].startswith("bad: refuted (NOT AS EXPECTED) at x = ")
    status, second = fuzz(TRUE + FALSE)
    assert (status, second["news"], second["unexpected"]) == (0, [], ["bad"])
    assert second["results"][1]["counterexample"] == first["results"][1]["counterexample"]


def test_an_expectation_that_stops_being_met_is_news(fuzz):
    assert fuzz(FALSE + "expect refuted")[0] == 0
    assert fuzz(FALSE)[0] == 1


def test_a_new_meaning_starts_afresh_and_the_old_records_stay(fuzz):
    before = fuzz(FALSE)[1]["results"][0]
    status, repaired = fuzz(FALSE.replace("3*x", "x"))
    assert (status, repaired["results"][0]["verdict"]) == (0, "survived")
    assert repaired["news"] == ["bad: its meaning changed, so it started afresh"]
    status, back = fuzz(FALSE)
    assert (status, back["results"][0]["counterexample"]) == (0, before["counterexample"])
    assert back["results"][0]["points"] > before["points"]


def test_prose_and_layout_are_no_part_of_the_meaning():
    plain = meaning(chungcheck.parse(TRUE))
    dressed = "claim good\ntitle AM-GM\nreal x>0 # x\nshow a: 2 * x ≤ (x^2) + 1\nsearch x in [1, 2]"
    assert meaning(chungcheck.parse(dressed)) == plain
    assert meaning(chungcheck.parse(TRUE.replace("x > 0", "x >= 0"))) != plain


def test_a_stored_counterexample_is_not_believed(fuzz, tmp_path):
    fuzz(TRUE)
    with closing(sqlite3.connect(tmp_path / "store" / FILE)) as db, db:
        forged = json.loads(db.execute("SELECT record FROM claims").fetchone()[0]) | {
            "counterexample": {"x": "2"}
        }
        db.execute("UPDATE claims SET standing = 'refuted', record = ?", [json.dumps(forged)])
    [result] = fuzz(TRUE)[1]["results"]
    assert (result["verdict"], result["counterexample"]) == ("survived", None)


def test_two_claims_with_one_id_are_refused(tmp_path):
    with closing(Store(tmp_path)) as store, pytest.raises(chungcheck.ClaimError, match="two different"):
        Campaign([chungcheck.parse(TRUE), chungcheck.parse(TRUE.replace("2*x", "x"))], store)


def test_the_job_summary_is_appended(fuzz, tmp_path):
    (tmp_path / "job.md").write_text("earlier\n")
    fuzz(FALSE.replace("bad", "a_b"), "--summary", str(tmp_path / "job.md"))
    text = (tmp_path / "job.md").read_text()
    assert text.startswith("earlier\n## ")
    assert "- a\\_b: refuted" in text
    assert "| a\\_b | refuted |" in text


def run_slices(store, count, work):
    workers = InProcess(work=work)
    claims = [chungcheck.parse(TRUE.replace("good", id)) for id in ("moving", "still")]
    for _ in zip(range(count), Campaign(claims, store).run(workers, 3600), strict=False):
        pass
    return workers.pieces


def harvest(value):
    record = {"counterexample": None, "tightness": value, "found_after": None, "points": 1, "seconds": 5}
    peak = {"value": value, "confirmed": True, "point": {}, "entry": {}}
    return Harvest("survived", record, {"overall": peak}, 0, False)


def test_time_goes_where_the_ratio_still_moves(tmp_path):
    rising = iter(range(1, 1000))
    with closing(Store(tmp_path)) as store:
        pieces = run_slices(
            store, 60, lambda p: harvest(next(rising) / 100 if p.claim.id == "moving" else 0.5)
        )
    moving, still = (sum(piece.claim.id == id for piece in pieces) for id in ("moving", "still"))
    assert moving > 3 * still > 0


def test_all_nights_share_one_error_level_and_no_seed(tmp_path):
    budgets = []
    for _ in range(5):
        with closing(Store(tmp_path)) as store:
            budgets += [piece.budget for piece in run_slices(store, 6, lambda piece: harvest(0.5))]
    assert ERROR_LEVEL / 2 < sum(budget.error_level for budget in budgets) < ERROR_LEVEL
    assert len({budget.seed for budget in budgets}) == len(budgets) == 30
    assert all(budget.wide for budget in budgets)


def test_a_store_of_format_1_opens_whole(fuzz, tmp_path):
    shutil.copytree(STORES / "format-1", tmp_path / "store")
    then = json.loads((STORES / "format-1" / "last-run.json").read_text("utf-8"))
    text = (STORES / "format-1" / "claims.txt").read_text("utf-8")
    status, now = fuzz(text)
    assert (status, now["news"], now["unexpected"]) == (0, [], ["too-fast"])
    assert now["campaign"]["runs"] == then["campaign"]["runs"] + 1
    assert now["results"][0] == then["results"][0]
    assert now["results"][1]["counterexample"] == then["results"][1]["counterexample"]
    with closing(sqlite3.connect(tmp_path / "store" / FILE)) as db:  # and the claim's earlier meaning
        assert db.execute("SELECT count(*) FROM claims").fetchone() == (3,)


def set_version(data):
    return data[:60] + (2).to_bytes(4) + data[64:]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (set_version, "has format 2"),
        (lambda data: b"not a database" * 50, "damaged"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:8192] + b"\xff" * 4096 + data[12288:], "damaged"),
        (lambda data: data.replace(b'"found_after":', b'"found_after";'), "damaged"),
    ],
)
def test_a_damaged_or_newer_store_is_refused_and_left_untouched(fuzz, tmp_path, damage, message):
    data = damage((STORES / "format-1" / FILE).read_bytes())
    (tmp_path / "store").mkdir()
    (tmp_path / "store" / FILE).write_bytes(data)
    status, error = fuzz(TRUE)
    assert status == 2
    assert message in error
    assert {path.name: path.read_bytes() for path in (tmp_path / "store").iterdir()} == {FILE: data}


def test_records_without_their_claim_are_refused(fuzz, tmp_path):
    fuzz(TRUE)
    with closing(sqlite3.connect(tmp_path / "store" / FILE)) as db, db:
        db.execute("DELETE FROM claims")
    status, error = fuzz(FALSE)
    assert status == 2
    assert "records of a claim that it does not have" in error


def test_a_first_commit_that_was_cut_short_is_undone(fuzz, tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE, isolation_level=None)) as db:
        db.execute("PRAGMA cache_size = 1")  # so that later pages reach the file before its header does
        db.execute("BEGIN")
        db.execute("CREATE TABLE unfinished AS SELECT zeroblob(500000)")
        (tmp_path / "store").mkdir()
        for name in (FILE, f"{FILE}-journal"):
            shutil.copy(tmp_path / name, tmp_path / "store")
    assert (tmp_path / "store" / FILE).read_bytes()[:100] == bytes(100)
    status, summary = fuzz(TRUE)
    assert (status, summary["campaign"]["runs"]) == (0, 1)


@contextmanager
def started(*command):
    """In a process group of its own, as in a terminal."""
    pipe = subprocess.PIPE
    # A shell that starts the tests in the background has them ignore Ctrl-C, and a child would inherit that.
    heeding = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, **heeding) as process:
        try:
            yield process
        finally:
            process.kill()


def campaign(folder, minutes, *options):
    if not (folder / "my.claim").exists():
        (folder / "my.claim").write_text(TRUE + FALSE)
    store = ["--store", folder / "store", "--minutes", str(minutes), "--verbose", "--json"]
    return started(sys.executable, "-m", "chungcheck", "fuzz", folder / "my.claim", *store, *options)


def reported(text):
    lines = re.findall(r"(?m)^(\w+): (\w+), ([\d,]+) points in all$", text)
    return {id: (verdict, int(points.replace(",", ""))) for id, verdict, points in lines}


def stored(folder):
    with closing(Store(folder / "store")) as store:
        claims = [chungcheck.parse(TRUE), chungcheck.parse(FALSE)]
        histories = {entrant.claim.id: entrant.history for entrant in Campaign(claims, store).entrants}
    return {id: (history.verdict, history.points) for id, history in histories.items()}


def assert_kept(text, folder):
    kept = stored(folder)
    for id, (verdict, points) in reported(text).items():
        assert kept[id][0] == verdict
        assert kept[id][1] >= points


def test_a_killed_campaign_loses_nothing_that_it_reported(tmp_path):
    moments = random.Random(0)
    for number in range(KILLS):
        with campaign(tmp_path, 0.05, "--jobs", "1") as process:
            said = "" if number % 3 == 1 else process.stderr.readline()  # some die while they start
            time.sleep(moments.random())
            process.kill()
            said += process.stderr.read()  # this ends only once its worker has gone too
        assert_kept(said, tmp_path)
    with campaign(tmp_path, 0, "--jobs", "1") as process:
        out, _ = process.communicate()
    assert [result["verdict"] for result in json.loads(out)["results"]] == ["survived", "refuted"]


def test_ctrl_c_gives_the_summary_and_leaves_the_alarm_for_the_next_run(tmp_path, fuzz):
    with campaign(tmp_path, 0.1, "--jobs", "1") as process:
        said = process.stderr.readline() + process.stderr.readline()
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.stdout.read(), process.stderr.read()
        assert process.wait() == 130
    assert "Traceback" not in err
    assert json.loads(out)["newly_unexpected"] == ["bad"]
    assert_kept(said + err, tmp_path)
    assert fuzz(TRUE + FALSE)[0] == 1


def test_two_campaigns_share_a_store(tmp_path):
    with campaign(tmp_path, 0.02, "--jobs", "1") as one, campaign(tmp_path, 0.02, "--jobs", "1") as other:
        said = [process.communicate()[1] for process in (one, other)]
    # Each slice gets its own running total, so none has overwritten another.
    totals = re.findall(r"good: survived, ([\d,]+)", "".join(said))
    assert len(set(totals)) == len(totals) >= 2
    assert stored(tmp_path)["good"][1] == max(int(total.replace(",", "")) for total in totals)


def test_a_campaign_on_dask_outlives_a_worker(tmp_path):
    distributed = pytest.importorskip("distributed")
    psutil = pytest.importorskip("psutil")
    dask, card = (sys.executable, "-m", "dask"), tmp_path / "scheduler.json"
    quiet = (
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        card,
    )
    with ExitStack() as stack:
        stack.enter_context(started(*dask, "scheduler", "--port", "0", *quiet))
        workers = [
            stack.enter_context(started(*dask, "worker", "--nthreads", "1", "--no-nanny", *quiet))
            for _ in range(2)
        ]
        with distributed.Client(scheduler_file=str(card), timeout=120) as client:
            client.wait_for_workers(2, 120)
            address = client.scheduler.address
        process = stack.enter_context(campaign(tmp_path, 0.05, "--cluster", address))
        said = process.stderr.readline()
        listening = [c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"]
        workers[0].kill()
        out, err = process.stdout.read(), process.stderr.read()
        assert (process.wait(), listening) == (1, [])
    assert [result["verdict"] for result in json.loads(out)["results"]] == ["survived", "refuted"]
    assert_kept(said + err, tmp_path)


def test_the_nightly_script_writes_the_report_and_the_job_summary(tmp_path):
    (tmp_path / "my.claim").write_text(FALSE)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    settings = {"PATH": path, "MINUTES": "0", "TESTS": "", "GITHUB_STEP_SUMMARY": str(tmp_path / "job.md")}
    command = [Path(__file__).parents[1] / "scripts" / "nightly", "my.claim"]
    night = subprocess.run(command, cwd=tmp_path, env=os.environ | settings, capture_output=True)
    assert night.returncode == 1
    assert "bad: refuted" in (tmp_path / "job.md").read_text()
    assert "A campaign of 1 run" in (tmp_path / "nightly" / "report" / "index.html").read_text("utf-8")
