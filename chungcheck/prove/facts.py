"""Applying the facts of `facts.claim` to the symbols of a case, and enclosing the symbols that are constants."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import permutations, product
from pathlib import Path

from chungcheck.language.claim import Claim
from chungcheck.language.reader import read_file
from chungcheck.numerics.arithmetic import Number, Undefined, Unresolved, exact
from chungcheck.numerics.balls import Balls
from chungcheck.prove.algebra import ONE, Algebra
from chungcheck.prove.formulas import Formula
from chungcheck.prove.terms import Term

_MOST_POINTS = 14


@cache
def facts() -> dict[str, Claim]:
    return {claim.id: claim for claim in read_file(Path(__file__).with_name("facts.claim"))}


Places = Iterator[tuple[str, tuple[Term, ...]]]


def _ratios(algebra: Algebra, neighbours: bool) -> Places:
    """Of two bases with much the same exponent. Neighbours, as k and k + 1, are what an induction compares."""
    powers = list(algebra.powers)[:_MOST_POINTS]
    for base, power in powers:
        alike = (b for b, r in powers if b != base and not ((r - power).symbols and (r + power).symbols))
        for other, sign in product(dict.fromkeys([*alike, ONE]), (1, -1)):
            if neighbours == (other != ONE and not (base - other).symbols):
                yield from (("power-ratio", (ratio, power * sign)) for ratio in (base / other, other / base))


def _particular(algebra: Algebra) -> Places:
    angles = [args[0] for args in algebra.calls["cos"]]
    yield from _ratios(algebra, neighbours=False)
    yield from (("cos-one", (angle,)) for angle in angles)
    yield from (("cos-pair", pair) for pair in permutations(angles, 2))


def _general(algebra: Algebra) -> Places:
    graph = list(algebra.exponentials.graph)[:_MOST_POINTS]
    graph += [-t for t in graph if t.constant]
    yield from (("exp-pair", pair) for pair in permutations(graph, 2))
    yield from (("exp-one", (t,)) for t in graph[1:])


def instances(algebra: Algebra) -> Iterator[list[Formula]]:
    """In batches, the likeliest first. The one range in the facts is x > 0, and x is a quotient of positive bases."""
    for places in [
        dict.fromkeys(batch) for batch in (_ratios(algebra, True), _particular(algebra), _general(algebra))
    ]:
        found = []
        algebra.known.curious = False
        for name, args in places:
            algebra.known.left()
            values = dict(zip(facts()[name].unknowns, args, strict=True))
            found += [algebra.formula(show.condition, values=values) for show in facts()[name].shows]
        algebra.known.curious = True
        enclose_constants(algebra)
        yield found


def enclose_constants(algebra: Algebra) -> None:
    """Bound pi, log(2) and the like, with Arb."""
    balls, known = Balls(64), dict[int, Number]()

    def value(term: Term) -> Number:
        if term.denominator != ONE:
            return balls.div(value(term.numerator), value(term.denominator))
        total = exact(0)
        for monomial, scale in term.monomials.items():
            part = exact(scale)
            for index, power in monomial:
                part = balls.mul(part, balls.pow(known[index], exact(power)))
            total = balls.add(total, part)
        return total

    with balls.precision():
        for index, (key, symbol) in enumerate(list(algebra.known.symbols.items())):
            args: Sequence[Term]
            match key:
                case ("exp" | "log" as function, Term() as argument):
                    args = [argument]
                case ("cos" | "pi" as function, tuple() as arguments):
                    args = arguments
                case _:
                    continue
            if all(arg.symbols <= known.keys() for arg in args):
                try:
                    known[index] = getattr(balls, function)(*map(value, args))
                    algebra.known.bound(symbol, *balls.ends(known[index]))
                except Undefined, Unresolved:
                    continue
