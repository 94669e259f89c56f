"""Messages that point at a place in a claim file."""

from dataclasses import dataclass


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

    def __str__(self) -> str:
        lines = [f"error: {self.message}"]
        if self.place:
            lines = [f"{self.place}: {lines[0]}", self.place.excerpt()]
        return "\n".join([*lines, f"hint: {self.hint}"] if self.hint else lines)
