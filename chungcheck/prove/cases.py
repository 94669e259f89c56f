"""Deciding a statement without quantifiers, by cases if need be."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain

from chungcheck.domain.linear import linear, offset, total
from chungcheck.language.tree import Node, apply, conjuncts, substitute, walk
from chungcheck.prove import facts
from chungcheck.prove.algebra import Algebra
from chungcheck.prove.formulas import NO, YES, Formula, Inequality, mapped, pieces
from chungcheck.prove.knowledge import Knowledge
from chungcheck.prove.solver import contradicts, solve

_HARD = {"exp", "log", "log2", "sqrt", "sin", "cos", "if", "min", "max", "implies"}
_DEEPEST = 5
View = tuple[Formula, list[Formula], list[Formula]]  # the negated goal, the hypotheses, and facts


class Case:
    def __init__(self, given: Sequence[Node], integers: Collection[str], deadline: float) -> None:
        self.given, self.known = given, Knowledge(deadline)
        self.algebra = Algebra(self.known, integers)
        self.used: set[str] = set()  # what the proofs in it needed beyond polynomials
        # Plain hypotheses come first, since the signs that they give simplify the others.
        for condition in sorted(given, key=_is_hard):
            self.assume(condition)

    def assume(self, condition: Node) -> None:
        for part in conjuncts(condition):
            self.algebra.forget()
            premise = self.algebra.decided(part.args[0]) if part.op == "implies" else None
            if premise:
                self.assume(part.args[1])
            elif premise is None:
                self.known.add(self.algebra.formula(part))
                if part.op == "implies":
                    self.algebra.cases.setdefault(part.args[0], 3)

    def entails(self, goal: Node, seconds: float, may_split: bool) -> bool:
        algebra, known, exponentials = self.algebra, self.known, self.algebra.exponentials
        algebra.forget()
        core = algebra.formula(goal, negate=True)
        if core == NO:
            return True
        facts.enclose_constants(algebra)
        plain = [*known.formulas, *algebra.congruences()]
        if self._refutes(core, plain, [], seconds):
            return True
        if len(exponentials.graph) == 1 and not algebra.calls["cos"]:
            return False
        if may_split and any(algebra.cases[c] == 0 for c in self.open_cases(goal)):
            return False  # the facts are of little use until that is settled
        if any(self._refutes(*view, seconds) for view in self._views(core, plain)):
            self.used.add("the listed facts on exp, log, powers and cos")
            return True
        return False

    def open_cases(self, goal: Node) -> Iterator[Node]:
        inside, ranks = set(walk(goal)), self.algebra.cases
        ranked = sorted(ranks, key=lambda c: (ranks[c], c.args[0] not in inside, c.depth))
        settled = {*self.given, *(c.args[0] for c in self.given if c.op == "not")}
        return (c for c in ranked if c not in settled and self.algebra.decided(c) is None)

    def _views(self, core: Formula, plain: list[Formula]) -> Iterator[View]:
        """Sums are easier in values, and products in logarithms. Both at once is often too much."""
        exponentials, lines = self.algebra.exponentials, list[Formula]()
        batches = facts.instances(self.algebra)
        logged = [mapped(formula, exponentials.both_ways) for formula in [core, *plain]]
        facts.enclose_constants(self.algebra)

        def weak(formulas: Iterable[Formula]) -> list[Formula]:
            return [mapped(formula, partial(_without, exponentials.symbols)) for formula in formulas]

        in_logarithms = logged[0] != core and weak(logged[:1]) != [YES]
        for batch in chain([[]], filter(None, batches)):
            lines += batch
            if in_logarithms:
                yield weak(logged)[0], weak([*logged[1:], *self.known.formulas]), weak(lines)
            if batch:
                yield core, [*plain, *self.known.formulas], lines
        if logged != [core, *plain]:
            yield logged[0], [*logged[1:], *self.known.formulas], lines

    def _refutes(self, core: Formula, given: list[Formula], lines: list[Formula], seconds: float) -> bool:
        given, lines = ([*dict.fromkeys(part for f in fs for part in pieces(f))] for fs in (given, lines))
        if core.symbols:
            return contradicts(core, given, lines, min(seconds, self.known.left()))
        return core == NO or solve(given, min(seconds, self.known.left())) is False


def _without(symbols: frozenset[int], inequality: Inequality) -> Formula:
    return YES if inequality.symbols & symbols else inequality


def _is_hard(condition: Node) -> bool:
    nodes = walk(condition)
    return any(n.op in _HARD or (n.op == "pow" and offset(n.args[1]) is None) for n in nodes)


def solved(given: Sequence[Node], goal: Node) -> tuple[list[Node], Node]:
    """With each variable or element that an equation gives written out."""
    nodes, kept = [part for condition in given for part in conjuncts(condition)] + [goal], []
    for place in range(len(nodes) - 1):
        if nodes[place].op == "=":
            form = linear(apply("sub", *nodes[place].args))
            for part in (part for part in form if part.op in ("var", "element")):
                value = total(
                    {
                        other: -Fraction(scale) / form[part]
                        for other, scale in form.items()
                        if other is not part
                    }
                )
                if part not in walk(value):
                    if part.op == "element":  # another index may be equal to its own
                        kept.append(nodes[place])
                    nodes = [substitute(node, {part: value}) for node in nodes]
                    break
    return nodes[:-1] + kept, nodes[-1]


class Decider:
    def __init__(self, integers: Collection[str], deadline: float) -> None:
        self.integers, self.deadline = integers, deadline
        self.patience = (deadline - time.monotonic()) / 12  # for one question to the solver
        self.used: set[str] = set()

    def follows(self, given: Sequence[Node], goal: Node, splits: int = _DEEPEST) -> bool:
        given, goal = solved(given, goal)
        case = Case(given, self.integers, self.deadline)
        for part in conjuncts(goal):
            if not self._in_case(case, given, part, splits):
                return False
            case.assume(part)
            given.append(part)
        self.used |= case.used
        return True

    def _in_case(self, case: Case, given: list[Node], goal: Node, splits: int) -> bool:
        if goal.op == "implies":
            return case.algebra.formula(goal) == YES or self.follows(
                [*given, goal.args[0]], goal.args[1], splits
            )
        if case.entails(goal, self.patience, splits > 0):
            return True
        if not splits or (condition := next(case.open_cases(goal), None)) is None:
            return False
        proved = all(
            self.follows([*given, c], goal, splits - 1) for c in (apply("not", condition), condition)
        )
        self.used |= {"case distinctions"} if proved else set()
        return proved
