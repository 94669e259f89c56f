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
from chungcheck.report.words import equal_runs, sides_text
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
        texts, values = {key[1]: number_text(point[key]) for key in group}, []
        for first, last, text in equal_runs((index or 0, text) for index, text in texts.items()):
            indices = [None] if None in texts else range(first, last + 1)
            if len(indices) > 3:
                values.append(
                    " and the same up to ".join(setter.value((name, i), text) for i in (first, last))
                )
            else:
                values += [setter.value((name, index), text) for index in indices]
        if len(values) > _LISTED:
            values[5:-1] = [latex_text(f"… (the script lists all {len(texts):,} values of {name}) …")]
        yield from values
    yield from map(setter.formula, found.starts)
