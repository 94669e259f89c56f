"""How large an input may be. docs/language.md lists the same numbers."""

import sys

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

# Tree walks take a few frames for each level of NESTING, and elements that read elements stack them.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))
# A point next to a bound such as 2^-40000 is written out in full.
if 0 < sys.get_int_max_str_digits() < 100_000:
    sys.set_int_max_str_digits(100_000)
