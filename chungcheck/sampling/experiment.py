"""What is random in a sampled claim, and which means it bounds."""

from dataclasses import dataclass, replace

from chungcheck.language.claim import Claim, Range, Statement, Unknown
from chungcheck.language.errors import ClaimError
from chungcheck.language.expand import Expander
from chungcheck.language.links import links
from chungcheck.language.tree import Node, apply, walk

_FORMS = "write `show y[K] <= BOUND` or `show tail(K, LEVEL) <= BOUND`, or take `expectation = exact`"


@dataclass(frozen=True)
class Mean:
    """The mean of `sample` is said to be at most `bound`."""

    show: Statement
    sample: Node
    bound: Node
    is_probability: bool


class Experiment:
    def __init__(self, claim: Claim) -> None:
        self.draws = {name for name, unknown in claim.unknowns.items() if unknown.random}
        self.random = set(self.draws)  # and the sequences that follow from them
        expander = Expander(claim.lets)
        body = [replace(item, random=False) if isinstance(item, Unknown) else item for item in claim.body]
        # The same statements about one run, whose draws are given.
        self.one_run = replace(claim, body=tuple(body))
        self.expanded = replace(
            claim, body=tuple(expander.statement(s) if isinstance(s, Statement) else s for s in body)
        )
        self.recursions = self._follow_draws()
        self.means = [self._mean(show, expander) for show in claim.shows]
        for name, unknown in claim.unknowns.items():
            limited = unknown.range != Range() or unknown.integer or unknown.monotone
            if (limited and name in self.random - self.draws) or self.varies(
                *expander.range(unknown.range).ends
            ):
                raise ClaimError(f"the range of `{name}` would select among the random runs", unknown.place)

    def denial(self) -> Claim:
        """The claim that there is no instance. Each counterexample to it is one."""
        fixed = tuple(item for item in self.expanded.body if item not in self.recursions)
        return replace(self.expanded, body=fixed).showing(Statement("show", apply("<=", 1, 0)))

    def varies(self, *nodes: Node) -> bool:
        return any(node.op == "element" and node.name in self.random for node in walk(*nodes))

    def _follow_draws(self) -> list[Statement]:
        found: list[Statement] = []
        while fresh := [s for s in self.expanded.assumptions if s not in found and self.varies(*s.nodes)]:
            for statement in fresh:
                target = statement.condition.args[0]
                if statement.condition.op != "=" or target.op != "element" or target.name in self.draws:
                    raise selecting(statement)
                self.random.add(target.name)
            found += fresh
        for statement in self.expanded.assumptions + self.expanded.shows:
            places = [
                node.args[:2] if node.op == "fold" else node.args
                for node in walk(*statement.nodes)
                if node.op in ("fold", "element")
            ]
            if self.varies(*statement.nodes[1:], *(index for place in places for index in place)):
                raise ClaimError("an index or the end of a range cannot be random", statement.place)
        return found

    def _mean(self, show: Statement, expander: Expander) -> Mean:
        """The mean of anything else, as of y[K]^2, is not what the show says."""
        condition = show.condition
        small = condition.args[-1 if ">" in condition.op else 0]
        plain = condition.op in ("<", "<=", ">", ">=") and not show.loops
        if plain and small.op == "call" and small.name in ("y", "tail"):
            sample, _, bound = links(show, expander)[0].ordered
            if not self.varies(bound, *map(expander.expression, small.args)):
                return Mean(show, sample, bound, small.name == "tail")
        raise ClaimError(
            "sampling can only test one mean against a bound that is not random", show.place, _FORMS
        )


def selecting(statement: Statement) -> ClaimError:
    hint = "only an `=` recursion may read the draws; for a claim about each run, write `order = adversary`"
    return ClaimError("this assumption would select among the random runs", statement.place, hint)
