"""From an exact point to an outcome. Nothing else can build a counterexample."""

from chungcheck.certify.judge import Outcome, Status
from chungcheck.certify.precision import certify

__all__ = ["Outcome", "Status", "certify"]
