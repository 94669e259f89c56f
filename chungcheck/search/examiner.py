"""Taking wishes to the certifier, and keeping count of what that costs."""

import math
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache

from chungcheck.certify import Outcome, Status, certify
from chungcheck.domain.build import Chooser, DeadEnd, OutOfReach, build, follows_from_scalars, granting
from chungcheck.domain.linear import tidy
from chungcheck.domain.plan import SHORT_LOOP, Plan
from chungcheck.domain.room import Wish
from chungcheck.language.claim import Claim, Key, Loop, Statement, Unknown
from chungcheck.language.links import Link
from chungcheck.language.tree import Node, walk
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.leaps import SHORTEST_LEAP
from chungcheck.numerics.linear_system import linear_system
from chungcheck.numerics.run import Missing

CERTIFYING = 6e10  # the most work that one suspect may take
_ELEMENT_WORK = 150_000  # to choose one element and list it
_WISH_WORK = 5_000  # to turn one into a fraction
_MANY = 1000


def most_steps(plan: Plan) -> float:
    """Of a loop, however long the run. A matrix power skips those of a linear system, if nothing else loops."""
    claim, system = plan.claim, linear_system(plan.claim)
    steps = [step.statement for step in system.steps.values()] if system else []
    if steps and all(line in steps or not line.loops for line in claim.assumptions + claim.shows):
        return 4 * SHORTEST_LEAP * len(plan.sequences)
    return SHORT_LOOP if plan.has_short_loops else math.inf


def nesting(plan: Plan, link: Link) -> int:
    """The power of the horizon with which its steps grow. A running sum adds none, and nor does a short one."""

    @cache
    def deepest(node: Node, loops: tuple[Loop, ...], depth: int) -> int:
        if not node.free and loops:
            return deepest(node, (), 0)
        if node.op != "fold":
            return max([depth, *(deepest(arg, loops, depth) for arg in node.args)])
        first, last, body = node.args
        afresh = not node.free or first.free or body.free - {node.name}
        long = plan.signs.reach(last, first, loops)[1] > SHORT_LOOP
        return deepest(body, (*loops, Loop(node.name, first, last)), depth + bool(afresh and long))

    if all(node.op != "fold" for node in walk(*link.nodes)):
        return len(link.loops)
    return max(len(link.loops), *(deepest(node, link.loops, len(link.loops)) for node in link.nodes[:3]))


def _step_operations(claim: Claim) -> int:
    """In one step of every loop. The evaluator works a part out wherever it stands, and a `run` repeats many."""

    @cache
    def operations(node: Node) -> int:
        if not (node.free and node.args):
            return 0
        afresh = node.op == "call" and not claim.lets[node.name].indexed
        return 1 + sum(map(operations, node.args)) + (operations(claim.lets[node.name].body) if afresh else 0)

    return sum(operations(line.condition) for line in claim.assumptions + claim.shows)


class Examiner:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.work = 0.0
        self.admitted = self.ties = 0
        self.sample: Outcome | None = None  # an admitted point at which the claim holds
        self.out_of_reach = False  # whether some point was too long or too large to be decided
        self.undefined: Outcome | None = None
        self.undecided: Outcome | None = None  # at a line of the claim; an admitted point, if any was
        self.refusals: dict[Statement | Unknown, None] = {}  # the lines that turned points away
        nodes = list(walk(*(node for link in plan.assumed + plan.shows for node in link.nodes)))
        loops = max(len(plan.signs.loops), 1)
        operations = max(sum(bool(node.free) for node in nodes), _step_operations(plan.claim))
        self._step_work = 4_000 + 1_500 * operations / loops
        self._implied = follows_from_scalars(plan)
        self._nesting = max([1, *(nesting(plan, link) for link in plan.assumed + plan.shows)])
        self._most_steps = most_steps(plan)
        self._point_work = 200_000 + 6_000 * len(nodes)

    def estimate(self, horizon: float) -> float:
        horizon = min(horizon, self._most_steps) ** self._nesting
        return self._point_work + horizon * self._step_work * len(self.plan.signs.loops)

    @property
    def is_too_long(self) -> bool:
        """Whether even the shortest admitted run has more steps than a certificate may take."""
        plan = self.plan
        loops = {link.statement: link.loops[0] for link in plan.assumed + plan.shows if link.loops}
        steps = sum(max(plan.signs.interval(tidy(loop.last - loop.first))[0], 0) for loop in loops.values())
        return steps > self.meter(CERTIFYING).limit and not linear_system(plan.claim)

    def meter(self, work: float) -> Meter:
        return Meter(work / self._step_work)

    def examine(
        self, wishes: Mapping[Key, Wish], work: float = CERTIFYING, choose: Chooser | None = None
    ) -> Outcome:
        meter = self.meter(work)
        elements = not (wishes.keys() <= self.plan.scalars.keys() and self._implied)
        try:
            outcome = (
                self._as_wished(wishes, meter) if not choose and self._reads_many(wishes, meter) else None
            )
            outcome = outcome or certify(
                self.plan.claim, build(self.plan, choose or granting(wishes), meter, elements), meter
            )
        except (DeadEnd, Missing) as error:
            outcome = Outcome(Status.NOT_ADMITTED, {})
            self.out_of_reach |= isinstance(error, OutOfReach)
            links = error.links if isinstance(error, DeadEnd) else ()
            self.refusals |= dict.fromkeys(line for link in links for line in link.origins)
        if outcome.status is Status.NOT_ADMITTED and outcome.line:
            self.refusals[outcome.line] = None
        self.count(outcome, meter)
        self.work += _ELEMENT_WORK * max(len(outcome.point) - len(self.plan.scalars), 0)
        return outcome

    def _reads_many(self, wishes: Mapping[Key, Wish], meter: Meter) -> bool:
        """Whether the run is long enough, and the meter lets it go far enough, to read most of many wishes."""
        horizon = max((wishes.get((name, None), 0) for name in self.plan.horizons), default=math.inf)
        return _MANY < len(wishes) < len(self.plan.sequences) * min(10 * horizon, meter.limit)

    def _as_wished(self, wishes: Mapping[Key, Wish], meter: Meter) -> Outcome | None:
        """Fitting each element into its room takes longer than certifying, and most often changes nothing."""
        self.work += _WISH_WORK * len(wishes)
        point = {
            k: wish for k, wish in wishes.items() if isinstance(wish, Fraction) and k not in self.plan.scalars
        }
        with suppress(Missing):
            outcome = certify(
                self.plan.claim, {**point, **build(self.plan, granting(wishes), meter, False)}, meter
            )
            return outcome if outcome.admitted else None
        return None

    def count(self, outcome: Outcome | None, meter: Meter) -> None:
        passes = 1 + (outcome.bits // 512 if outcome else 0)
        self.work += self._point_work * passes + meter.steps * self._step_work * (1 + passes // 3)
        self.out_of_reach |= bool(outcome and outcome.status is Status.UNDECIDED and not outcome.line)
        if outcome and outcome.status in (Status.HOLDS, Status.TIE):
            self.admitted += 1
            self.ties += outcome.status is Status.TIE
            self.sample = self.sample or outcome
        elif outcome and outcome.status is Status.UNDEFINED:
            self.undefined = self.undefined or outcome
        elif outcome and outcome.status is Status.UNDECIDED and outcome.line:
            self.undecided = max(self.undecided or outcome, outcome, key=lambda other: other.admitted)
