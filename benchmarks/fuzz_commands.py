"""For fuzz.py: one claim through `show`, `report`, `replay`, `sharpen` and the Hypothesis strategy."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis.errors import FailedHealthCheck, Unsatisfiable

from chungcheck import evaluate, strategies
from chungcheck.budget import budget_for
from chungcheck.language.errors import ClaimError
from chungcheck.report.contents import Contents
from chungcheck.report.dossier import compile_dossier
from chungcheck.report.files import files_of
from chungcheck.report.replay import replay_saved
from chungcheck.report.sharpness import describe_sharpening, sharpening_json
from chungcheck.report.terminal import describe_claim, describe_evaluation
from chungcheck.sharpen import sharpen

SCRIPT_SECONDS = 60


def through_commands(claim, seconds):
    """What happened, in a few words. They start with FAULT if it was wrong."""
    budget = budget_for(1, seconds, None, 0)
    describe_claim(claim)
    dossier = compile_dossier(claim, budget)
    files = files_of(Contents([dossier], None, [], with_exhibits=False))
    with suppress(ClaimError):
        found = sharpen(claim, budget=budget.part(0.1))
        describe_sharpening(found)
        json.dumps(sharpening_json(found), allow_nan=False)
    if claim.shows and not claim.sampled:
        _draw(claim)
    return (dossier.script and _objection(files, claim)) or str(dossier.result.verdict)


def _draw(claim):
    @settings(max_examples=3, derandomize=True, deadline=None, database=None)
    @given(strategies.points(claim))
    def admitted(point):
        found = evaluate(claim, point)
        describe_evaluation(found)
        assert found.outcome.admitted

    with suppress(FailedHealthCheck, Unsatisfiable):  # as it should, if hardly any point is admitted
        admitted()


def _objection(files, claim):
    with TemporaryDirectory() as folder:
        stem = Path(folder) / claim.id
        for ending in (".json", ".check.py"):
            stem.with_suffix(ending).write_bytes(files[f"counterexamples/{claim.id}{ending}"])
        with suppress(ClaimError):  # written out, a large `run` is past the limits on what may be typed
            if not replay_saved(stem.with_suffix(".json"), None, {})[0].passed:
                return "FAULT the saved counterexample does not replay"
        command = [sys.executable, stem.with_suffix(".check.py")]
        done = subprocess.run(command, capture_output=True, text=True, timeout=SCRIPT_SECONDS)
    return (
        done.returncode and f"FAULT the script ends with {(done.stdout + done.stderr).splitlines()[-1][:50]}"
    )
