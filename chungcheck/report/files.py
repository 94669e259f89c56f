"""The files of a report, by name, all made from one `Contents`."""

import json
from base64 import b64encode
from collections.abc import Iterator
from functools import partial
from typing import Any

from chungcheck import saved
from chungcheck.meaning import meaning
from chungcheck.report.contents import LEGEND, Contents
from chungcheck.report.entry import Entry
from chungcheck.report.markup import csv_table, latex_table
from chungcheck.report.notation import Latex, MathML
from chungcheck.report.plots import figure_png
from chungcheck.report.referee import paragraph
from chungcheck.report.rendering import render
from chungcheck.report.typeset import Typesetter
from chungcheck.report.words import peak_text

_CSV_HEADS = [
    "claim",
    "title",
    "source",
    "verdict",
    "expect",
    "measure",
    "of",
    "value",
    "confirmed",
    "points",
]


def files_of(contents: Contents) -> dict[str, bytes]:
    figures = {exhibit.id: figure_png(exhibit.draw) for exhibit in contents.exhibits if exhibit.draw}
    texts, paragraphs = {}, {}
    for entry in contents.entries:
        if (found := entry.result.simplest) and entry.dossier.script:
            stem = f"counterexamples/{entry.slug}"
            texts[f"{stem}.tex"] = paragraphs[entry.slug] = paragraph(entry, found)
            # With a dot in its name, no script can be imported in place of `mpmath` or `math`.
            texts[f"{stem}.check.py"] = entry.dossier.script
            texts[f"{stem}.json"] = _json(saved.document(entry.claim, found.outcome.point), indent=1)
    for name in ("index.html", "README.md", "tightness.md", "report.tex"):
        texts[name] = render(
            name,
            contents=contents,
            legend=LEGEND,
            paragraphs=paragraphs,
            figures=figures,
            peak_text=peak_text,
            data_url=_data_url,
            mathml=partial(Typesetter, notation=MathML()),
            latex=partial(Typesetter, notation=Latex()),
        )
    texts["tightness.tex"] = latex_table(contents.tightness.heads, contents.tightness.rows) + "\n"
    texts["tightness.csv"] = csv_table(
        _CSV_HEADS, [row for entry in contents.entries for row in _csv_rows(entry)]
    )
    # A line each, for diffs.
    records = ",\n".join(_json(_record(entry)).rstrip() for entry in contents.entries)
    texts["results.json"] = f'{{"results": [\n{records}\n]}}\n'
    files = {name: text.encode() for name, text in texts.items()}
    return files | {f"figures/{id}.png": png for id, png in figures.items()}


def _data_url(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def _json(document: object, indent: int | None = None) -> str:
    return json.dumps(document, indent=indent, ensure_ascii=False) + "\n"


def _record(entry: Entry) -> dict[str, Any]:
    claim = entry.claim
    return entry.result.to_json() | {
        "title": claim.title,
        "source": claim.source,
        "notes": claim.notes,
        "meaning": meaning(claim),
        "severity": entry.dossier.severity,
        "warnings": [],  # they name files of this machine, and a report is sent to others
    }


def _csv_rows(entry: Entry) -> Iterator[list[object]]:
    claim, result = entry.claim, entry.result
    first = [claim.id, claim.title, claim.source, str(result.verdict), claim.expect]
    yield [*first, "overall", "", result.tightness, None if result.tightness is None else 1, result.points]
    for kind, name, peak in entry.gauges():
        if kind != "overall":
            yield [claim.id, "", "", *first[3:], kind, name, peak.value, int(peak.confirmed), result.points]
