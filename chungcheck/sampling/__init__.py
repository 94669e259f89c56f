"""Claims about a mean or a probability that is estimated from random runs. They can be doubted, never refuted."""

from chungcheck.sampling.doubt import check_by_sampling

__all__ = ["check_by_sampling"]
