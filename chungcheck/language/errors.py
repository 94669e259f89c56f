"""Messages that point at a place in a claim file."""

from collections.abc import Sequence
from dataclasses import dataclass

MOST_ERRORS = 5  # that are reported together


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    column: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        start = max(self.column - 100, 0)
        shown = "".join(c if c.isprintable() else " " for c in self.text[start : start + 200])
        return f"    {shown}\n    {' ' * (self.column - 1 - start)}^"


class ClaimError(ValueError):
    """Input that cannot be read or checked. `str()` gives the whole message for a person."""

    def __init__(self, message: str, place: Place | None = None, hint: str = "") -> None:
        super().__init__(message, place, hint)
        self.message, self.place, self.hint = message, place, hint
        self.further: Sequence[ClaimError] = ()  # in later lines

    def __str__(self) -> str:
        return "\n".join(error.alone() for error in (self, *self.further))

    def alone(self) -> str:
        lines = [f"error: {self.message}"]
        if self.place:
            lines = [f"{self.place}: {lines[0]}", self.place.excerpt()]
        return "\n".join([*lines, f"hint: {self.hint}"] if self.hint else lines)


def together(errors: Sequence[ClaimError]) -> ClaimError:
    """The first, carrying the others."""
    errors[0].further = errors[1:]
    return errors[0]
