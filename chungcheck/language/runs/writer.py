"""Reading the options of a statement, and adding the lines that it stands for to the claim."""

from collections.abc import Callable, Collection, Sequence
from difflib import get_close_matches
from fractions import Fraction
from typing import Any

from chungcheck.language.claim import Item, Let, Loop, Range, Statement, Unknown
from chungcheck.language.constants import constant
from chungcheck.language.errors import ClaimError
from chungcheck.language.expressions import Expressions
from chungcheck.language.lines import Line
from chungcheck.language.names import Names
from chungcheck.language.runs.traced import Traced, traced
from chungcheck.language.syntax import parse
from chungcheck.language.tree import Node, apply, element, local, var
from chungcheck.optimizers.numbers import Number

K = traced(local("k"))


def at(name: str, index: Number) -> Traced:
    return traced(element(name, traced(index).node))


def compare(left: Number, op: str, right: Number) -> Node:
    return apply(op, traced(left).node, traced(right).node)


def coordinates(name: str, dimension: int) -> list[str]:
    return [name] if dimension == 1 else [f"{name}_{n + 1}" for n in range(dimension)]


class Writer:
    def __init__(self, line: Line, names: Names, add: Callable[[Item], None]) -> None:
        self.line, self.add, self.place = line, add, line.at()
        self._names, self._build = names, Expressions(line, names)
        parts: list[Any] = parse(line, "setup").children
        self.name = str(parts[0])
        self.boxes: dict[str, Range] = {}  # where to search, unless the claim says so itself
        self._options: dict[str, Any] = {}
        self._asked: dict[str, None] = {}
        for key, value in (option.children for option in parts[1:]):
            if key in self._options:
                raise ClaimError(f"`{key}` is given twice", self._build.place(key))
            self._options[str(key)] = value

    def error(self, message: str, hint: str = "", option: str = "") -> ClaimError:
        place = self._build.place(self._options[option]) if option in self._options else self.place
        return ClaimError(message, place, hint)

    def known(self, kind: str, names: Collection[str]) -> str:
        if self.name not in names:
            raise self.error(f"there is no {kind} `{self.name}`", f"write one of {', '.join(names)}")
        return self.name

    def has(self, option: str) -> bool:
        self._asked[option] = None
        return option in self._options

    def is_word(self, option: str, words: Collection[str]) -> bool:
        syntax = self._options[option]
        return bool(syntax.data == "name" and syntax.children[0] in words)

    def word(self, option: str, words: Sequence[str]) -> str:
        """The first is the default."""
        if not self.has(option):
            return words[0]
        if not self.is_word(option, words):
            raise self.error(f"`{option}` is one of {', '.join(words)}", option=option)
        return str(self._options[option].children[0])

    def number(self, option: str, default: int | None = None, scope: tuple[str, ...] = ()) -> Traced:
        if self.has(option):
            node = self._build.number(self._options[option], scope)
            self._names.sizes.check_formulas([node], self.place)
            return traced(node)
        if default is None:
            raise self.error(f"`{self.name}` needs the option `{option}` here", f"add `{option} = ...`")
        return traced(default)

    def least(self, value: Traced) -> Fraction:
        """A constant, or the low end of a variable's range. Otherwise 0."""
        unknown = self._names.declared[value.node.name] if value.node.op == "var" else None
        low = unknown.range.low if isinstance(unknown, Unknown) else value.node
        return (low and constant(low, self._names.declared)) or Fraction(0)

    def size(self, option: str, default: int, most: int, least: int = 1) -> int:
        value = constant(self.number(option, default).node, self._names.declared)
        if value is None or value.denominator != 1 or not least <= value <= most:
            raise self.error(f"`{option}` must be a fixed integer from {least} to {most}", option=option)
        return int(value)

    def function(self, option: str, *parameters: str) -> Callable[..., Traced]:
        """An option that may use some indices."""
        value = self.number(option, scope=parameters)
        if not value.node.free:
            return lambda *indices: value
        return self.define(f"{self.line.keyword}_{option}", parameters, value)

    def finish(self) -> None:
        for option in self._options:
            if option not in self._asked:
                close = get_close_matches(option, self._asked, 1)
                hint = f"did you mean `{close[0]}`?" if close else f"it takes {', '.join(self._asked)}"
                raise self.error(f"`{self.name}` has no use for the option `{option}` here", hint, option)

    def real(self, name: str, bounds: Range | None = None) -> Traced:
        self.add(Unknown(name, bounds or Range(), place=self.place))
        return traced(var(name))

    def sequence(self, name: str, bounds: Range | None = None, *, of_run: bool = True, **kind: Any) -> None:
        self.add(Unknown(name, bounds or Range(), sequence=True, place=self.place, of_run=of_run, **kind))

    def let(self, name: str, value: Number) -> Traced:
        return self.define(name, (), value)()

    def define(self, name: str, parameters: tuple[str, ...], value: Number) -> Callable[..., Traced]:
        """With one parameter it is a sequence in closed form."""
        self.add(Let(name, parameters, traced(value).node, len(parameters) == 1, self.place))
        return lambda *args: traced(Node("call", tuple(traced(arg).node for arg in args), name))

    def assume(self, left: Number, op: str, right: Number, over: tuple[Number, Number] | None = None) -> None:
        """`over` gives the first and the last k."""
        loops = (Loop("k", *(traced(end).node for end in over)),) if over else ()
        self.add(Statement("assume", compare(left, op, right), loops, place=self.place))

    def recursion(self, name: str, start: Number, following: Number, steps: Number) -> None:
        self.assume(at(name, 0), "=", start)
        self.assume(at(name, K + 1), "=", following, (0, steps - 1))
