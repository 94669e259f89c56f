"""Numbers and points in a few characters, for every kind of report."""

import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import groupby

from mpmath import mp

from chungcheck.domain.room import magnitude, rounded
from chungcheck.language.claim import Claim, Key, key_text
from chungcheck.language.points import named
from chungcheck.language.printing import number_text
from chungcheck.numerics.arithmetic import Number
from chungcheck.numerics.measure import Reading
from chungcheck.result import Estimate, Peak, RateReading

_LISTED = 8  # elements of one sequence


def ratio_text(value: float | None) -> str:
    """With enough digits to tell it from 1, up to a point."""
    if value is None:
        return "-"
    distance = abs(value - 1)
    return f"{value:.{min(max(4, 2 - math.floor(math.log10(distance))), 12 if value > 1 else 6) if distance else 4}g}"


def peak_text(peak: Peak) -> str:
    return "~" * (not peak.confirmed) + ratio_text(peak.value)


def sides_text(reading: Reading) -> tuple[str, str]:
    """The left and the right side, with enough digits to tell them apart."""
    digits = min(8 - math.floor(math.log10(abs(reading.margin) or 1)), 60)
    sides = mp.nstr(reading.small, digits), mp.nstr(reading.large, digits)
    return (sides[1], sides[0]) if ">" in reading.link.op else sides


def short(value: Number) -> str:
    return str(mp.nstr(value, 7)).removesuffix(".0")


def _about(value: Fraction) -> str:
    """As `short`, but 1.99999999 is not 2, which may lie outside its range."""
    with mp.workdps(30):
        near, number = rounded(value, 3), mp.fdiv(*value.as_integer_ratio())
        if value == near or rounded(value, 7) != near:
            return short(number)
        if (digits := magnitude(value) - magnitude(value - near) + 2) <= 17:
            return str(mp.nstr(number, digits))
        gap = mp.nstr(mp.fdiv(*abs(value - near).as_integer_ratio()), 2)
        return f"{short(number)} {'+' if value > near else '-'} {gap}"


def indices_text(indices: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {index}" for name, index in indices.items())


def at_text(indices: Mapping[str, int]) -> str:
    """To follow a verb."""
    return f" at {indices_text(indices)}" if indices else ""


def ties_text(ties: int) -> str:
    return f"{ties:,} of the points that were checked exactly had a tie: sides that 2,048 bits cannot tell apart."


def horizon_text(longest: float) -> str:
    return f"{longest:,.0f}" if longest else ""


def where_text(claim: Claim, peak: Peak) -> str:
    return ", ".join(filter(None, [indices_text(peak.indices), point_text(claim, peak.point, exact=False)]))


def point_text(claim: Claim, point: Mapping[Key, Fraction], exact: bool = True) -> str:
    parts = []
    for name, group in groupby(named(claim, point).items(), key=lambda item: item[0].partition("[")[0]):
        # An exact value may have thousands of digits, so it is written only if it is shown.
        listed = [(key, value if exact else _about(value)) for key, value in group]
        items = listed if len(listed) <= _LISTED else _merged(name, listed)
        shown = items if len(items) <= _LISTED else [*items[: _LISTED - 2], items[-1]]
        parts += [f"{key} = {v if isinstance(v, str) else number_text(v)}" for key, v in shown]
        if shown is not items:
            parts.insert(-1, f"... ({len(listed):,} elements of {name} in all)")
    return ", ".join(parts)


def _merged[V](name: str, elements: list[tuple[str, V]]) -> list[tuple[str, V]]:
    """With `a[1..75]` for neighbours that are equal."""
    indexed = [(int(key[len(name) + 1 : -1]), value) for key, value in elements]
    return [
        (f"{name}[{first}..{last}]" if last > first else f"{name}[{first}]", value)
        for first, last, value in equal_runs(indexed)
    ]


def equal_runs[V](elements: Iterable[tuple[int, V]]) -> Iterator[tuple[int, int, V]]:
    """The first index, the last index and the value of each stretch of neighbours that are equal."""
    for (_, value), group in groupby(
        enumerate(elements), key=lambda item: (item[1][0] - item[0], item[1][1])
    ):
        indices = [index for _, (index, _) in group]
        yield indices[0], indices[-1], value


def estimate_text(estimate: Estimate) -> str:
    value = f"{round(estimate.value, 3) + 0.0:.3f}" if abs(estimate.value) < 1e4 else f"{estimate.value:.3g}"
    return (
        f"{value} ± {max(estimate.resolution, 0.001):.3f}" if estimate.settled else f"{value} (not settled)"
    )


def rate_rows(reading: RateReading) -> list[tuple[str, str]]:
    """The fit of one rate, as labels and values."""
    rows = [("at", ", ".join(f"{key_text(key)} = {value:.4g}" for key, value in reading.point.items()))]
    if (measured := reading.measured) and (claimed := reading.claimed) and (excess := reading.excess):
        rows += [
            ("power", f"{estimate_text(measured.power)}; the rate has {estimate_text(claimed.power)}"),
            (
                "power of the logarithm",
                f"{estimate_text(measured.log_power)}; the rate has {estimate_text(claimed.log_power)}",
            ),
            ("excess power, logarithm as claimed", estimate_text(excess.power_alone)),
            ("excess logarithm, power as claimed", estimate_text(excess.log_power_alone)),
        ]
    if reading.drift is not None:
        first, last = reading.horizons[-4], reading.horizons[-1]
        rows.append(("drift of the ratio", f"{drift_text(reading)} from {first:,.0f} to {last:,.0f}"))
    return [row for row in rows if row[1]]


def drift_text(reading: RateReading) -> str:
    return "" if reading.drift is None else f"×{reading.drift:.4g}"
