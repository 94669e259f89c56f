"""Carrying out `problem`, `run` and `draws`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import permutations

from chungcheck.language.claim import Item, Range
from chungcheck.language.errors import ClaimError
from chungcheck.language.lines import Line
from chungcheck.language.names import Names
from chungcheck.language.runs.families import Posed, pose
from chungcheck.language.runs.machine import Machine
from chungcheck.language.runs.moments import MomentRun, NotPolynomial
from chungcheck.language.runs.orders import FIXED, RANDOM, chain_of, fixed_index, random_index
from chungcheck.language.runs.paths import Outcomes, all_paths, one_path, sampled_means
from chungcheck.language.runs.staleness import write_draws
from chungcheck.language.runs.traced import Untraceable
from chungcheck.language.runs.writer import K, Writer
from chungcheck.optimizers.chains import Chain
from chungcheck.optimizers.methods import METHODS, Method, sgd
from chungcheck.optimizers.problems import Problem

MOST_OUTCOMES = 24


@dataclass(frozen=True)
class Own:
    """What a Python caller adds to the built-in names. A claim file can name these, but never load them."""

    methods: Mapping[str, Method] = field(default_factory=dict)
    problems: Mapping[str, Callable[..., Problem]] = field(default_factory=dict)


class Runs:
    """The optimizer statements of one claim."""

    def __init__(self, own: Own, names: Names, add: Callable[[Line, Item], None]) -> None:
        self.own, self.names, self.add = own, names, add
        self.boxes: dict[str, Range] = {}
        self._posed: Posed | None = None
        self._seen: set[str] = set()

    def read(self, line: Line) -> None:
        if line.keyword in self._seen:
            hint = f"in a variant, write `replace {line.keyword} ...`"
            raise ClaimError(f"a claim has one `{line.keyword}`", line.at(0), hint)
        self._seen.add(line.keyword)
        out = Writer(line, self.names, partial(self.add, line))
        try:
            if line.keyword == "problem":
                self._posed = pose(out, self.own.problems)
            elif line.keyword == "run":
                self._run(out)
            else:
                write_draws(out)
        except Untraceable as error:
            hint = "use arithmetic, and the functions of chungcheck.optimizers such as sqrt and maximum"
            raise out.error(f"`{out.name}` cannot be traced: {error}", hint) from error
        out.finish()
        self.boxes |= out.boxes

    def _run(self, out: Writer) -> None:
        methods = {**METHODS, **self.own.methods}
        method = methods[out.known("method", methods)]
        if not isinstance(method, Method):
            raise out.error(f"`{out.name}` is not a Method", "pass Method(direction, start)")
        if self._posed is None:
            raise out.error(
                "a `run` needs a `problem` above it", "write `problem quadratic_sum(components = 2)`"
            )
        machine, count = Machine(out, method, self._posed), self._posed.problem.count
        out.assume(machine.steps, ">=", 0)
        named = not out.has("order") or out.is_word("order", RANDOM + FIXED)
        order = out.word("order", (method.order, *RANDOM, *FIXED)) if named else "formula"
        if order in RANDOM:
            _random_run(machine, order)
        else:
            one_path(machine, fixed_index(out, order, count, machine.steps), [[i] for i in range(count)])


def _outcomes(out: Writer, order: str, count: int) -> Outcomes:
    if order != "reshuffle":
        return [[i] for i in range(count)]
    if math.factorial(count) > MOST_OUTCOMES:
        raise out.error(
            f"one step may have {MOST_OUTCOMES} outcomes to list", "reshuffle at most 4 components"
        )
    return list(permutations(range(count)))


def _random_run(machine: Machine, order: str) -> None:
    out, count = machine.out, machine.problem.count
    chain = chain_of(out, order, count)
    way = out.word("expectation", ("exact", "moments", "enumerated", "sampled"))
    if way in ("exact", "moments"):
        try:
            moments = MomentRun(machine, order == "reshuffle")
        except NotPolynomial:
            if way == "moments":
                hint = "write `expectation = enumerated` or `expectation = sampled`"
                raise out.error("moments need an affine step and no region", hint, "expectation") from None
        else:
            if order == "markov":
                return moments.markov(chain)
            return moments.reshuffled() if order == "reshuffle" else moments.independent()
    outcomes = _outcomes(out, order, count)
    if order == "reshuffle":
        chain = Chain([chain.start[0] * count / len(outcomes)] * len(outcomes))
    if way == "sampled":
        _keep_every_path_inside(machine)
        one_path(machine, random_index(out, chain, machine.steps), outcomes, watch_region=False)
        sampled_means(machine)
    elif len(outcomes) > 1:
        all_paths(machine, chain, outcomes)
    else:
        raise out.error("with one component nothing is random", "write `order = cyclic`, and use `r[k]`")


def _keep_every_path_inside(machine: Machine) -> None:
    """A sample cannot show that no path leaves the region, so the region has to be invariant."""
    problem, out = machine.problem, machine.out
    if not problem.outside:
        return
    if problem.escape is None or machine.method.direction is not sgd:
        hint = "it is for sgd and rr with additive noise; write `expectation = enumerated`"
        raise out.error("the region is not known to be invariant under this run", hint, "expectation")
    out.assume(problem.escape, "<=", 0)
    out.assume(machine.step(K), ">=", 0, (0, machine.steps - 1))
    out.assume(machine.step(K) * problem.L, "<=", 1, (0, machine.steps - 1))
