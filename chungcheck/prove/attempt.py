"""Running the prover in a process of its own, because z3 does not always stop at its time limit."""

import pickle
import subprocess
import sys
from dataclasses import dataclass, field
from fractions import Fraction

from chungcheck.language.claim import Claim, Key


@dataclass
class Finding:
    argument: list[str] = field(default_factory=list)  # the proof, if there is one
    progress: list[str] = field(default_factory=list)  # otherwise, what became of each line
    suspects: list[dict[Key, Fraction]] = field(default_factory=list)
    contradictory: bool = False  # the assumptions


def attempt(claim: Claim, seconds: float, admitted: bool) -> Finding:
    """If no point is known to be `admitted`, it asks whether there is one."""
    command, task = [sys.executable, "-P", "-m", "chungcheck.prove"], pickle.dumps((claim, seconds, admitted))
    try:
        answer = subprocess.run(command, input=task, stdout=subprocess.PIPE, timeout=seconds).stdout
    except subprocess.TimeoutExpired:
        return Finding(progress=["The prover's time ran out."])
    finding: Finding = pickle.loads(answer) if answer else Finding()  # z3 may also run out of memory
    return finding
