"""Splitting text into statements: comments, continuation lines, keywords and labels."""

import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

from chungcheck.language import limits
from chungcheck.language.characters import rows_of
from chungcheck.language.errors import MOST_ERRORS, ClaimError, Place, together

DECLARATIONS = ("real", "integer", "sequence", "nondecreasing", "nonincreasing", "random")
QUANTIFIED = ("assume", "show", "invariant")
SETUPS = ("problem", "run", "draws")
PROSE = ("title", "source", "note")
KEYWORDS = (
    *("claim", "use", "let", "search", "expect", "known", "variant", "drop", "replace"),
    *QUANTIFIED,
    *SETUPS,
    *DECLARATIONS,
    *PROSE,
)
_WORD = re.compile(r"\s*(\w*)")
_LABEL = re.compile(r"\s*(\w[\w.\-]*)\s*:(?!=)")


@dataclass(frozen=True)
class Line:
    """One statement. What has been consumed of `text` is blanked, so that columns stay true."""

    file: str
    number: int
    original: tuple[str, ...]
    text: str
    keyword: str = ""
    label: str = ""

    def at(self, offset: int | None = None) -> Place:
        """The place of an offset in `text`; by default, of what comes next."""
        if offset is None:
            offset = len(self.text) - len(self.text.lstrip()) if self.text.strip() else 0
        row = self.text.count("\n", 0, offset)
        column = offset - self.text.rfind("\n", 0, offset)
        return Place(self.file, self.number + row, column, self.original[row])

    @property
    def next_word(self) -> str:
        return "".join(_WORD.findall(self.text)[:1])

    @property
    def words(self) -> str:
        return " ".join(self.text.split())

    @cached_property
    def handle(self) -> str:
        """What a variant calls this line: its label, the name that it declares, or a keyword such as `run`."""
        if self.keyword in SETUPS:
            return self.keyword
        if self.keyword not in ("let", *DECLARATIONS):
            return self.label
        return next((word for word in re.findall(r"\w+", self.text) if word not in DECLARATIONS), "")

    def skip(self, end: int) -> Line:
        return replace(self, text=re.sub(r"\S", " ", self.text[:end]) + self.text[end:])

    def skip_word(self) -> Line:
        return self.skip(self.text.index(self.next_word) + len(self.next_word))

    def opened(self) -> Line:
        """With its keyword and label read."""
        keyword = self.next_word
        if keyword not in KEYWORDS:
            close = get_close_matches(keyword.lower(), KEYWORDS, 1)
            hint = f"did you mean `{close[0]}`?" if close else "indent a line that continues the one before"
            raise ClaimError(f"a statement cannot start with `{self.words.split()[0][:40]}`", self.at(), hint)
        line = replace(self.skip_word(), keyword=keyword)
        label = _LABEL.match(line.text) if keyword in QUANTIFIED else None
        return replace(line.skip(label.end()), label=label[1]) if label else line


def split_statements(text: str, file: str) -> list[Line]:
    if "\0" in text:
        raise ClaimError(f"{file} is not UTF-8 text", hint="save it as UTF-8, not as UTF-16")
    rows = rows_of(text)
    code = [row.partition("#")[0].rstrip() for row in rows]
    filled = [number for number, row in enumerate(code) if row]
    # Text in a Python string is often indented as a whole.
    margin = min((len(code[number]) - len(code[number].lstrip()) for number in filled), default=0)
    starts = [number for number in filled if number == filled[0] or not code[number][margin].isspace()]
    if len(starts) > limits.FILE_STATEMENTS:
        raise ClaimError(f"{file} has more than the limit of {limits.FILE_STATEMENTS:,} statements")
    lines, errors = [], []
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        line = Line(file, start + 1, tuple(rows[start:end]), "\n".join(code[start:end]).rstrip())
        if len(line.text) > limits.STATEMENT_CHARACTERS:
            raise ClaimError(f"a statement may have {limits.STATEMENT_CHARACTERS:,} characters", line.at())
        try:
            lines.append(_checked_for_indented_statements(line.opened()))
        except ClaimError as error:
            errors.append(error)
            if len(errors) == MOST_ERRORS:
                break
    if errors:
        raise together(errors)
    return lines


def _checked_for_indented_statements(line: Line) -> Line:
    """Prose takes any words, so it would silently swallow an assumption that was indented by accident."""
    formula = r"(?m)^[^\S\n]+((assume|show|let|real|integer|sequence)\s.*([<>=≤≥⩽⩾∈]|\bin\s*[\[(]))"
    if line.keyword not in PROSE or "\n" not in line.text:
        return line
    if swallowed := re.compile(formula).search(line.text, line.text.find("\n") + 1):
        message = f"this line is indented, so it would be part of the `{line.keyword}` above"
        raise ClaimError(message, line.at(swallowed.start(1)), "start a statement in the first column")
    return line
