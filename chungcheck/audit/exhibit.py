"""A table or a figure that is computed, not claimed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

lazy from matplotlib.figure import Figure


@dataclass(frozen=True)
class Exhibit:
    """All of its text is plain. `draw` fills an empty matplotlib figure."""

    id: str
    title: str
    caption: str
    heads: Sequence[str]
    rows: Sequence[Sequence[str]]
    draw: Callable[[Figure], None] | None = None
