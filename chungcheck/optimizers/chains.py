"""Random orders of the indices, and the chain on their ages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chungcheck.optimizers.numbers import Number

Ages = tuple[int, ...]  # for each index, the draws since it was last seen


@dataclass(frozen=True)
class Chain:
    """The first index has the law `start`. The next has the law `moves[i]`; without `moves`, all are uniform."""

    start: Sequence[Number]
    moves: Sequence[Sequence[Number]] | None = None

    @staticmethod
    def uniform(count: int, one: Number) -> Chain:
        """IID draws, in the kind of number that `one` is."""
        return Chain([one / count] * count)

    def after(self, i: int | None) -> Sequence[Number]:
        return self.start if i is None or self.moves is None else self.moves[i]

    def _ageing(self, ages: Ages, staleness: int) -> Iterator[tuple[Ages | None, Number]]:
        """One step of the chain on ages. None stands for an age that has reached `staleness`."""
        latest = ages.index(0) if ages.count(0) == 1 else None
        for i, probability in enumerate(self.after(latest)):
            older = [0 if j == i else age + 1 for j, age in enumerate(ages)]
            # Uniform IID draws do not tell the indices apart, which saves N! in states.
            yield (
                None if max(older) >= staleness else tuple(older if self.moves else sorted(older)),
                probability,
            )

    def age_moves(self, staleness: int) -> Iterator[tuple[Ages, Ages | None, Number]]:
        """Each move of the chain on ages that can be reached, outwards from the start."""
        waiting: list[Ages] = [(0,) * len(self.start)]
        seen = set(waiting)
        for ages in waiting:
            for older, probability in self._ageing(ages, staleness):
                yield ages, older, probability
                if older is not None and older not in seen:
                    seen.add(older)
                    waiting.append(older)
