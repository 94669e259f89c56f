"""Claims from papers with a few well-formed edits, for fuzz.py. They are closer to real input than random ones."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from chungcheck.language.claim import Claim, Loop, Range, Statement, Unknown
from chungcheck.language.printing import Printer
from chungcheck.language.reader import read
from chungcheck.language.tree import (
    COMPARISONS,
    Node,
    apply,
    element,
    fold,
    lift,
    local,
    substitute,
    var,
    walk,
)

ROOT = Path(__file__).parent.parent
PATTERNS = ["chungcheck/catalogue/*.claim", "tests/corpus/*.claim", "benchmarks/*.claim"]


@cache
def originals() -> list[list[Claim]]:
    """For each file, its claims that have a sequence or a sum, and no optimizer."""
    paths = sorted(path for pattern in PATTERNS for path in ROOT.glob(pattern))
    files = (read(path.read_text(encoding="utf-8"), path.name, path.parent) for path in paths)
    return [kept for claims in files if (kept := [*filter(_suits, claims)])]


def _suits(claim: Claim) -> bool:
    nodes = walk(*(node for line in claim.assumptions + claim.shows for node in line.nodes))
    has_run = any(unknown.of_run or unknown.random for unknown in claim.unknowns.values())
    return not has_run and any(node.op in ("element", "fold") for node in nodes)


class Editor:
    def __init__(self, random: Random, claim: Claim) -> None:
        self.random, self.pick, self.claim = random, random.choice, claim
        unknowns = claim.unknowns.values()
        self.sequences = [unknown.name for unknown in unknowns if unknown.sequence]
        self.integers = [var(u.name) for u in unknowns if u.integer and not u.sequence] or [lift(5)]

    def index(self, old: Node) -> Node:
        horizon, literal = self.pick(self.integers), lift(self.pick([0, 1, 1, 2, 3, 5, 20]))
        moved = [old + 1, old - 1, old + 2, old * 2, horizon - old, old + horizon, apply("floor", old / 2)]
        capped = [apply("max", old - 2, 0), apply("min", old, horizon), apply("mod", old, 3)]
        return self.pick([literal] * 4 + [horizon, horizon - 1, *moved, *capped])

    def term(self, line: Statement) -> Node:
        """An element, or a sum of elements."""
        at = self.pick([local(loop.index) for loop in line.loops] or self.integers)
        if not self.sequences:
            return at
        name, i = self.pick(self.sequences), f"i{self.random.randrange(1000)}"
        first, last = self.pick([(0, at), (1, at), (at, self.pick(self.integers)), (0, self.index(at))])
        body = element(name, self.pick([local(i), local(i), at - local(i)]))
        summed = fold(self.pick(["add", "add", "mul", "min", "max"]), i, first, last, body)
        return self.pick([element(name, at), element(name, self.index(at)), summed])

    def node(self, old: Node, line: Statement) -> Node:
        if old.op in COMPARISONS:
            return self.pick([apply(self.pick(COMPARISONS), *old.args), apply(old.op, *old.args[::-1])])
        if old.op == "element":
            other = element(self.pick(self.sequences), old.args[0])
            return self.pick([old.over(self.index(old.args[0]))] * 3 + [other])
        if old.op == "fold":
            first, last, body = old.args
            return self.pick(
                [old.over(self.index(first), last, body), old.over(first, self.index(last), body)]
            )
        return apply(self.pick(["add", "sub", "mul", "div", "min", "max"]), old, self.term(line))

    def statement(self, line: Statement) -> Statement:
        if line.loops and self.random.random() < 0.25:
            *outer, loop = line.loops
            ends = self.pick([(self.index(loop.first), loop.last), (loop.first, self.index(loop.last))])
            return replace(line, loops=(*outer, Loop(loop.index, *ends)))
        if line.loops and self.random.random() < 0.1:
            *outer, loop = line.loops
            once = substitute(line.condition, {local(loop.index): self.index(loop.last)})
            return replace(line, condition=once, loops=tuple(outer))
        nodes = list(walk(line.condition))
        groups = [COMPARISONS, ("element", "fold"), ("element", "fold"), ("var", "add", "mul", "call")]
        old = self.pick(self.pick([some for ops in groups if (some := [n for n in nodes if n.op in ops])]))
        return replace(line, condition=substitute(line.condition, {old: self.node(old, line)}))

    def declaration(self, old: Unknown) -> Unknown:
        order = self.pick(["", "nondecreasing", "nonincreasing"]) * old.sequence
        ends = [replace(old.range, low=None, low_open=True), replace(old.range, high=lift(3))]
        return self.pick(
            [
                replace(old, monotone=order),
                replace(old, integer=not old.integer),
                replace(old, range=self.pick(ends)),
            ]
        )

    def edited(self) -> Claim:
        # Declarations first, so that any line may use any name.
        body = sorted(self.claim.body, key=lambda item: isinstance(item, Statement))
        for _ in range(self.pick([1, 1, 2, 3])):
            lines = [place for place, item in enumerate(body) if isinstance(item, Statement)]
            place, chance = self.pick(lines), self.random.random()
            if chance < 0.1:
                place = self.pick([place for place, item in enumerate(body) if isinstance(item, Unknown)])
                body[place] = self.declaration(body[place])
            elif chance < 0.15 and body[place].keyword == "assume":
                del body[place]
            elif chance < 0.3:
                copy = replace(self.statement(body[place]), keyword="assume", label="")
                body.insert(self.pick(lines), copy)
            else:
                body[place] = self.statement(body[place])
        low, high = map(lift, sorted(self.random.choices([0, 0.5, 1, 2, 30, 1000], k=2)))
        box = (self.pick([*self.claim.unknowns]), Range(low, high, False, False))
        return Claim("fuzzed", tuple(body), search=(box,) * (self.random.random() < 0.1))


def edited(random: Random) -> str:
    return Printer(Editor(random, random.choice(random.choice(originals()))).edited()).text()
