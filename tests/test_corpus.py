"""Claims adapted from other papers, against their model-labelled key."""

import json
from pathlib import Path

import pytest

import chungcheck
from chungcheck.certify import Status, certify
from chungcheck.language.points import read_point

FOLDER = Path(__file__).parent / "corpus"
KEY = json.loads((FOLDER / "key.json").read_text("utf-8"))
FALSE = [id for id, entry in KEY.items() if entry["truth"] == "false"]


def status(claim, values):
    return certify(claim, read_point(claim, values)).status


@pytest.mark.parametrize("id", FALSE)
def test_the_counterexample_of_the_key_is_certified(id):
    assert status(chungcheck.load(FOLDER / f"{id}.claim"), KEY[id]["counterexample"]) is Status.VIOLATED


@pytest.mark.parametrize("id", FALSE)
def test_a_false_claim_is_refuted_by_the_point_that_is_printed(id):
    result = chungcheck.check(FOLDER / f"{id}.claim", points=2_000_000)
    assert result.verdict == "refuted"
    assert status(result.claim, result.to_json()["counterexample"]) is Status.VIOLATED


@pytest.mark.parametrize("id", [id for id in KEY if id not in FALSE])
def test_a_true_claim_is_not_refuted(id):
    # The first has contradictory assumptions, and the second takes the ceiling of an irrational tie.
    allowed = {"bcn-1": {"vacuous"}, "complexity-2": {"undecided", "survived"}}.get(id, {"survived"})
    assert chungcheck.check(FOLDER / f"{id}.claim", points=150_000).verdict in allowed
