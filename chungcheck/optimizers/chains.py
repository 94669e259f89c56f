"""Random orders of the indices, and the exact probability that one of them goes stale."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chungcheck.optimizers.numbers import Number

Ages = tuple[int, ...]  # for each index, the draws since it was last seen


@dataclass(frozen=True)
class Chain:
    """The first index has the law `start`. The next has the law `moves[i]`, or `start` again without `moves`."""

    start: Sequence[Number]
    moves: Sequence[Sequence[Number]] | None = None

    @staticmethod
    def uniform(count: int, one: Number) -> "Chain":
        """IID draws, in the kind of number that `one` is."""
        return Chain([one / count] * count)

    def after(self, i: int | None) -> Sequence[Number]:
        return self.start if i is None or self.moves is None else self.moves[i]

    def ageing(self, ages: Ages, staleness: int) -> Iterator[tuple[Ages | None, Number]]:
        """One step of the chain on ages. None stands for an age that has reached `staleness`."""
        latest = ages.index(0) if ages.count(0) == 1 else None
        for i, probability in enumerate(self.after(latest)):
            older = [0 if j == i else age + 1 for j, age in enumerate(ages)]
            # Uniform IID draws do not tell the indices apart, which saves N! in states.
            yield (
                None if max(older) >= staleness else tuple(older if self.moves else sorted(older)),
                probability,
            )

    def __post_init__(self) -> None:
        if self.moves is None and any(p is not self.start[0] for p in self.start):
            object.__setattr__(self, "moves", [self.start] * len(self.start))


def miss_probability(chain: Chain, steps: int, staleness: int) -> Number:
    """That some `staleness` consecutive draws, among the first `steps`, leave an index out.

    The absorbed mass is added up, since 1 - P(no miss) would cancel.
    """
    masses: dict[Ages, Number] = {(0,) * len(chain.start): 1}
    moves: dict[Ages, list[tuple[Ages | None, Number]]] = {}
    missed = chain.start[0] * 0
    for _ in range(steps):
        following: dict[Ages, Number] = defaultdict(int)
        for ages, mass in masses.items():
            if ages not in moves:
                moves[ages] = list(chain.ageing(ages, staleness))
            for older, probability in moves[ages]:
                if older is None:
                    missed += mass * probability
                else:
                    following[older] += mass * probability
        masses = following
    return missed


def miss_bound(chain: Chain, steps: int, staleness: int) -> Number:
    """A union over the windows and the indices, for chains with too many ages to list."""
    indices, bound = range(len(chain.start)), chain.start[0] * 0
    for i in indices:
        avoiding = {s: 1 for s in indices if s != i}
        for _ in range(staleness - 1):
            avoiding = {s: sum(chain.after(s)[t] * p for t, p in avoiding.items()) for s in avoiding}
        bound += max(avoiding.values(), default=0)
    return max(steps - staleness + 1, 0) * bound
