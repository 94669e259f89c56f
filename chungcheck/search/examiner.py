"""Taking wishes to the certifier, and keeping count of what that costs."""

from collections.abc import Mapping

from chungcheck.certify import Outcome, Status, certify
from chungcheck.domain.build import Chooser, DeadEnd, build, granting
from chungcheck.domain.plan import Plan
from chungcheck.domain.room import Wish
from chungcheck.language.claim import Key, Statement, Unknown
from chungcheck.language.tree import walk
from chungcheck.numerics.evaluator import Meter
from chungcheck.numerics.run import Missing

CERTIFYING = 6e10  # the most work that one suspect may take


class Examiner:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.work = 0.0
        self.admitted = self.ties = 0
        self.sample: Outcome | None = None  # an admitted point at which the claim holds
        self.undefined: Outcome | None = None
        self.refusals: dict[Statement | Unknown, None] = {}  # the lines that turned points away
        nodes = list(walk(*(node for link in plan.assumed + plan.shows for node in link.nodes)))
        loops = max(len(plan.signs.loops), 1)
        self._step_work = 4_000 + 1_500 * sum(bool(node.free) for node in nodes) / loops
        self._point_work = 200_000 + 6_000 * len(nodes)

    def estimate(self, horizon: float) -> float:
        return self._point_work + horizon * self._step_work * len(self.plan.signs.loops)

    def meter(self, work: float) -> Meter:
        return Meter(work / self._step_work)

    def examine(
        self, wishes: Mapping[Key, Wish], work: float = CERTIFYING, choose: Chooser | None = None
    ) -> Outcome:
        meter = self.meter(work)
        slack = not wishes.keys() <= self.plan.scalars.keys()
        try:
            outcome = certify(
                self.plan.claim, build(self.plan, choose or granting(wishes), meter, slack), meter
            )
        except (DeadEnd, Missing) as error:
            outcome = Outcome(Status.NOT_ADMITTED, {})
            links = error.links if isinstance(error, DeadEnd) else ()
            self.refusals |= dict.fromkeys(line for link in links for line in link.origins)
        if outcome.status is Status.NOT_ADMITTED and outcome.line:
            self.refusals[outcome.line] = None
        self.count(outcome, meter)
        return outcome

    def count(self, outcome: Outcome | None, meter: Meter) -> None:
        passes = 1 + (outcome.bits // 512 if outcome else 0)
        self.work += self._point_work * passes + meter.steps * self._step_work * (1 + passes // 3)
        if outcome and outcome.status in (Status.HOLDS, Status.TIE):
            self.admitted += 1
            self.ties += outcome.status is Status.TIE
            self.sample = self.sample or outcome
        elif outcome and outcome.status is Status.UNDEFINED:
            self.undefined = self.undefined or outcome
