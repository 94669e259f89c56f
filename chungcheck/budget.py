"""How long a search may go on."""

import math
from dataclasses import dataclass, replace

from chungcheck.language.errors import ClaimError

PROVING = 10.0
_OVERTIME, _OVERTIME_SHARE = 0.8, 0.15  # so that the seconds that were asked for hold within 1 s or 20%


class OutOfTime(Exception):
    """A run was cut short, and shows nothing."""


@dataclass(frozen=True)
class Budget:
    """The search ends with whichever runs out first."""

    seconds: float = math.inf
    points: float = math.inf
    seed: int = 0
    wide: bool = False  # wider ranges and longer horizons
    error_level: float = 1e-6  # the chance that a statistical test may take of doubting a true claim
    proving: float = 0  # seconds for the prover, after the search
    overtime: float = math.inf  # further seconds, for long runs without which there is no verdict

    def __post_init__(self) -> None:
        if not (self.seconds > 0 and self.points >= 1 and self.seed >= 0) or self.points % 1 > 0:
            raise ClaimError(
                "seconds must be above 0, points a whole number from 1, and the seed not negative"
            )

    def part(self, share: float) -> Budget:
        points = math.ceil(self.points * share) if self.points < math.inf else math.inf
        return replace(self, seconds=self.seconds * share, points=points)


def budget_for(
    claims: int, seconds: float | None, points: int | None, seed: int, prove: bool = False
) -> Budget:
    """By default a few claims get 3 s each, and many share about a minute. Only given seconds cut a run short."""
    overtime = math.inf if seconds is None else max(_OVERTIME, _OVERTIME_SHARE * seconds)
    if seconds is None and points is None:
        seconds = min(3.0, max(0.3, 60 / max(claims, 1)))
    proving = max(PROVING, seconds or 0) if prove else 0
    return Budget(
        math.inf if seconds is None else seconds,
        math.inf if points is None else points,
        seed,
        proving=proving,
        overtime=overtime,
    )
