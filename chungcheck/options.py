"""The kinds of number that the options of the command line and of the pytest plugin take."""

import argparse
import math
from collections.abc import Callable


def _at_least(least: float, kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not a number of at least {least}")
        return value

    return number


SECONDS, MINUTES = _at_least(0.001, float), _at_least(0, float)
COUNT, SEED = _at_least(1, int), _at_least(0, int)
