"""`chungcheck report`: its files, the page in a browser, and text that has to stay text."""

import csv
import html
import json
import re
import shutil
import subprocess
from fractions import Fraction
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from short_claims import one_line

import chungcheck
from chungcheck.budget import Budget
from chungcheck.cli import main
from chungcheck.meaning import meaning
from chungcheck.report import words
from chungcheck.report.notation import Latex, MathML
from chungcheck.report.severity import severity
from chungcheck.report.typeset import Typesetter

TITLES = [
    "<script>alert(1)</script>",
    r"\input{x} 50% $_^&~ {",
    "a|b [x](y) `z` *w*",
    "=1+1",
    "θ ≤ ℓ é 中 {{ 7*7 }}",
]
FALSE = "real x in (0, 3]\nshow 3*x <= x^2 + 1\n"
RECURSION = """real q in (0, 1)
integer K >= 1
sequence u >= 0
assume u[k+1] <= q*u[k] + 1  for k in 0..K-1
"""
CLAIMS = "".join(
    f"claim t{n}\ntitle {text}\nsource {text}\nnote {text}\n{FALSE}" for n, text in enumerate(TITLES)
)
CLAIMS += f"claim loose\n{RECURSION}show u[k] <= 2*q^k*u[0] + 4/(1 - q)  for k in 0..K\n"
CLAIMS += (
    "claim tiny\nreal x in [1, 2]\nshow x <= 20000*x\nclaim empty\nreal x > 1\nassume x < 0\nshow x > 5\n"
)


def report(folder, text, *options):
    (folder / "my.claim").write_text(text, "utf-8")
    budget = ["--points", "20000", "--jobs", "1"]
    return main(["report", str(folder / "my.claim"), "--out", str(folder / "out"), *budget, *options])


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    assert report(folder, CLAIMS) == 1
    return folder / "out"


def read(path):
    return path.read_text("utf-8")


def test_every_format_gives_the_same_figures(out):
    loose = next(
        result for result in json.loads(read(out / "results.json"))["results"] if result["id"] == "loose"
    )
    rows = [
        row for row in csv.DictReader(read(out / "tightness.csv").splitlines()) if row["claim"] == "loose"
    ]
    values = [float(row["value"]) for row in rows]
    expected = [
        loose["tightness"],
        *(t["share"] for t in loose["terms"]),
        *(b["tightness"] for b in loose["bands"]),
    ]
    assert values == expected
    assert values[0] == pytest.approx(0.5, abs=1e-3)
    shown = re.search(r"\| loose \| survived \| (\S+) \|", read(out / "tightness.md"))[1]
    assert float(shown) == pytest.approx(values[0], rel=1e-3)
    assert f"loose & survived & {shown} &" in read(out / "tightness.tex")


def test_the_page_opens_with_the_findings_and_has_each_claim_in_full(out):
    page = read(out / "index.html")
    assert page.index('id="findings"') < page.index('id="table"') < page.index('id="claim-t0"')
    loose = page.partition('id="claim-loose"')[2].partition("</article>")[0]
    for part in [
        "<mfrac>",
        "admitted points",
        "the whole bound",
        "the term",
        "K from 9 to 64",
        "image/svg+xml",
    ]:
        assert part in loose


def test_titles_stay_text_in_html(out):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append(tag)

    tags, page = [], read(out / "index.html")
    Reader().feed(page)
    assert tags.count("script") == 1
    assert all(title in html.unescape(page) for title in TITLES)


def test_titles_stay_text_in_markdown(out):
    from markdown_it import MarkdownIt  # rich depends on it

    rendered = MarkdownIt("commonmark").enable("table").render(read(out / "README.md"))
    cells = [html.unescape(cell) for cell in re.findall("<td>([^<]*)</td>", rendered)]
    assert all(cells.count(title) == 2 for title in TITLES)
    assert "<script" not in rendered


def test_titles_stay_text_in_csv_and_json(out):
    titles = [row["title"] for row in csv.DictReader(read(out / "tightness.csv").splitlines())]
    assert titles[:5] == [*TITLES[:3], "'=1+1", TITLES[4]]
    assert [result["title"] for result in json.loads(read(out / "results.json"))["results"]][:5] == TITLES


def test_no_file_names_the_folder_of_the_manuscript(out):
    assert not [
        path for path in out.rglob("*") if path.is_file() and str(out.parent).encode() in path.read_bytes()
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_titles_stay_text(out, tmp_path):
    parts = "".join(map(read, [*out.glob("counterexamples/*.tex"), out / "tightness.tex"]))
    preamble = r"\documentclass{article}\usepackage{amsmath,longtable}\begin{document}"
    (tmp_path / "referee.tex").write_text(f"{preamble}\n{parts}\\end{{document}}", "ascii")
    for source in (tmp_path / "referee.tex", out / "report.tex"):
        run = subprocess.run(
            ["pdflatex", "-halt-on-error", source], cwd=tmp_path, input=b"", capture_output=True
        )
        assert run.returncode == 0, run.stdout.decode(errors="replace")[-2000:]
    assert r"\textbackslash{}input\{x\} 50\% \$\_" in parts


def test_the_page_sorts_and_requests_nothing(out):
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("google-chrome") or pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        page = driver.chromium.launch(executable_path=program, args=quiet).new_page()
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):  # a request that the policy blocks is logged
            page.on(event, lambda complaint: complaints.append(complaint))
        page.goto((out / "index.html").as_uri())

        def sorted_by(head):
            page.get_by_role("button", name=head).click()
            return page.locator("#table tbody td:first-child").all_inner_texts()

        # As text, 5e-05 would come after 0.5; a claim with no ratio stays last both ways.
        rising, falling = sorted_by("tightness"), sorted_by("tightness")
        assert (rising[:2], rising[-1]) == (["tiny", "loose"], "empty")
        assert falling[-3:] == ["loose", "tiny", "empty"]
        assert sorted_by("claim") == sorted(rising)
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert [url for url in requests if not url.startswith("data:")] == [(out / "index.html").as_uri()]
    assert not complaints


def test_the_paragraph_merges_equal_elements(tmp_path):
    caps = "assume 2*a[k] <= (if k < 2 then 2 else 4) for k in 0..9"
    report(tmp_path, f"claim c\nsequence a\n{caps}\nshow sum(a[k] for k in 0..9) < 18")
    paragraph = " ".join(read(tmp_path / "out/counterexamples/c.tex").split())
    assert "$a_{0} = 1$, $a_{1} = 1$, $a_{2} = 2$ and the same up to $a_{9} = 2$." in paragraph


def test_a_new_report_replaces_its_own_files_and_no_others(tmp_path, capsys):
    report(tmp_path, f"claim a\n{FALSE}")
    (tmp_path / "out/counterexamples/mine.tex").write_text("mine")
    assert report(tmp_path, "claim a\nreal x\nshow x <= x + 1") == 0
    assert [path.name for path in (tmp_path / "out/counterexamples").iterdir()] == ["mine.tex"]
    assert report(tmp_path, f"claim mine\n{FALSE}") == 2
    assert "mine.tex is not from a report" in capsys.readouterr().err
    assert read(tmp_path / "out/counterexamples/mine.tex") == "mine"


def test_a_readme_of_the_user_is_not_overwritten(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/README.md").write_text("mine")
    assert report(tmp_path, f"claim a\n{FALSE}") == 2
    assert [read(path) for path in (tmp_path / "out").iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("show", "point", "verdict"),
    [
        ("x != 0.123456789", "0.123456789", "refuted"),
        ("x != 0.123456789", "0.5", "survived"),  # the campaign's point is certified again
    ],
)
def test_a_campaign_adds_its_counterexample(tmp_path, monkeypatch, show, point, verdict):
    from chungcheck.report import dossier
    from chungcheck.result import Result, Verdict

    monkeypatch.setattr(dossier, "check_claim", lambda claim, budget: Result(claim, Verdict.SURVIVED))
    text = f"claim needle\nreal x\nshow {show}"
    record = {"id": "needle", "meaning": meaning(chungcheck.parse(text)), "verdict": "refuted", "points": 7}
    record |= {"longest": 0, "tightness": None, "counterexample": {"x": point}}
    (tmp_path / "night.json").write_text(
        json.dumps({"campaign": {"runs": 1, "seconds": 1}, "results": [record]})
    )
    report(tmp_path, text, "--campaign", str(tmp_path / "night.json"))
    assert json.loads(read(tmp_path / "out/results.json"))["results"][0]["verdict"] == verdict


@pytest.mark.parametrize(
    ("show", "said", "unsaid"),
    [
        ("1/k^2 <= 1/(2*k)", ["fails at K = 1.", "does not show that there is none"], "fails for large"),
        (
            "3/k <= 1/k",
            ["for large K too", "is 3.0 at", "multiplied by 2.", "by 10, a short", "does not show"],
            "bounded",
        ),
        ("log(k + 2)/k <= 1/k", ["for large K too", "6.91 at K = 1,000"], "bounded"),
        ("1 + 1/k <= 1", ["for large K too", "1.002 at K = 1,000", "may give more"], "shrinks"),
        ("1 + 1/2^k <= 1", ["between 1 and 1 + 1e-40 at K = 4,000"], "1 + 0.0"),
    ],
)
def test_how_bad_it_is(show, said, unsaid):
    result = chungcheck.check(
        chungcheck.parse(f"claim c\ninteger K >= 1\nshow {show} for k in 1..K"), points=2000
    )
    text = " ".join(severity(result, Budget(points=2000)))
    assert [part for part in said if part not in text] == []
    assert unsaid not in text


def test_a_factor_that_grows_only_at_the_edge_of_a_range_is_found():
    """The ratio is (1 - η)^(2K) (2Kη + 1). It fades for each η, and tends to 4K + 1 as η tends to 2."""
    text = """
        claim c
        problem quadratic
        real η in (0, 2)
        integer K >= 1
        run gd(step = η/L, steps = K)
        show r[K] <= L*x0^2/(4*K*η + 2)"""
    said = " ".join(severity(chungcheck.check(chungcheck.parse(text), points=2000), Budget(points=2000)))
    assert float(re.search(r"([\d.e+]+) at K = 4,000", said)[1]) == pytest.approx(16_001, rel=0.01)
    assert "still fails with the larger side multiplied by 1,000,000." in said


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("x - (y - 1)", "x - (y - 1)"),
        ("(-x)^2 + -x^2", "( - x)^{2} + ( - x^{2})"),
        ("(x/y)^2", r"\left(\frac{x}{y}\right)^{2}"),
        ("(x^y)^2", "(x^{y})^{2}"),
        ("x^(1/y*x)", r"x^{(1 / y)\,x}"),
        ("x^(1/(2*y))", r"x^{1 / (2\,y)}"),
        ("2*3*(1/2)", r"2 \cdot 3 \cdot \frac{1}{2}"),
        ("1e-9^x", "(10^{ - 9})^{x}"),
        ("alpha*β2*a[1]^2", r"{\alpha}\,{\beta}_{2}\,a_{1}^{2}"),
        ("sum(a[i] + 1 for i in 0..3)*x", r"\left(\sum_{i = 0}^{3} (a_{i} + 1)\right)\,x"),
    ],
)
def test_brackets_keep_the_meaning(typed, latex):
    claim = chungcheck.parse(f"claim c\nreal x, y, alpha, β2\nsequence a\nshow {typed} <= 0")
    side = claim.shows[0].condition.args[0]
    assert Typesetter(claim, Latex()).formula(side).removeprefix(r"$\displaystyle ").strip("$") == latex


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("a₁", "a_{1}"),
        ("α₁₂", r"{\alpha}_{12}"),
        ("cₖ", "c_{k}"),
        ("Lₘₐₓ", r"L_{\mathit{max}}"),
        ("x0_1", r"\mathit{x0}_{1}"),
        ("y₀", r"\mathit{y0}"),  # the claim has a sequence y
        ("𝐾", "K"),
        ("𝜂", r"{\eta}"),
        ("ℒ", r"\mathcal{L}"),
        ("x\u0302₁", r"\hat{x}_{1}"),
        ("ᾱ", r"\bar{{\alpha}}"),
    ],
)
def test_a_pasted_name_is_set_as_it_looks(name, latex):
    claim = chungcheck.parse(f"claim c\nreal {name}\nsequence y\nshow {name} <= y[0]")
    assert Typesetter(claim, Latex()).formula(claim.shows[0].condition.args[0]) == f"${latex}$"


def test_two_names_are_never_set_alike():
    claim = chungcheck.parse(
        "claim c\nreal alpha, α, x1, x_1, y0\nsequence y\nshow alpha + α + x1 + x_1 + y0 + y[0] <= 0"
    )
    formula = Typesetter(claim, MathML()).lines()[-1].formula
    assert re.findall("<mi>(.*?)</mi>", formula) == ["alpha", "α", "x1", "x_1", "y0", "y"]


def test_the_whole_catalogue_is_well_formed_mathml():
    from chungcheck import catalogue

    arity = {"mfrac": 2, "msub": 2, "msup": 2, "munder": 2, "msubsup": 3, "munderover": 3}
    for claim in catalogue.claims():
        markup = "".join(line.formula for line in Typesetter(claim, MathML()).lines()).replace("<wbr>", "")
        tree = ElementTree.fromstring(f"<p>{markup}</p>")
        assert all(len(node) == arity[node.tag] for node in tree.iter() if node.tag in arity), claim.id


def test_only_the_values_that_are_shown_are_written(monkeypatch):
    written = []
    monkeypatch.setattr(words, "number_text", lambda value: written.append(value) or str(value))
    point = {("a", k): Fraction(k) for k in range(1000)}
    text = words.point_text(one_line("sequence a; show a[0] > 0"), point)
    assert text.endswith("a[5] = 5, ... (1,000 elements of a in all), a[999] = 999")
    assert written == [0, 1, 2, 3, 4, 5, 999]


def test_a_sequence_that_only_an_empty_sum_names_is_not_drawn(tmp_path):
    show = "show sum(a[k] for k in 0..9) + sum(b[k] for k in 1..0) <= 10"
    assert report(tmp_path, f"claim c\nsequence a, b in [0, 1]\n{show}") == 0
    assert "data:image/svg+xml" in read(tmp_path / "out/index.html")
