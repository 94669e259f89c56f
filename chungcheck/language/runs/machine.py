"""A method on a problem, as a map from one list of numbers to the next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from chungcheck.language.runs.families import Posed, options_of
from chungcheck.language.runs.traced import Traced, Untraceable, traced
from chungcheck.language.runs.writer import Writer, compare, coordinates
from chungcheck.language.tree import choose
from chungcheck.optimizers.methods import Memory, Method, filled
from chungcheck.optimizers.numbers import Number, Vector

State = Sequence[Traced]


@dataclass(frozen=True)
class Move:
    state: State
    direction: Vector  # of the last inner step
    visited: list[Vector]  # every point that has to lie in the problem's region


class Machine:
    """The state is x, and then the memory less its value at the minimiser.

    So the state tends to 0, and floats keep their relative accuracy however far the method converges.
    """

    def __init__(self, out: Writer, method: Method, posed: Posed) -> None:
        self.out, self.method, self.problem = out, method, posed.problem
        self.steps = out.number("steps")
        self.step = out.function("step", "k")
        self._parameters: dict[str, Callable[..., Traced]] = {
            name: self.step if name == "step" else out.function(name, "k")
            for name in options_of(method.direction, out, skip=4)
        }
        table = out.word("table", ("filled", "zero", "frozen")) if method.start is filled else "filled"
        self._thaw = out.number("staleness") if table == "frozen" else None
        memory = method.start(self.problem, posed.start)
        zeros = [vector * 0 for vector in memory]
        minimiser = self.problem.minimiser
        self._rest = method.start(self.problem, Vector(map(traced, minimiser))) if minimiser else zeros
        self.start = self._packed(posed.start, memory if table == "filled" else zeros)
        vectors = ["x", *(f"m{n + 1}" for n in range(len(memory)))]
        self.names = [name for vector in vectors for name in coordinates(vector, self.problem.dimension)]

    def _packed(self, x: Vector, memory: Memory) -> State:
        if len(memory) != len(self._rest) or not all(isinstance(v, Vector) for v in (x, *memory)):
            raise Untraceable("its memory must be a list of Vectors, as long as the one that `start` gives")
        vectors = [x, *(vector - rest for vector, rest in zip(memory, self._rest, strict=True))]
        if any(len(vector) != self.problem.dimension for vector in vectors):
            raise Untraceable("each Vector must have the dimension of the problem")
        return [traced(entry) for vector in vectors for entry in vector]

    def _unpacked(self, state: State) -> tuple[Vector, Memory]:
        size = self.problem.dimension
        x, *memory = (Vector(state[n : n + size]) for n in range(0, len(state), size))
        return x, [vector + rest for vector, rest in zip(memory, self._rest, strict=True)]

    def x(self, state: State) -> Vector:
        return self._unpacked(state)[0]

    def gap(self, state: State) -> Traced:
        return traced(self.problem.gap(self.x(state)))

    def move(self, state: State, indices: Sequence[int], k: Number, share: int | None = None) -> Move:
        """Step k, which is one inner step for each index. They share its step size equally."""
        x, memory = self._unpacked(state)
        visited: list[Vector] = []

        def watched(component: Callable[[Vector], Vector], point: Vector) -> Vector:
            visited.append(point)
            return component(point)

        problem = replace(self.problem, components=[partial(watched, c) for c in self.problem.components])
        parameters = {name: value(k) for name, value in self._parameters.items()}
        for i in indices:
            g, memory = self.method.direction(problem, x, list(memory), i, **parameters)
            if self._thaw is not None:
                g = g * traced(choose(compare(k, "<", self._thaw), 0, 1))
            x = x - g * self.step(k) / (share or len(indices))
        return Move(self._packed(x, memory), g, [*visited, x])
