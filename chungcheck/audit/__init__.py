"""The computed tables and figures of the works that the catalogue audits."""

from collections.abc import Callable

from chungcheck.audit.exhibit import Exhibit

__all__ = ["Exhibit", "exhibits"]

_MAKERS: list[Callable[[], Exhibit]] = []


def exhibits() -> list[Exhibit]:
    """Computed afresh, in a few seconds."""
    return [make() for make in _MAKERS]
