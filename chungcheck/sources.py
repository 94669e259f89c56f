"""Finding the claims that a path, a folder or an id stands for."""

import os
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from chungcheck import catalogue
from chungcheck.language.claim import Claim, Range
from chungcheck.language.errors import ClaimError
from chungcheck.language.points import Values, read_point
from chungcheck.language.reader import read_each, read_file
from chungcheck.language.runs import Own
from chungcheck.language.tree import lift


def files_in(source: str | Path) -> list[str | Path]:
    return [*sorted(Path(source).rglob("*.claim"))] or [source] if os.path.isdir(source) else [source]


def claims_in(source: str | Path, own: Own | None = None, id: str | None = None) -> list[Claim]:
    """A file, `FILE::ID`, an id of the catalogue, or the part of some ids before a `-` or their final letter.

    Of a file that has a claim `id`, only that one is read.
    """
    path, name = Path(source), str(source)
    if os.path.isfile(path):  # unlike Path.is_file, it takes a name that is too long
        if claims := read_file(path, own, id):
            return claims
        raise ClaimError(f"{path} has no claim in it", hint="start one with `claim my-lemma`")
    file, _, id = name.rpartition("::")
    if os.path.isfile(file):
        return [one(claims_in(file, own, id), id)]
    if name in catalogue.files():
        return [catalogue.claim(name)]
    if "\n" in name.strip():
        hint = "in Python, pass `chungcheck.parse(text)`; for a command, save it as a .claim file"
        raise ClaimError("this is the text of a claim, where a file or an id is needed", hint=hint)
    if os.path.isdir(path):
        raise ClaimError(f"there is no .claim file in {path}")
    if family := [id for id in catalogue.files() if name and _in_family(id, name)]:
        return [catalogue.claim(id) for id in family]
    close = get_close_matches(name, [*catalogue.files(), *map(str, Path().glob("*.claim"))], 1)
    hint = f"did you mean `{close[0]}`?" if close else "`chungcheck list` shows the ids"
    raise ClaimError(f"`{name}` is neither a file nor an id of the catalogue", hint=hint)


def each_in(source: str | Path) -> Sequence[Claim | ClaimError]:
    """As `claims_in`, with its error in the place of each claim that cannot be read."""
    try:
        found = list(read_each(Path(source))) if os.path.isfile(source) else []
        return found or claims_in(source)
    except ClaimError as error:
        return [error]


def claims_under(source: str | Path) -> list[Claim]:
    """As `claims_in`, for a folder too."""
    return [claim for file in files_in(source) for claim in claims_in(file)]


def _in_family(id: str, name: str) -> bool:
    rest = id.removeprefix(name).partition("-")[0]
    return id.startswith(name) and (not rest or (len(rest) == 1 and rest.isalpha() and name[-1].isdigit()))


def one(claims: list[Claim], id: str | None = None) -> Claim:
    chosen = [claim for claim in claims if id in (None, claim.id)]
    if len(chosen) != 1:
        ids = ", ".join(claim.id for claim in claims)
        hint = (
            f"name one of {ids}: `id=ID` in Python, PATH::ID in a command" if ids else "start with `claim ID`"
        )
        raise ClaimError("one claim is needed", hint=hint)
    return chosen[0]


def pinned(claim: Claim, values: Values) -> Claim:
    point = read_point(claim, values)
    if any(index is not None for _, index in point):
        raise ClaimError("only a variable can be pinned", hint="write `assume a[0] = 1` in the file")
    boxes = {name: Range(lift(value), lift(value), False, False) for (name, _), value in point.items()}
    known = tuple(other for other in claim.known if point.items() <= dict(other).items())
    return replace(claim.searched_in(boxes), known=known)
