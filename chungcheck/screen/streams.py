"""Turning sequences, sums and products into sweeps over one index, so that they share their work.

A stream has a value at each time t: a sequence, or a running sum. A tally has only a last value: a whole sum,
the worst margin of a show, or one element picked out. Both are read through nodes: `element` and `tally`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from chungcheck.domain.linear import linear, offset, tidy
from chungcheck.domain.sequences import closure
from chungcheck.domain.signs import INF, reads
from chungcheck.language.claim import Loop
from chungcheck.language.operations import EMPTY_FOLD
from chungcheck.language.tree import (
    ONE,
    TRUE,
    Node,
    apply,
    choose,
    element,
    lift,
    local,
    rewrite,
    substitute,
    walk,
)
from chungcheck.screen.formulas import Formulas
from chungcheck.screen.vector import FUNCTIONS, INFINITY, NAN

T = local("#t")
NEUTRAL = {"add": lift(0), "mul": ONE, "min": INFINITY, "max": -INFINITY}


class Unscreenable(Exception):
    """The elements depend on each other in a way that no order of sweeps can follow."""


@dataclass
class Stream:
    name: str
    first: Node
    last: Node
    formula: Node  # in T; `previous` nodes are the tallies before this step
    backward: bool = False
    start: Node | None = None  # only a tally has one
    stage: int = 0  # odd stages run backward
    history: float = 0  # how many steps back it is read


def at_time(node: Node, index: str, value: Node) -> Node:
    def rule(part: Node) -> Node:
        return tidy(part) if part.op in ("add", "sub") and linear(part).keys() <= {T, ONE} else part

    return rewrite(substitute(node, {local(index): value}), rule)


def between(first: Node, index: Node, last: Node) -> Node:
    return apply(">=", index, first) & apply("<=", index, last)


@dataclass
class Streams:
    formulas: Formulas
    definitions: dict[Node, Node] = field(default_factory=dict)  # of variables and of heads
    heads: dict[Node, Node] = field(default_factory=dict)
    all: dict[str, Stream] = field(default_factory=dict)
    _done: dict[tuple[Node, tuple[Loop, ...]], Node] = field(default_factory=dict)
    _tallies: dict[Node, tuple[Node, ...]] = field(default_factory=dict)
    _names: dict[object, str] = field(default_factory=dict)

    def value(self, node: Node, loops: tuple[Loop, ...] = ()) -> Node:
        """A formula of the claim, in the operations of the screen."""
        return self.extract(self.formulas(node), loops)

    def extract(self, node: Node, loops: tuple[Loop, ...] = ()) -> Node:
        """Replace each sum that a sweep can keep, and each element that no loop moves."""
        if not node.args:
            return node
        key = (node, loops if node.free else ())
        if key not in self._done:
            if node.op == "fold":
                self._done[key] = self._fold(node, loops)
            else:
                result = node.over(*[self.extract(arg, loops) for arg in node.args])
                self._done[key] = self._pick(result) if node.op == "element" and not node.free else result
        return self._done[key]

    def _name(self, key: object) -> str:
        return self._names.setdefault(key, f"#{len(self._names)}")

    def tally(self, key: object, first: Node, last: Node, start: Node, step: Callable[[Node], Node]) -> Node:
        name = self._name(key)
        self.all[name] = Stream(name, first, last, step(Node("previous", name=name)), start=start)
        return Node("tally", name=name)

    def _pick(self, node: Node) -> Node:
        if node in self.heads:
            return self.heads[node]
        index = node.args[0]
        return self.tally(
            node, index, index, NAN, lambda old: choose(apply("=", T, index), node.over(T), old)
        )

    def aligned(self, loop: Loop, body: Node, may_wait: bool = True) -> tuple[Node, Node, Node, int]:
        """First time, last time, body and delay: as early as its elements exist, or later if that shares more."""
        lags = [offset(node.args[0], local(loop.index)) for node, _ in reads([body])]
        earliest = max((lag for lag in lags if lag is not None), default=0)
        known = {n for n in walk(*(stream.formula for stream in self.all.values())) if n.op in FUNCTIONS}
        delays = range(earliest, earliest + 1 + may_wait)
        bodies = {delay: at_time(body, loop.index, tidy(T - delay)) for delay in delays}
        delay = max(delays, key=lambda delay: len(known.intersection(walk(bodies[delay]))))
        return loop.first + delay, loop.last + delay, bodies[delay], delay

    def _fold(self, node: Node, loops: tuple[Loop, ...]) -> Node:
        first, last = (self.extract(end, loops) for end in node.args[:2])
        loop, kind, signs = Loop(node.name, first, last), node.kind, self.formulas.signs
        body = self.extract(node.args[2], (*loops, loop))
        if body.free - {node.name} or (first.free and last.free):
            value = node.over(first, last, body)
        elif not node.free:
            start, end, term, _ = self.aligned(loop, body)
            inside = between(start, T, end)
            key = (kind, start, end, term)
            value = self.tally(
                key, start, end, NEUTRAL[kind], lambda s: choose(inside, apply(kind, s, term), s)
            )
        else:
            start, end, term, delay = self.aligned(loop, body, may_wait=False)
            backward = bool(first.free)
            fixed, moving, sign = (end, start, -1) if backward else (start, end, 1)
            name = self._name((kind, fixed, term, backward))
            far = self.value(signs.extreme(moving, sign, loops))  # it may take an end as the claim wrote it
            if name in self.all:
                far = signs.outermost([far, self.all[name].first if backward else self.all[name].last], sign)
            step = choose(apply("=", T, fixed), term, apply(kind, element(name, T - sign), term))
            self.all[name] = Stream(name, *((far, end) if backward else (start, far)), step, backward)
            value = element(name, tidy((first if backward else last) + delay))
        empty = lift(EMPTY_FOLD[kind]) if kind in EMPTY_FOLD else NAN
        filled = TRUE if signs.reach(last, first, loops)[0] >= 0 else apply("<=", first, last)
        return choose(filled, value, empty)

    def _needs(self, stream: Stream) -> Iterator[tuple[str, float, float]]:
        """What it reads, and the least and the most that the read lies ahead of its own time."""
        for node, loops in reads([stream.formula], [Loop(T.name, stream.first, stream.last)]):
            low, high = self.formulas.signs.reach(node.args[0], T, loops)
            if offset(node.args[0], T) is None:
                low, high = (low, INF) if stream.backward else (-INF, high)
            yield (node.name, -high, -low) if stream.backward else (node.name, low, high)
        for root in (stream.formula, stream.first, stream.last):
            for node in self._tallies_in(root):
                yield (node.name, INF, INF) if node.op == "tally" else (node.name, 0, 0)

    def _tallies_in(self, node: Node) -> tuple[Node, ...]:
        if node.op in ("tally", "previous"):
            return (node,)
        if node not in self._tallies:
            found: tuple[Node, ...] = ()
            for part in (self.definitions[node],) if node in self.definitions else node.args:
                if more := self._tallies_in(part):
                    found = tuple(dict.fromkeys(found + more))
            self._tallies[node] = found
        return self._tallies[node]

    def stages(self) -> list[list[Stream]]:
        """The sweeps, each with its streams in the order in which one step works them out."""
        streams = self.all
        needs = {name: list(self._needs(stream)) for name, stream in streams.items()}
        depends = closure({(name, other) for name in streams for other, _, _ in needs[name]})
        for stream in streams.values():
            stream.stage = int(stream.backward)
        for _ in streams:
            before = [stream.stage for stream in streams.values()]
            for name, stream in streams.items():
                for other, low, high in needs[name]:
                    source, coupled = streams[other], (other, name) in depends
                    if coupled and (low > 0 or source.backward != stream.backward):
                        raise Unscreenable
                    stage = max(stream.stage, source.stage + (high > 0 and not coupled))
                    stream.stage = stage + (stage % 2 != stream.backward)
            if before == [stream.stage for stream in streams.values()]:
                break
        ordered: dict[str, Stream] = {}

        def visit(name: str, path: tuple[str, ...]) -> None:
            for other, low, high in needs[name]:
                source = streams[other]
                if source.start is None:
                    source.history = max(source.history, -low if source.stage == streams[name].stage else INF)
                if high >= 0 and source.start is None and other not in (*ordered, *path, name):
                    visit(other, (*path, name))
            ordered[name] = streams[name]

        for name in streams:
            visit(name, ())
        stages = sorted({stream.stage for stream in streams.values()})
        return [[stream for stream in ordered.values() if stream.stage == stage] for stage in stages]
