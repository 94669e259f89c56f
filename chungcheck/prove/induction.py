"""Proving the lines of a claim, each directly or by induction, with those before it as lemmas."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chungcheck.domain.linear import linear
from chungcheck.language.claim import Claim, Loop, Statement
from chungcheck.language.operations import EMPTY_FOLD
from chungcheck.language.tree import FALSE, ONE, Node, apply, conjuncts, lift, local, substitute, var, walk
from chungcheck.prove.attempt import Finding
from chungcheck.prove.cases import Decider
from chungcheck.prove.defined import Defined, every, implies, whole, within
from chungcheck.prove.instances import Canonical, Universal, at, closed, in_order, in_range, shorter, unrolled
from chungcheck.prove.terms import TooHard


class Prover:
    def __init__(self, claim: Claim, deadline: float) -> None:
        self.claim, self.expander = claim, Canonical(claim.lets)
        self.integers = {name for name, u in claim.unknowns.items() if u.integer and not u.sequence}
        self.decider = Decider(self.integers, deadline)
        self._given = Defined(claim.lets, self.expander, None)
        self._always: dict[tuple[Node, Node, str], str] = {}
        self.started = False  # whether an induction got past its first index
        self.universals: list[Universal] = []
        for name, unknown in claim.unknowns.items():
            for condition in () if unknown.sequence else unknown.range.conditions(var(name)):
                self.universals.append(self.hypothesis(Statement("assume", condition)))
        self.universals += map(self.hypothesis, claim.assumptions)

    def fresh(self) -> Node:
        name = f"#{len(self.integers)}"
        self.integers.add(name)
        return var(name)

    def _opened(self, statement: Statement, defined: Defined) -> tuple[Node, Node, tuple[Loop, ...], Node]:
        """That its condition is defined, the condition, its loops, and that their ends are defined."""
        scope: dict[str, Node] = {}
        loops: list[Loop] = []
        ends = []
        for loop in statement.loops:
            first, last = (self.expander.expression(end, scope) for end in (loop.first, loop.last))
            outer = every([within(other.first, local(other.index), other.last) for other in loops])
            ends.append(
                implies(outer, every([defined(loop.first, scope), defined(loop.last, scope), whole(first)]))
            )
            scope = {**scope, loop.index: self.expander.index(loop.index)}
            loops.append(Loop(scope[loop.index].name, first, last))
        condition = self.expander.expression(statement.condition, scope)
        return defined(statement.condition, scope), condition, tuple(loops), every(ends)

    def hypothesis(self, statement: Statement) -> Universal:
        defined, condition, loops, _ = self._opened(statement, self._given)
        return Universal(every([defined, condition]), loops)

    def follows(self, goal: Node, given: Sequence[Node] = (), more: Sequence[Universal] = ()) -> bool:
        found: dict[Node, None] = {}
        seen: set[Node] = set()
        about = [goal, *given]
        for _ in range(2):
            for fold in sorted(
                closed("fold", [*about, *found]), key=lambda f: -linear(f.args[1]).get(ONE, 0)
            ):
                if shorter(fold) not in seen:  # one step back from the longest is enough
                    seen |= {shorter(fold), shorter(shorter(fold))}
                    steps = unrolled(fold, self.fresh) + self._signs(fold, given, more)
                    found |= dict.fromkeys(steps)
                    about += steps
            found |= self._instances(about, more)
        return self._decided(goal, [*given, *found])

    def _instances(self, about: Sequence[Node], more: Sequence[Universal]) -> dict[Node, None]:
        counters = [v for v in closed("var", about) if v.name in self.integers]
        universals = (universal for universal in [*self.universals, *more] if universal.loops)
        return {u.instance(indices): None for u in universals for indices in u.matches(about, counters)}

    def _decided(self, goal: Node, given: Sequence[Node]) -> bool:
        given = [*(universal.condition for universal in self.universals if not universal.loops), *given]
        return self.decider.follows([*self.ranges(closed("element", [goal, *given])), *given], goal)

    def ranges(self, elements: list[Node]) -> Iterator[Node]:
        for name, unknown in self.claim.unknowns.items():
            bounds = self.expander.range(unknown.range)
            for node in (node for node in elements if node.name == name):
                yield in_range(bounds, node)
            yield from in_order(unknown, elements)

    def _signs(self, fold: Node, given: Sequence[Node], more: Sequence[Universal]) -> list[Node]:
        """A sum or product of positive terms is positive, with or without its last one."""
        if fold.kind not in EMPTY_FOLD:
            return []
        first, _, body = fold.args
        if (first, body, fold.name) not in self._always:  # most signs hold however far the fold runs
            self._always[first, body, fold.name] = self._sign_of_terms(
                fold.over(first, self.fresh(), body), (), ()
            )
        if not (op := self._always[first, body, fold.name] or self._sign_of_terms(fold, given, more)):
            return []
        folds = (fold, shorter(fold))
        signs = [implies(apply("<=", first, f.args[1]), apply(op, f, 0)) for f in folds]
        signs += [apply(op if fold.kind == "mul" else ">=", f, 0) for f in folds]
        return [implies(whole(first), every(signs))]

    def _sign_of_terms(self, fold: Node, given: Sequence[Node], more: Sequence[Universal]) -> str:
        index = self.fresh()
        term = at(fold.args[2], fold.name, index)
        given = [*(c for c in given if not closed("fold", [c])), within(fold.args[0], index, fold.args[1])]
        inner = [sign for other in closed("fold", [term]) for sign in self._signs(other, given, more)]
        given += [*self._instances([term], more), *inner]
        return next((op for op in (">", ">=") if self._decided(apply(op, term, 0), given)), "")

    def prove(self, statement: Statement) -> str | None:
        """How it was proved, if it was. From then on it serves as a lemma."""
        methods = []
        parts = conjuncts(statement.condition)
        for part in parts:
            if not (method := self._prove(replace(statement, condition=part))):
                return self._prove(statement) if len(parts) > 1 and statement.loops else None
            methods.append(method)
        return max(methods, key=len)

    def _prove(self, statement: Statement) -> str | None:
        defined, condition, loops, ends = self._opened(
            statement, Defined(self.claim.lets, self.expander, self.fresh)
        )
        goal, lemma = Universal(every([defined, condition]), loops), self.hypothesis(statement)
        indices = [self.fresh() for _ in loops]
        if not self.follows(Universal(ends, loops).at(indices)[1]):
            return None
        for method in self._methods(statement, goal, lemma, indices):
            self.universals.append(lemma)
            return method
        return None

    def _methods(
        self, statement: Statement, goal: Universal, lemma: Universal, indices: list[Node]
    ) -> Iterator[str]:
        inside, condition = goal.at(indices)
        if any(node.op in ("element", "fold") for node in walk(condition)):
            yield from self._inductions(statement, goal, lemma)
        if self.follows(condition, [inside]):
            yield "directly"

    def _inductions(self, statement: Statement, goal: Universal, lemma: Universal) -> Iterator[str]:
        if goal.loops:
            yield from [f"by induction over {statement.loops[-1].index}"] * self._induction(goal, lemma)
            return
        indices = [node.args[0] for node in walk(goal.condition) if node.op == "element"]
        indices += [node.args[1] for node in walk(goal.condition) if node.op == "fold"]
        for horizon in closed("var", indices):
            if horizon.name in self.claim.unknowns and horizon.name in self.integers:
                # A bound at the horizon often holds at each earlier index, in place of the horizon.
                least = next((n for n in (2, 1, 0) if self.follows(apply("<=", n, horizon))), None)
                for first in () if least is None else range(least, -1, -1):
                    loop = Loop(self.expander.index("k").name, lift(first), horizon)
                    general = [substitute(u.condition, {horizon: local(loop.index)}) for u in (goal, lemma)]
                    if self._induction(*(Universal(condition, (loop,)) for condition in general)):
                        yield f"by induction, with each of {first}..{horizon.name} for {horizon.name}"

    def _induction(self, goal: Universal, lemma: Universal) -> bool:
        """Strong induction over the last loop: at its first index, and at any later one given all before it."""
        outer, loop = [self.fresh() for _ in goal.loops[:-1]], lemma.loops[-1]
        first, condition = loop.first, lemma.condition
        for other, index in zip(lemma.loops, outer, strict=False):
            first, condition = at(first, other.index, index), at(condition, other.index, index)
        inside, start = goal.at([*outer, first])
        if not self.follows(start, [inside]):
            return False
        self.started, k = True, self.fresh()
        inside, step = goal.at([*outer, k + 1])
        before = Universal(condition, (Loop(loop.index, first, k),))
        return self.follows(step, [inside, apply("<=", first, k), before.at([k])[1]], [before])

    def contradictory(self) -> bool:
        ends = [
            u.instance([getattr(loop, end) for loop in u.loops])
            for u in self.universals
            for end in ("first", "last")
        ]
        return self.follows(FALSE, [end for end in ends if not end.free])


def argument(claim: Claim, deadline: float) -> Finding:
    """The proof in a few lines, or else how far it got."""
    if any(unknown.of_run for unknown in claim.unknowns.values()):
        return Finding()  # past the end of a run an element is undefined, which `Defined` does not know
    prover, lines, progress = Prover(claim, deadline), list[str](), list[str]()
    for statement in [*claim.invariants, *claim.shows]:
        name = statement.label or (statement.place and f"of line {statement.place.line}")
        subject, prover.started = f"The {statement.keyword} {name}", False
        try:
            method = prover.prove(statement)
        except TooHard:
            reason = "the time ran out" if time.monotonic() > deadline else "its formulas grew too large"
            return Finding(progress=[*progress, f"{subject} was not proved: {reason}."])
        if method:
            lines.append(f"{subject} is defined and holds, {method}.")
            progress.append(lines[-1])
        else:
            step = ": an induction starts, but no argument was found for its step" * prover.started
            progress.append(f"{subject} was not proved{step}.")
            if statement.keyword == "show":
                return Finding(progress=progress)
    used = "".join(f", with {tool}" for tool in sorted(prover.decider.used))
    return Finding([*lines, f"z3 decided each step in real arithmetic{used}."])
