"""A claim's trajectory against its bound, and the figures of the audit."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from mpmath import mp

from chungcheck.numerics.arithmetic import Number

_DRAWN = 240  # points of one curve
_STYLE: Any = {"svg.fonttype": "none", "svg.hashsalt": "chungcheck", "text.parse_math": False, "font.size": 9}


@dataclass(frozen=True)
class Curve:
    label: str
    points: Sequence[tuple[float, Number]]
    bound: bool = False


def curves_svg(curves: Sequence[Curve], across: str, logarithmic: bool = False) -> str:
    """The logarithms are taken in mpmath, since values can be far outside the range of doubles."""
    values = [y for curve in curves for _, y in curve.points]
    scale = max(map(abs, values)) or 1
    positive = [y for y in values if y > 0]
    by_decades = min(values) >= 0 and len(positive) > 0.8 * len(values) and scale > 100 * min(positive)
    unit = 0 if by_decades or 1e-3 < scale < 1e5 else int(mp.floor(mp.log10(scale)))
    with rc_context(_STYLE):
        figure = Figure(figsize=(5.4, 2.7))
        axes = figure.add_axes((0.15, 0.16, 0.81, 0.71))
        for curve in curves:
            count = len(curve.points)
            kept = [
                curve.points[i] for i in sorted({round(n * (count - 1) / _DRAWN) for n in range(_DRAWN + 1)})
            ]
            axes.plot(
                [float(mp.log10(x)) if logarithmic else x for x, _ in kept],
                [
                    float((mp.log10(y) if y else mp.nan) if by_decades else y / mp.mpf(10) ** unit)
                    for _, y in kept
                ],
                "--" if curve.bound else "-",
                marker="x" if curve.bound and count < 40 else "." if count < 40 else "",
                color="#c2410c" if curve.bound else None,
                label=f" {curve.label}",  # matplotlib hides a label that starts with `_`
            )
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=by_decades))
        axes.yaxis.set_major_formatter("1e{x:.0f}" if by_decades else "{x:.8g}" + f"e{unit}" * bool(unit))
        axes.xaxis.set_major_formatter("1e{x:g}" if logarithmic else "{x:g}")
        axes.set_xlabel(across)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, frameon=False)
        out = io.StringIO()
        figure.savefig(out, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    svg = out.getvalue()
    return re.sub(r"\s+", " ", svg[svg.index("<svg") :])


def figure_png(draw: Callable[[Figure], None]) -> bytes:
    figure, out = Figure(figsize=(9, 4), layout="constrained"), io.BytesIO()
    draw(figure)
    figure.savefig(out, format="png", dpi=110, metadata={"Software": None})
    return out.getvalue()
