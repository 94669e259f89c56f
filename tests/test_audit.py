"""The catalogue covers the Chung paper, and its findings hold up outside chungcheck."""

import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from mpmath import mp, mpf

from chungcheck import audit, catalogue
from chungcheck.budget import Budget
from chungcheck.checking import check_claim

# Every checkable statement of arXiv 2406.05637.
STATEMENTS = """
    chung-informal eq-3 thm-2.1a thm-2.1b ex-2.2 rem-2.3 lemma-2.4a lemma-2.4b lemma-2.5 cor-2.6 lemma-3.5a
    lemma-3.5b eq-19 eq-21 eq-22 eq-23 eq-24 p-range eq-26 eq-28 eq-29-31 splitting lemma-3.7a lemma-3.7b
    eq-33 eq-34 lemma-3.8a lemma-3.8b thm-3.9 eq-36 thm-3.10 thm-3.10-rate thm-3.10-proof thm-3.11 eq-37
    eq-38 thm-3.12 eq-39 eq-40 thm-3.13 eq-42 thm-3.14 eq-44 lemma-3.15a lemma-3.15b lemma-3.15c
    lemma-3.15d eq-46 eq-47 rem-3.16 eq-48 eq-49 lemma-3.18a lemma-3.18b prop-a.1 lemma-a.2a lemma-a.2b
    lemma-a.2c lemma-a.2d lemma-a.2e lemma-a.2f eq-51 eq-53 lemma-c.1 lemma-d.1 table-1-sgd table-1-rr
    table-3.6.1 table-3.6.2 step-sum-exp fig-1 fig-2
""".split()  # noqa: SIM905
CHUNG = [id for id, path in catalogue.files().items() if not path.name.startswith("opt-")]


def statement_of(id):
    """The longest match, so that a claim about thm-3.10-rate does not stand in for thm-3.10."""
    return max(
        (name for name in STATEMENTS if id == name or id.startswith(f"{name}-")), key=len, default=None
    )


@pytest.fixture(scope="module")
def exhibits():
    return {exhibit.id: exhibit for exhibit in audit.exhibits()}


def column(exhibit, head):
    return [row[list(exhibit.heads).index(head)] for row in exhibit.rows]


def numbers(exhibit, head):
    return [float(cell) for cell in column(exhibit, head)]


def test_every_statement_has_a_claim_or_an_exhibit(exhibits):
    assert set(STATEMENTS) - {statement_of(id) for id in [*CHUNG, *exhibits]} == set()


def test_every_claim_is_about_a_statement_and_cites_it():
    assert [
        id for id in CHUNG if not statement_of(id) or "2406.05637" not in catalogue.claim(id).source
    ] == []


def test_every_finding_has_a_repair_and_says_what_it_affects():
    findings = [claim for claim in map(catalogue.claim, CHUNG) if claim.expect]
    assert len(findings) == 13
    for claim in findings:
        repair = claim.id.removesuffix("-scanned") if "scanned" in claim.id else f"{claim.id}-repaired"
        assert catalogue.claim(repair).expect is None
        assert "scan" in " ".join(claim.notes)
        assert claim.known or claim.expect == "doubted"


@pytest.mark.parametrize("id", [id for id in CHUNG if catalogue.claim(id).expect == "refuted"])
def test_the_search_finds_each_counterexample_without_the_known_point(id):
    assert check_claim(replace(catalogue.claim(id), known=()), Budget(points=300_000)).verdict == "refuted"


def _eq_3():
    a2 = (1 - 2) * mpf(1) / 2 + 2  # from a[1] = 1/2, which is below its cap of 1
    return a2 / (1 * 0 * (1 - 2) + (1 - 2) * 1 + 2)


def _cor_2_6():
    r = [1 - b for b in (mpf(0), mpf(1) / 2, mpf(9) / 10)]  # with s = 1, a[k+1] = r[k] and the product is 0
    return r[1] / (2 * r[2])


def _eq_42():
    alpha, y = 2 * mp.log(8) / 8, 0
    for _ in range(8):
        y = (1 - alpha) * y + 16 * alpha**2 / 2
    return y / (2 * mpf(1) / 2 * alpha)


@pytest.mark.parametrize(
    ("id", "ratio"),
    [
        ("eq-3", _eq_3),
        ("cor-2.6", _cor_2_6),
        ("eq-42-scanned", _eq_42),
        ("thm-3.10-proof", lambda: (1 - mpf(49) / 100) * 2),
        ("lemma-3.18a", lambda: 1 / mp.exp(-0.5)),
        ("lemma-3.18b", lambda: 1 / (1 + mpf(0.5)) ** -1),
    ],
)
def test_known_counterexamples_agree_with_a_direct_calculation(id, ratio):
    result = check_claim(catalogue.claim(id), Budget(points=1))
    assert result.verdict == "refuted"
    assert result.tightness == pytest.approx(float(ratio()))


def test_a_doubted_run_agrees_with_a_plain_loop():
    reading = check_claim(catalogue.claim("table-1-rr-exp-half"), Budget(points=1)).rates[0]
    v = {name: value for (name, _), value in reading.point.items()}
    K = int(reading.horizons[-6])
    N, y = v["N0"] * K ** v["m"], v["y"]
    for k in range(K):
        step = v["α"] * (v["β"] / K) ** (v["p"] * k / K)
        y += v["L"] ** 2 * step**3 * (v["A"] * y + v["σ"] ** 2) / (2 * N) - v["μ"] * step / 2 * y
    assert reading.values[-6] == pytest.approx(y, rel=1e-8, abs=0)
    assert reading.excess.log_power_alone.value == pytest.approx(1, abs=0.35)


@pytest.mark.parametrize("id", ["ex-2.2", "lemma-a.2e", "eq-26-half", "thm-3.13", "eq-47-rate"])
def test_a_true_claim_can_fail(id):
    trials = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks" / "can_fail.py"))["trials"]
    found = list(trials(catalogue.claim(id), Budget(points=30_000)))
    assert found
    assert [trial for trial in found if not trial.caught] == []


def test_figure_1_measures_the_best_exponents(exhibits):
    figure, thetas = exhibits["fig-1"], [0.5, 0.6, 0.7, 0.8, 0.9, 1]
    omegas = [1 / (4 * theta - 1) for theta in thetas] + [1 / (3 * theta - 1) for theta in thetas]
    assert numbers(figure, "measured") == pytest.approx(omegas, abs=0.01)
    assert min(numbers(figure, "least measured - w")) > -0.005


def test_figure_2_finds_the_papers_best_p(exhibits):
    figure = exhibits["fig-2"]
    assert column(figure, "best p") == ["1", "4/5", "2/3"]
    assert numbers(figure, "the same, over log(K)^ω") == pytest.approx([1, 3 / 5, 1 / 3], abs=0.01)


def test_exponential_steps_adapt(exhibits):
    landscape, noise = exhibits["table-3.6.1"], exhibits["table-3.6.2"]
    shares = {row[0] + row[1]: int(row[-1].rstrip("%")) for row in landscape.rows[1:]}
    assert max(shares, key=shares.get) == "exponentialnothing"
    quiet = {row[1]: float(row[4]) for row in noise.rows if row[0] == "1"}
    assert quiet.pop("exponential") > 0.9
    assert max(quiet.values()) < 0.4


def test_figures_draw(exhibits):
    for id in ("fig-1", "fig-2"):
        figure = Figure()
        exhibits[id].draw(figure)
        assert sum(len(axes.lines) for axes in figure.axes) >= 4
