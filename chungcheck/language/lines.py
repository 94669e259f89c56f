"""Splitting files into claims and statements: comments, continuation lines, `use` and variants."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from chungcheck.language import limits
from chungcheck.language.errors import ClaimError, Place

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

    @property
    def handle(self) -> str:
        """What a variant calls this line: its label, the name that it declares, or a keyword such as `run`."""
        if self.keyword in SETUPS:
            return self.keyword
        if self.keyword not in ("let", *DECLARATIONS):
            return self.label
        return next((word for word in re.findall(r"\w+", self.text) if word not in DECLARATIONS), "")

    def skip(self, end: int) -> "Line":
        return replace(self, text=re.sub(r"\S", " ", self.text[:end]) + self.text[end:])

    def skip_word(self) -> "Line":
        return self.skip(self.text.index(self.next_word) + len(self.next_word))

    def opened(self) -> "Line":
        """With its keyword and label read."""
        keyword = self.next_word
        if keyword not in KEYWORDS:
            close = get_close_matches(keyword.lower(), KEYWORDS, 1)
            hint = f"did you mean `{close[0]}`?" if close else "indent a line that continues the one before"
            raise ClaimError(f"a statement cannot start with `{self.words.split()[0][:40]}`", self.at(), hint)
        line = replace(self.skip_word(), keyword=keyword)
        label = _LABEL.match(line.text) if keyword in QUANTIFIED else None
        return replace(line.skip(label.end()), label=label[1]) if label else line


@dataclass
class Section:
    """The statements of one claim."""

    id: str
    place: Place
    lines: list[Line] = field(default_factory=list)


def read_text(path: Path, place: Place | None = None) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
        if len(data) > limits.FILE_BYTES:
            raise ClaimError(f"{path} is larger than the limit of {limits.FILE_BYTES:,} bytes", place)
        return data.decode("utf-8-sig")
    except OSError as error:
        raise ClaimError(f"cannot read {path}: {error.strerror}", place) from None
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1
        hint = "save it as UTF-8, not as UTF-16 or a Windows code page"
        raise ClaimError(f"{path}:{row}: the file is not UTF-8 text", place, hint) from None


def split_statements(text: str, file: str) -> list[Line]:
    if "\0" in text:
        raise ClaimError(f"{file} is not UTF-8 text", hint="save it as UTF-8, not as UTF-16")
    rows = re.split(r"\r\n?|\n", unicodedata.normalize("NFC", text.removeprefix("\ufeff")))
    code = [row.partition("#")[0].rstrip() for row in rows]
    filled = [number for number, row in enumerate(code) if row]
    # Text in a Python string is often indented as a whole.
    margin = min((len(code[number]) - len(code[number].lstrip()) for number in filled), default=0)
    starts = [number for number in filled if number == filled[0] or not code[number][margin].isspace()]
    lines = []
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        line = Line(file, start + 1, tuple(rows[start:end]), "\n".join(code[start:end]).rstrip())
        if len(line.text) > limits.STATEMENT_CHARACTERS:
            raise ClaimError(f"a statement may have {limits.STATEMENT_CHARACTERS:,} characters", line.at())
        lines.append(_checked_for_indented_statements(line.opened()))
    return lines


def _checked_for_indented_statements(line: Line) -> Line:
    """Prose takes any words, so it would silently swallow an assumption that was indented by accident."""
    formula = r"(?m)^[^\S\n]+((assume|show|let|real|integer|sequence)\s.*([<>=≤≥⩽⩾∈]|\bin\s*[\[(]))"
    swallowed = re.compile(formula).search(line.text, line.text.find("\n") + 1)
    if line.keyword in PROSE and "\n" in line.text and swallowed:
        message = f"this line is indented, so it would be part of the `{line.keyword}` above"
        raise ClaimError(message, line.at(swallowed.start(1)), "start a statement in the first column")
    return line


def _with_used_files(text: str, file: str, folder: Path, chain: tuple[Path, ...]) -> list[Line]:
    lines = []
    for line in split_statements(text, file):
        if chain and line.keyword == "claim":
            raise ClaimError("a file that is used by another cannot start a claim", line.at())
        if line.keyword != "use":
            lines.append(line)
            continue
        quoted = re.fullmatch(r'\s*["“]([^"”]+)["”]', line.text)
        if not quoted:
            raise ClaimError("`use` takes a path in double quotes", line.at(), 'write use "constants.inc"')
        path = folder / quoted[1]
        if path.resolve() in chain:
            raise ClaimError(f"{quoted[1]} uses itself", line.at())
        if len(chain) >= limits.USE_DEPTH:
            raise ClaimError(f"`use` may nest {limits.USE_DEPTH} files deep", line.at())
        if not path.is_file():
            raise ClaimError(f"there is no file {path}", line.at(), "the path is relative to this file")
        used = _with_used_files(read_text(path, line.at()), str(path), path.parent, (*chain, path.resolve()))
        if len(used) > limits.STATEMENTS:
            raise ClaimError(f"a claim may have {limits.STATEMENTS} statements", line.at())
        lines += used or [replace(line, keyword="")]  # an empty file counts towards the limit too
    return lines


def sections(text: str, file: str, folder: Path) -> list[Section]:
    """The claims of a file, each with all the statements that belong to it."""
    shared: list[Line] = []
    found: dict[str, Section] = {}
    target = shared
    for line in _with_used_files(text, file, folder, ()):
        if line.keyword != "claim":
            target.append(line)
            continue
        if not re.fullmatch(r"[\w.\-]+", line.words):
            hint = "an id has letters, digits, `.`, `-` and `_`; the lines below it are not indented"
            raise ClaimError("`claim` takes one id", line.at(), hint)
        if line.words in found:
            raise ClaimError(f"there is already a claim {line.words}", line.at())
        found[line.words] = Section(line.words, line.at())
        target = found[line.words].lines
    if shared and not found:
        raise ClaimError(
            "these statements belong to no claim", shared[0].at(0), "start with `claim my-lemma`"
        )
    for section in found.values():
        if len(shared) + len(section.lines) > limits.STATEMENTS:
            raise ClaimError(f"a claim may have {limits.STATEMENTS} statements", section.place)
    done: dict[str, Section] = {}
    for section in found.values():
        done[section.id] = replace(section, lines=_edited(shared, section.lines, done))
    return list(done.values())


def _edited(shared: list[Line], own: list[Line], earlier: dict[str, Section]) -> list[Line]:
    """Carry out `variant of`, `drop` and `replace`."""
    lines = list(shared)
    for line in own:
        if line.keyword == "variant":
            base = earlier.get(line.words.removeprefix("of "))
            if line is not own[0] or base is None:
                hint = "right below `claim`, write `variant of ID` with an earlier claim of this file"
                raise ClaimError("this `variant` has no claim to start from", line.at(), hint)
            lines = [old for old in base.lines if old.keyword not in ("expect", "known", "note")]
        elif line.keyword == "drop":
            for handle in line.words.split(","):
                del lines[_position(lines, handle.strip(), line)]
        elif line.keyword == "replace" and line.words:
            new = line.opened()
            position = _position(lines, new.handle, line)
            lines[position] = new
            if new.label and any(old.keyword in ("let", *DECLARATIONS) for old in own[: own.index(line)]):
                lines.append(lines.pop(position))  # below the new names, which it may use
        else:
            lines.append(line)
    return [line for line in lines if line.keyword]


def _position(lines: list[Line], handle: str, edit: Line) -> int:
    handles = [line.handle for line in lines]
    if not handle or handles.count(handle) != 1:
        hint = f"the labels and names are: {', '.join(filter(None, handles))}"
        raise ClaimError(f"`{handle}` must be the label or the name of exactly one line", edit.at(), hint)
    return handles.index(handle)
