"""The findings of a campaign, as a report reads them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from chungcheck import saved
from chungcheck.language.errors import ClaimError
from chungcheck.result import Verdict


@dataclass(frozen=True)
class FuzzedClaim:
    verdict: Verdict
    points: int
    longest: float
    tightness: float | None
    counterexample: dict[str, str] | None


@dataclass(frozen=True)
class Fuzzed:
    """What `fuzz --json` printed."""

    runs: int
    seconds: float
    claims: dict[tuple[str, str], FuzzedClaim]  # by id and meaning

    @classmethod
    def read(cls, path: Path) -> Self:
        document = saved.read_json(path)
        try:
            claims = {
                (record["id"], record["meaning"]): FuzzedClaim(
                    Verdict(record["verdict"]),
                    int(record["points"]),
                    float(record["longest"]),
                    record["tightness"] and float(record["tightness"]),
                    record["counterexample"] and dict(record["counterexample"]),
                )
                for record in document["results"]
            }
            return cls(int(document["campaign"]["runs"]), float(document["campaign"]["seconds"]), claims)
        except KeyError, TypeError, ValueError:
            raise ClaimError(f"{path} is not the output of `chungcheck fuzz --json`") from None
