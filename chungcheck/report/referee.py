"""A counterexample as a paragraph of LaTeX for a referee report. It needs amsmath alone."""

from collections.abc import Iterator
from itertools import groupby

from chungcheck.language.claim import Statement
from chungcheck.language.printing import number_text
from chungcheck.report.entry import Entry
from chungcheck.report.markup import latex_text
from chungcheck.report.notation import Latex
from chungcheck.report.rendering import render
from chungcheck.report.typeset import Typesetter
from chungcheck.report.words import sides_text
from chungcheck.result import Violation

_LISTED = 40  # elements of one sequence


def paragraph(entry: Entry, found: Violation) -> str:
    claim, outcome, reading = entry.claim, found.outcome, found.reading
    assert isinstance(outcome.line, Statement)
    setter = Typesetter(claim, Latex())
    return render(
        "paragraph.tex",
        entry=entry,
        lines=setter.lines(outcome.line),
        values=list(_values(setter, found)),
        recursive=any(
            unknown.sequence and statement.condition.args[0].name == name
            for name, unknown in claim.unknowns.items()
            for statement in claim.assumptions
        ),
        indices=[setter.value((name, None), str(index)) for name, index in outcome.indices.items()],
        link=setter.formula(outcome.link)
        if outcome.link and outcome.link is not outcome.line.condition
        else "",
        sides=[*map(setter.number, sides_text(reading))] if reading else [],
        tied=bool(reading and not reading.margin),
    )


def _values(setter: Typesetter, found: Violation) -> Iterator[str]:
    point, names = found.outcome.point, [*setter.claim.unknowns]
    keys = sorted(point, key=lambda key: (key[1] is not None, names.index(key[0]), key[1] or 0))
    for name, group in groupby(keys, key=lambda key: key[0]):
        values = [setter.value(key, number_text(point[key])) for key in group]
        indices = [index or 0 for other, index in keys if other == name]
        unbroken = indices[-1] - indices[0] + 1 == len(indices) > 3
        if unbroken and len({point[name, index] for index in indices}) == 1:
            values = [f"{values[0]} and the same up to {values[-1]}"]
        elif len(values) > _LISTED:
            values[5:-1] = [latex_text(f"… (the script lists all {len(values):,} values of {name}) …")]
        yield from values
    yield from map(setter.formula, found.starts)
