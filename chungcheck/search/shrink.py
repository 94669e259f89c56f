"""Making a certified point simpler: a shorter run, less slack, rounder numbers. Each step is certified again."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from chungcheck.certify import Outcome
from chungcheck.domain.room import HIGHEST, LOWEST, Room, Wish, magnitude, rounded
from chungcheck.language.claim import Key
from chungcheck.language.printing import number_text
from chungcheck.search.examiner import Examiner

Change = dict[Key, Fraction | None]  # None lets an element follow its recursion
_PLAIN = [Fraction(text) for text in ("1", "0", "2", "1/2", "-1", "3", "4", "1/4", "3/4", "10", "1/10")]
_LISTING = 30_000  # the work of comparing one value of two points
_DIGITS = (1, 2, 3, 4, 6, 9, 13)


def _cost(value: Fraction) -> tuple[int, int]:
    if value in _PLAIN:
        return 0, _PLAIN.index(value)
    digits = len(number_text(abs(value)).partition("e")[0].replace(".", "").strip("0"))
    return digits, abs(magnitude(value))


def _simpler(value: Fraction) -> Iterator[Fraction]:
    candidates = list(_PLAIN)
    if value:
        sign, power = 1 if value > 0 else -1, magnitude(value)
        candidates += [
            sign * Fraction(10) ** p for p in (power // 4, power // 2, power * 3 // 4, power, power + 1)
        ]
        candidates += [rounded(value, digits, direction) for digits in _DIGITS for direction in (-1, 1)]
    return (other for other in sorted(dict.fromkeys(candidates), key=_cost) if _cost(other) < _cost(value))


def shrink(examiner: Examiner, outcome: Outcome, work: float) -> Outcome:
    return _Shrinker(examiner, outcome, work).shrunk()


class _Shrinker:
    def __init__(self, examiner: Examiner, outcome: Outcome, work: float) -> None:
        self.examiner, self.plan, self.best = examiner, examiner.plan, outcome
        self.allowance = examiner.work + work
        self.tried: set[object] = set()
        self.faces: dict[Key, float] = {}  # the scalars that sit on a bound, and on which
        self.led: set[Key] = set()

    def _rank(self, outcome: Outcome) -> tuple[object, ...]:
        point = outcome.point
        horizons = [abs(point.get((name, None), 0)) for name in self.plan.horizons]
        scalars = [_cost(point[key]) if key in point else (0, 0) for key in self.plan.scalars]
        return horizons, len(point), scalars, sum(sum(_cost(v)) + (v < 0) for v in point.values())

    def _spent(self) -> bool:
        horizon = max((self.best.point.get((name, None), 0) for name in self.plan.horizons), default=0)
        return self.examiner.work + self.examiner.estimate(float(horizon)) > self.allowance

    def _try(self, change: Change, on_faces: bool = False) -> bool:
        """With `on_faces`, what sits on a bound moves with it, as γ = c does when c is rounded."""
        wishes: dict[Key, Wish] = {k: v for k, v in {**self.best.point, **change}.items() if v is not None}
        wishes |= {key: face for key, face in self.faces.items() if on_faces and key not in change}
        self.examiner.work += _LISTING * len(wishes)
        if self._spent() or (mark := frozenset(wishes.items())) in self.tried:
            return False
        self.tried.add(mark)
        faces: dict[Key, float] = {}

        def choose(key: Key, room: Callable[[], Room], led: bool) -> Wish | None:
            wish = wishes.get(key, None if led else Fraction(1))
            self.led |= {key} if led else set()
            if key in self.plan.scalars and wish is not None and key[0] not in self.plan.horizons:
                bounds = room()
                for face, end in ((LOWEST, bounds.low), (HIGHEST, bounds.high)):
                    if end and (wish == face or abs(Fraction(bounds.nearest(wish) or 0) / end - 1) < 1e-13):
                        faces[key] = face
            return wish

        outcome = self.examiner.examine(wishes, self.allowance - self.examiner.work, choose)
        alike = (outcome.status, outcome.reason) == (self.best.status, self.best.reason)
        if not alike or self._rank(outcome) > self._rank(self.best):
            return False
        improved = self._rank(outcome) < self._rank(self.best)
        self.best, self.faces = outcome, faces
        return improved

    def _attempt(self, change: Change) -> bool:
        return self._try(change) or (
            bool(self.faces.keys() - change.keys()) and self._try(change, on_faces=True)
        )

    def _elements(self) -> list[Key]:
        return [key for key in self.best.point if key not in self.plan.scalars]

    def shrunk(self) -> Outcome:
        self._try({})
        before = None
        while before != self._rank(self.best) and not self._spent():
            before = self._rank(self.best)
            self._round(list(self.best.point))
            self._shorten()
            self._drop([key for key in self._elements() if key in self.led])
            for key in self.plan.scalars:
                self._simplify([key])
            for name in self.plan.sequences:
                self._simplify([key for key in self._elements() if key[0] == name])
                self._rescale([key for key in self.best.point if key[0] == name])
            self._round(self._elements())
            for key in self._elements()[:40]:
                self._simplify([key])
        return self.best

    def _round(self, keys: list[Key]) -> None:
        point, integers = self.best.point, self.plan.signs.integers
        for digits in _DIGITS:
            change: Change = {k: rounded(point[k], digits) for k in keys if k[0] not in integers}
            if all(point[key] == value for key, value in change.items()) or self._attempt(change):
                return

    def _rescale(self, keys: list[Key]) -> None:
        point = self.best.point
        if largest := max((point[key] for key in keys), key=abs, default=None):
            unit = Fraction(10) ** magnitude(largest * 9) * (1 if largest > 0 else -1)
            self._attempt({key: point[key] / unit for key in keys})

    def _shorten(self) -> None:
        for key in ((name, None) for name in self.plan.horizons if (name, None) in self.best.point):
            near = {index + shift for index in self.best.indices.values() for shift in (0, 1)}
            any(
                self._attempt({key: Fraction(k)})
                for k in sorted({0, 1, 2, *near})
                if k < self.best.point[key]
            )
            step = 1
            while step and not self._spent():
                step = 2 * step if self._attempt({key: self.best.point[key] - step}) else step // 4

    def _drop(self, keys: list[Key]) -> None:
        if keys and not self._spent() and not self._attempt(dict.fromkeys(keys)) and len(keys) > 1:
            self._drop(keys[: len(keys) // 2])
            self._drop(keys[len(keys) // 2 :])

    def _simplify(self, keys: list[Key]) -> None:
        """Give them all one simpler value."""
        if keys and keys[0] in self.best.point and keys[0][0] not in self.plan.horizons:
            values = _simpler(self.best.point[keys[0]]) if len(keys) == 1 else _PLAIN[:4]
            any(self._attempt(dict.fromkeys(keys, value)) for value in values)
