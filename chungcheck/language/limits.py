"""How large an input may be. docs/language.md lists the same numbers."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

FILE_BYTES = 1_000_000  # with the files that it uses
FILE_STATEMENTS = 20_000  # a shared line counts once for each claim, here and in FILE_BYTES
USE_DEPTH = 16
STATEMENTS = 500
NAMES = 1_000
CLAIM_CHARACTERS = 50_000
STATEMENT_CHARACTERS = 20_000
LITERAL_DIGITS = 1_000
NESTING = 200
OPERATIONS = 20_000
CLAIM_OPERATIONS = 200_000
HORIZON = 10**7


@contextmanager
def headroom() -> Iterator[None]:
    """Raises Python's own limits to match, and puts them back. Each way into the package passes through here."""
    frames, digits = sys.getrecursionlimit(), sys.get_int_max_str_digits()
    # Tree walks take a few frames for each level of NESTING, and elements that read elements stack them.
    sys.setrecursionlimit(max(frames, 10_000))
    # A point next to a bound such as 2^-40000 is written out in full. 0 stands for no limit.
    sys.set_int_max_str_digits(digits and max(digits, 100_000))
    try:
        yield
    finally:
        sys.setrecursionlimit(frames)
        sys.set_int_max_str_digits(digits)
