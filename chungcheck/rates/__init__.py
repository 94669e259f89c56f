"""O(.) and Theta(.): long runs in doubles, and a fit. That is evidence, so a rate is never refuted."""

from chungcheck.rates.verdict import check_rates

__all__ = ["check_rates"]
