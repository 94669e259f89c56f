"""Sampling one instance: a small pilot, and a test on fresh draws at a stated error level."""

import math
from dataclasses import dataclass

import numpy as np

from chungcheck.language.errors import ClaimError
from chungcheck.language.points import named
from chungcheck.language.printing import number_text
from chungcheck.numerics.arithmetic import Undefined, Unresolved
from chungcheck.numerics.run import Missing, Point
from chungcheck.sampling.confidence import Array, best_cap, clopper_pearson, hoeffding
from chungcheck.sampling.experiment import Experiment, Mean
from chungcheck.sampling.samples import Samples

PILOT, TEST, MOST_TESTS = 256, 16_384, 8  # the tests share the error level equally
_ELEMENTS_AT_ONCE = 2**21
_REPLAYS, _ROUNDING = 8, 1e-6


@dataclass(frozen=True)
class Pilot:
    instance: Point
    mean: Mean
    bound: float
    estimate: float
    cap: float
    promise: float  # above 0 if a test should doubt the claim


class Trials:
    def __init__(
        self, experiment: Experiment, horizons: list[str], error_level: float, rng: np.random.Generator
    ) -> None:
        self.experiment, self.horizons, self.rng = experiment, horizons, rng
        self.error_level, self.level = error_level, error_level / MOST_TESTS
        self.runs = self.tests = self.instances = 0

    def pilot(self, instance: Point, deadline: float) -> Pilot | None:
        """Of the mean that seems most likely to break its bound. None if doubles give no estimate."""
        samples, pilots = Samples(self.experiment, instance, PILOT, self.rng, deadline), []
        for mean in self.experiment.means:
            values = _checked(samples, mean)
            if values is not None and math.isfinite(bound := _bound(samples, mean)):
                estimate = float(values.mean())
                cap, low = best_cap(np.minimum(values, 1e300), TEST, self.level)
                if mean.is_probability:
                    low = estimate - 2 * math.sqrt(estimate * (1 - estimate) / PILOT)
                promise = (low - bound) / (abs(low) + abs(bound)) if low or bound else -1
                pilots.append(Pilot(instance, mean, bound, estimate, cap, promise))
        self.runs, self.instances = self.runs + PILOT * bool(pilots), self.instances + bool(pilots)
        return max(pilots, key=lambda pilot: pilot.promise, default=None)

    def test(self, pilot: Pilot, deadline: float) -> list[str]:
        """The instance, the cap and the number of runs are all fixed before any of these draws.

        It returns the evidence against the claim, if there is any.
        """
        self.tests += 1
        mean, cap = pilot.mean, 1 if pilot.mean.is_probability else pilot.cap
        steps = max((int(pilot.instance.get((name, None), 1)) for name in self.horizons), default=1)
        batch = min(TEST, max(PILOT, 2 ** int(math.log2(_ELEMENTS_AT_ONCE / max(steps, 1)))))
        total = 0.0
        for _ in range(TEST // batch):
            samples = Samples(self.experiment, pilot.instance, batch, self.rng, deadline)
            if (drawn := _checked(samples, mean)) is None:
                return []
            values = np.minimum(drawn, cap)
            total += values.sum()
        self.runs += TEST
        if mean.is_probability:
            low, rule = clopper_pearson(round(total), TEST, self.level), "Clopper-Pearson"
        else:
            low, rule = hoeffding(total / TEST, cap, TEST, self.level), f"Hoeffding, capped at {cap:.4g}"
        if not low > pilot.bound + _ROUNDING * abs(pilot.bound):
            return []
        # Doubles can stall or cancel, so the runs that count most against the claim are done again.
        for run in np.argsort(-values, kind="stable")[:_REPLAYS].tolist():
            if not min(samples.replayed(mean, run), cap) >= values[run] * (1 - _ROUNDING):
                return []
        return [
            f"With {self.values(pilot)}, {TEST:,} fresh runs put the"
            f" {'probability' if mean.is_probability else 'mean'} of line {mean.show.place and mean.show.place.line}"
            f" above {low:.4g} ({rule}); its bound is {pilot.bound:.4g}.",
            f"This is statistical evidence at the error level {self.error_level:g}, not a certificate.",
        ]

    def values(self, pilot: Pilot) -> str:
        values = named(self.experiment.one_run, pilot.instance)
        return ", ".join(f"{name} = {number_text(value)}" for name, value in values.items())


def _bound(samples: Samples, mean: Mean) -> float:
    """nan if it is undefined, or if doubles cannot hold it."""
    try:
        bound = float(samples.of(mean.bound)[0])
        return bound if abs(bound) > 1e-290 or samples.value(mean.bound) == 0 else math.nan
    except Undefined, Unresolved, Missing:
        return math.nan


def _checked(samples: Samples, mean: Mean) -> Array | None:
    try:
        values = samples.of(mean.sample)
    except Undefined, Unresolved, Missing:
        return None
    if mean.is_probability and not np.isin(values, (0, 1)).all():
        raise ClaimError("`tail` must be 0 or 1 on each run", mean.show.place)
    return values if (values >= 0).all() else None
