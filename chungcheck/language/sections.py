"""Gathering the statements of each claim: `use`, shared lines and variants."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from chungcheck.language import limits
from chungcheck.language.errors import ClaimError, Place
from chungcheck.language.lines import DECLARATIONS, PROSE, Line, split_statements

_USE_BYTES = 500  # what opening a file counts for, so that empty ones reach the limit too


@dataclass
class Section:
    """The statements of one claim."""

    id: str
    place: Place
    lines: list[Line] = field(default_factory=list)


class _Allowance:
    """What is left of the limits on one file."""

    def __init__(self, counting: str) -> None:
        self.counting, self.characters, self.statements = counting, 0, 0

    def spend(self, characters: int, statements: int, place: Place | None) -> None:
        self.characters += characters
        self.statements += statements
        if self.characters > limits.FILE_BYTES or self.statements > limits.FILE_STATEMENTS:
            most = f"{limits.FILE_BYTES:,} characters and {limits.FILE_STATEMENTS:,} statements"
            raise ClaimError(f"a file may have {most}, {self.counting}", place, "split it into several files")


def read_text(path: Path, place: Place | None = None) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
        if len(data) > limits.FILE_BYTES:
            raise ClaimError(f"{path} is larger than the limit of {limits.FILE_BYTES:,} bytes", place)
        return data.decode("utf-8")
    except OSError as error:
        raise ClaimError(f"cannot read {path}: {error.strerror}", place) from None
    except UnicodeDecodeError as error:
        row = error.object.count(b"\n", 0, error.start) + 1
        hint = "save it as UTF-8, not as UTF-16 or a Windows code page"
        raise ClaimError(f"{path}:{row}: the file is not UTF-8 text", place, hint) from None


def _used_path(line: Line, folder: Path, chain: tuple[Path, ...]) -> Path:
    quoted = re.fullmatch(r'\s*["“]([^"”]+)["”]', line.text)
    if not quoted:
        raise ClaimError("`use` takes a path in double quotes", line.at(), 'write use "constants.inc"')
    path = folder / quoted[1].replace("\\", "/")  # as Windows copies it
    if not os.path.isfile(path):  # unlike Path.is_file, it takes a name that is too long
        raise ClaimError(f"there is no file {path}", line.at(), "the path is relative to this file")
    if path.resolve() in chain:
        raise ClaimError(f"{quoted[1]} uses itself", line.at())
    if len(chain) >= limits.USE_DEPTH:
        raise ClaimError(f"`use` may nest {limits.USE_DEPTH} files deep", line.at())
    return path


def _with_used_files(
    lines: list[Line], folder: Path, chain: tuple[Path, ...], left: _Allowance
) -> Iterator[Line]:
    for line in lines:
        if line.keyword != "use":
            yield line
            continue
        path = _used_path(line, folder, chain)
        text = read_text(path, line.at())
        used = split_statements(text, str(path))
        left.spend(len(text) + _USE_BYTES, len(used), line.at())
        for inner in _with_used_files(used, path.parent, (*chain, path.resolve()), left):
            if inner.keyword == "claim":
                hint = "move what the claims share to a file without a `claim` line"
                raise ClaimError("a file that is used by another cannot start a claim", line.at(), hint)
            yield inner


def sections(text: str, file: str, folder: Path) -> list[Section]:
    """The claims of a file, each with all the statements that belong to it."""
    left = _Allowance("counting each file that it uses")
    left.spend(len(text), 0, None)
    shared: list[Line] = []
    found: dict[str, Section] = {}
    target = shared
    for line in _with_used_files(split_statements(text, file), folder, (), left):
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
    left = _Allowance("counting a shared line once for each claim")
    done: dict[str, Section] = {}
    for section in found.values():
        _check_length(section, [*shared, *section.lines])
        lines = _edited(shared, section.lines, done)
        _check_length(section, lines)
        edits = sum(line.keyword in ("drop", "replace") for line in section.lines)  # each reads every line
        left.spend(sum(len(line.text) for line in lines), len(lines) * (1 + edits // 10), section.place)
        done[section.id] = replace(section, lines=lines)
    return list(done.values())


def _check_length(section: Section, lines: list[Line]) -> None:
    formulas = sum(len(line.text) for line in lines if line.keyword not in PROSE)
    if len(lines) > limits.STATEMENTS or formulas > limits.CLAIM_CHARACTERS:
        most = f"{limits.STATEMENTS} statements and {limits.CLAIM_CHARACTERS:,} characters of formulas"
        raise ClaimError(f"a claim may have {most}", section.place)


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
    return lines


def _position(lines: list[Line], handle: str, edit: Line) -> int:
    handles = [line.handle for line in lines]
    if not handle or handles.count(handle) != 1:
        hint = f"the labels and names are: {', '.join(filter(None, handles))}"
        raise ClaimError(f"`{handle}` must be the label or the name of exactly one line", edit.at(), hint)
    return handles.index(handle)
