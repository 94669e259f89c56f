"""Differential evolution on the unit cube. Many populations step in one array."""

import numpy as np

from chungcheck.screen.kernel import Array

_PATIENCE, _GAIN, _LIFETIME = 16, 0.02, 400


class Evolution:
    def __init__(self, trials: Array, members: int, rng: np.random.Generator) -> None:
        self.trials, self.members, self.rng, self.size = trials, members, rng, trials.shape[1]
        count = self.size // members
        self.parents = np.zeros(trials.shape, dtype=np.float32)
        self.fitness = np.full((count, members), -np.inf)
        self.age = np.zeros(count, dtype=np.int64)
        self.mark = np.zeros(count)  # the median fitness when it was last looked at
        self._first = np.repeat(np.arange(count) * members, members)

    def select(self, fitness: Array) -> None:
        """Given the fitness of the trials. A population that no longer gains goes back to age 0."""
        self.fitness[self.age == 0] = -np.inf
        better = fitness >= self.fitness.ravel()
        np.copyto(self.parents, self.trials, where=better, casting="same_kind")
        np.copyto(self.fitness.ravel(), fitness, where=better)
        self.age += 1
        due = np.flatnonzero(self.age % _PATIENCE == 1)
        if len(due):
            median = np.sort(self.fitness[due], axis=1)[:, self.members // 2]
            with np.errstate(invalid="ignore"):
                gained = median - self.mark[due] > _GAIN * np.abs(median)
            self.mark[due] = median
            self.age[due[(self.age[due] > 1) & ~gained | (self.age[due] > _LIFETIME)]] = 0

    def propose(self) -> None:
        """Overwrites `trials`. Those of a population of age 0 are for the caller to fill."""
        rng, parents = self.rng, self.parents
        if self.age.any() and len(parents):
            luck = rng.random((7, self.size), dtype=np.float32)
            ranks = np.argsort(-self.fitness, axis=1).ravel()
            best = self._first + ranks[self._first + (luck[0] * (self.members // 8)).astype(np.int64)]
            one, other = self._first + (luck[1:3] * self.members).astype(np.int64)
            move = parents.take(best, axis=1) - parents
            move += parents.take(one, axis=1)
            move -= parents.take(other, axis=1)
            move *= 0.3 + 0.7 * luck[3]
            # Most moves change every coordinate, which follows a ridge. The rest change a few.
            kept = rng.bit_generator.random_raw(move.size // 8).view(np.uint8).reshape(move.shape)
            move *= kept <= np.where(luck[4] < 0.75, 255, 64).astype(np.uint8)
            move += parents
            jumping = np.flatnonzero(luck[5] < 0.08)
            move[(luck[6, jumping] * len(move)).astype(np.int64), jumping] = rng.random(len(jumping))
            self.trials[:] = move.clip(0, 1, out=move)
