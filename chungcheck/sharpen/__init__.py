"""Can the statement be better? Its best constants, the hypotheses that it needs, and what repairs it."""

from chungcheck.sharpen.questions import Sharpening, sharpen

__all__ = ["Sharpening", "sharpen"]
