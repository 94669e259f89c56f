"""Exact expectations where a step is affine in the state: the moments then follow a linear recursion."""

from collections.abc import Callable, Iterable
from functools import cache, reduce
from itertools import combinations

from chungcheck.language.runs.machine import Machine
from chungcheck.language.runs.traced import Traced, traced
from chungcheck.language.runs.writer import K, at
from chungcheck.language.tree import Node, local
from chungcheck.optimizers.chains import Chain
from chungcheck.optimizers.numbers import mean, total

Monomial = tuple[str, ...]  # sorted names of the state
Polynomial = dict[Monomial, Traced]
Moments = Callable[[Monomial], Traced]
MOST_MOMENTS = 48
_MOST_DEGREE = 4
_MOST_UNBROKEN = 4  # components in an epoch


class NotPolynomial(Exception):
    pass


def _collected(terms: Iterable[tuple[Monomial, Traced]]) -> Polynomial:
    result: Polynomial = {}
    for monomial, weight in terms:
        result[monomial] = result.get(monomial, 0) + weight
    return {monomial: weight for monomial, weight in result.items() if weight.terms}


def _product(a: Polynomial, b: Polynomial) -> Polynomial:
    result = _collected((tuple(sorted(m + n)), a[m] * b[n]) for m in a for n in b)
    if any(len(monomial) > _MOST_DEGREE for monomial in result):
        raise NotPolynomial
    return result


def polynomial(value: Traced) -> Polynomial:
    """In the locals whose names start with `#`."""

    @cache
    def of(node: Node) -> Polynomial:
        op, args = node.op, node.args
        if op in ("add", "sub", "neg"):
            signs = {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}[op]
            return _collected(
                (m, w * sign) for a, sign in zip(args, signs, strict=True) for m, w in of(a).items()
            )
        if not any(name.startswith("#") for name in node.free):
            return _collected([((), traced(node))])
        if op == "local":
            return {(node.name[1:],): traced(1)}
        if op == "mul":
            return _product(of(args[0]), of(args[1]))
        if op == "div" and list(of(args[1])) == [()]:
            return {monomial: weight / of(args[1])[()] for monomial, weight in of(args[0]).items()}
        if op == "pow" and args[1].op == "num" and args[1].value in range(1, _MOST_DEGREE + 1):
            return reduce(_product, [of(args[0])] * int(args[1].value))
        raise NotPolynomial

    return of(value.node)


def _expected(value: Polynomial, moments: Moments) -> Traced:
    return traced(sum(weight * moments(monomial) for monomial, weight in value.items()))


class MomentRun:
    """Raises `NotPolynomial`, before it writes anything, if the moments that the gap needs do not close."""

    def __init__(self, machine: Machine, reshuffled: bool) -> None:
        self.machine, self.out, count = machine, machine.out, machine.problem.count
        if machine.problem.outside:
            raise NotPolynomial
        state = [traced(local(f"#{name}")) for name in machine.names]
        self.gap = polynomial(machine.gap(state))
        moves = [machine.move(state, [i], K, count if reshuffled else 1) for i in range(count)]
        steps = [dict(zip(machine.names, map(polynomial, move.state), strict=True)) for move in moves]
        # Each monomial after a step with each index, as a polynomial in the state before it.
        self.after: dict[Monomial, list[Polynomial]] = {}
        waiting = list(self.gap)
        while waiting:
            if (monomial := waiting.pop(0)) not in self.after:
                unit: Polynomial = {(): traced(1)}
                self.after[monomial] = [reduce(_product, (step[n] for n in monomial), unit) for step in steps]
                waiting += [other for value in self.after[monomial] for other in value]

    def _start(self, monomial: Monomial) -> Traced:
        values = dict(zip(self.machine.names, self.machine.start, strict=True))
        return reduce(Traced.__mul__, (values[name] for name in monomial), traced(1))

    def _declare(self, names: list[str]) -> None:
        if len(names) > MOST_MOMENTS:
            message = f"this run has {len(names)} moments, and the limit is {MOST_MOMENTS}"
            raise self.out.error(message, "take fewer components or dimensions, or `expectation = sampled`")
        for name in names:
            self.out.sequence(name)

    def _write(self, following: Moments) -> None:
        for monomial in filter(None, self.after):
            self.out.recursion(
                _name(monomial), self._start(monomial), following(monomial), self.machine.steps
            )
        self.out.define("y", ("k",), _expected(self.gap, _current))

    def independent(self) -> None:
        self._declare([_name(monomial) for monomial in self.after if monomial])
        count = self.machine.problem.count

        def following(monomial: Monomial) -> Traced:
            terms = ((m, weight / count) for value in self.after[monomial] for m, weight in value.items())
            return _expected(_collected(terms), _current)

        self._write(following)

    def reshuffled(self) -> None:
        """The moments after each subset of an epoch, from those after one index fewer: N*2^(N-1) terms."""
        count, monomials = self.machine.problem.count, list(filter(None, self.after))
        subsets = [subset for size in range(count) for subset in combinations(range(count), size + 1)]
        # Written out, `let`s alone have N! terms. So a long epoch keeps the moments of one stage in sequences.
        kept = [subset for subset in subsets if count > _MOST_UNBROKEN and len(subset) == count - 2]
        self._declare([_name(monomial, subset) for subset in [(), *kept] for monomial in monomials])
        done: dict[tuple[int, ...], Moments] = {(): _current}
        for subset in subsets:
            moments: Polynomial = {(): traced(1)}
            for monomial in monomials:
                before = {i: done[tuple(j for j in subset if j != i)] for i in subset}
                name = _name(monomial, subset)
                value = mean(_expected(self.after[monomial][i], before[i]) for i in subset)
                if subset in kept:
                    self.out.assume(at(name, K), "=", value, (0, self.machine.steps - 1))
                moments[monomial] = at(name, K) if subset in kept else self.out.define(name, ("k",), value)(K)
            done[subset] = moments.__getitem__
        self._write(done[subsets[-1]])

    def markov(self, chain: Chain) -> None:
        """Each moment is split by the index that the next step will take."""
        indices = range(len(chain.start))
        self._declare([f"{_name(monomial)}_at{i + 1}" for i in indices for monomial in self.after])

        def part(i: int) -> Moments:
            return lambda monomial: at(f"{_name(monomial)}_at{i + 1}", K)

        for monomial, values in self.after.items():
            stepped = [_expected(values[i], part(i)) for i in indices]
            for j in indices:
                following = total(chain.after(i)[j] * stepped[i] for i in indices)
                start = chain.start[j] * self._start(monomial)
                self.out.recursion(part(j)(monomial).node.name, start, following, self.machine.steps)
        self.out.define("y", ("k",), total(_expected(self.gap, part(i)) for i in indices))


def _name(monomial: Monomial, subset: tuple[int, ...] = ()) -> str:
    after = f"_after{''.join(str(i + 1) for i in subset)}" if subset else ""
    return f"E_{''.join(monomial) or 1}{after}"


def _current(monomial: Monomial) -> Traced:
    return at(_name(monomial), K) if monomial else traced(1)
