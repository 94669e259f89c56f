"""How large an input may be. docs/language.md lists the same numbers."""

import sys

FILE_BYTES = 1_000_000
STATEMENT_CHARACTERS = 20_000
USE_DEPTH = 16
STATEMENTS = 500
LITERAL_DIGITS = 1_000
NESTING = 200
EXPANDED_NODES = 20_000
HORIZON = 10**7

# Tree walks take a few frames for each level of NESTING, and elements that read elements stack them.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))
