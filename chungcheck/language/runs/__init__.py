"""The statements `problem`, `run` and `draws`, which stand for ordinary unknowns, `let`s and recursions."""

from chungcheck.language.runs.statements import Own, Runs

__all__ = ["Own", "Runs"]
