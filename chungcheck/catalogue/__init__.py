"""The built-in claims."""

import re
from functools import cache
from pathlib import Path

from chungcheck.language.claim import Claim
from chungcheck.language.reader import read_file

FOLDER = Path(__file__).parent


@cache
def files() -> dict[str, Path]:
    """The file of each id, found without parsing any formula."""
    paths = sorted(
        FOLDER.glob("*.claim"), key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(3), path.name)
    )
    return {id: path for path in paths for id in re.findall(r"(?m)^claim (\S+)", path.read_text("utf-8"))}


@cache
def _claims_in(path: Path) -> dict[str, Claim]:
    return {claim.id: claim for claim in read_file(path)}


def claim(id: str) -> Claim:
    return _claims_in(files()[id])[id]


def claims() -> list[Claim]:
    return [claim(id) for id in files()]
