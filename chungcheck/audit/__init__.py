"""The computed tables and figures of the works that the catalogue audits."""

from collections.abc import Callable

from chungcheck.audit import looseness
from chungcheck.audit.exhibit import Exhibit

__all__ = ["Exhibit", "exhibits"]

_MAKERS: list[Callable[[], Exhibit]] = [looseness.staleness, looseness.rate, looseness.constant]


def exhibits() -> list[Exhibit]:
    """Computed afresh, in a few seconds."""
    return [make() for make in _MAKERS]
