"""The probability that a random order is not in the good event: exactly, and by a union bound."""

import numpy as np

from chungcheck.optimizers.chains import Ages, Chain
from chungcheck.optimizers.numbers import Number


def miss_probability(chain: Chain, steps: int, staleness: int) -> Number:
    """That some `staleness` consecutive draws, among the first `steps`, leave an index out.

    It is computed in the chain's own numbers. The absorbed mass is added up, since 1 - P(no miss) would cancel.
    """
    places: dict[Ages | None, int] = {None: 0, (0,) * len(chain.start): 1}
    zero = chain.start[0] * 0
    moves = [(0, 0, zero + 1)]
    for ages, older, probability in chain.age_moves(staleness):
        moves.append((places[ages], places.setdefault(older, len(places)), probability))
    sources, targets, probabilities = map(np.array, zip(*moves, strict=True))
    masses = np.array([zero + (place == 1) for place in places.values()])
    for _ in range(steps):
        flows, masses = masses[sources] * probabilities, np.full_like(masses, zero)
        np.add.at(masses, targets, flows)
    return masses[0]


def miss_bound(chain: Chain, steps: int, staleness: int) -> Number:
    """A union over the windows and the indices. It holds from any start, and needs no list of ages."""
    indices, bound = range(len(chain.start)), chain.start[0] * 0
    for i in indices:
        avoiding = {s: 1 for s in indices if s != i}
        for _ in range(staleness - 1):
            avoiding = {s: sum(chain.after(s)[t] * p for t, p in avoiding.items()) for s in avoiding}
        bound += max(avoiding.values(), default=0)
    return max(steps - staleness + 1, 0) * bound
