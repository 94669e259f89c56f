"""The computed tables and figures of the works that the catalogue audits."""

from collections.abc import Callable

from chungcheck.audit import looseness
from chungcheck.audit.chung_adaptivity import landscape_adaptivity, noise_adaptivity
from chungcheck.audit.chung_figures import figure_1, figure_2
from chungcheck.audit.exhibit import Exhibit

__all__ = ["Exhibit", "exhibits"]

_MAKERS: list[Callable[[], Exhibit]] = [
    figure_1,
    figure_2,
    landscape_adaptivity,
    noise_adaptivity,
    looseness.staleness,
    looseness.rate,
    looseness.constant,
]


def exhibits() -> list[Exhibit]:
    """Computed afresh, in a few seconds."""
    return [make() for make in _MAKERS]
