"""From the statements of a claim to a `Claim`."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any

from lark import Token

from chungcheck.language.claim import Claim, Item, Key, Let, Range, Statement, Unknown, key_text
from chungcheck.language.constants import constant
from chungcheck.language.errors import MOST_ERRORS, ClaimError, Place, together
from chungcheck.language.expressions import RELATIONS, Expressions
from chungcheck.language.lines import DECLARATIONS, PROSE, QUANTIFIED, SETUPS, Line
from chungcheck.language.names import Names
from chungcheck.language.runs import Own, Runs
from chungcheck.language.runs.families import MEANINGS
from chungcheck.language.sections import Section, read_text, sections
from chungcheck.language.syntax import Syntax, parse
from chungcheck.language.tree import ONE, ZERO, Node, walk
from chungcheck.language.usage import used_names

EXPECTATIONS = ("refuted", "doubted", "vacuous")
_GRAMMARS = {
    **dict.fromkeys((*DECLARATIONS, "search"), "declaration"),
    **dict.fromkeys(QUANTIFIED, "quantified"),
    **dict.fromkeys(SETUPS, "setup"),
    "let": "definition",
    "known": "values",
}


def read_file(path: Path, own: Own | None = None, id: str | None = None) -> list[Claim]:
    return read(read_text(path), str(path), path.parent, own, id)


def read_each(path: Path) -> Iterator[Claim | ClaimError]:
    """A mistake in one claim leaves the others. One in a shared line is reported once."""
    reported: set[str] = set()
    for section in sections(read_text(path), str(path), path.parent):
        try:
            yield _Reader(section, Own()).claim()
        except ClaimError as error:
            if fresh := [one for one in (error, *error.further) if one.alone() not in reported]:
                reported.update(one.alone() for one in fresh)
                yield together(fresh)


def read(
    text: str, file: str = "<text>", folder: Path = Path(), own: Own | None = None, id: str | None = None
) -> list[Claim]:
    """If one claim has this `id`, the others are not read."""
    found = sections(text, file, folder)
    wanted = [section for section in found if section.id == id] or found
    return [_Reader(section, own or Own()).claim() for section in wanted]


def _kinds(line: Line) -> tuple[list[str], Line]:
    """The words that open a declaration, as in `nondecreasing integer sequence`, and the rest of it."""
    words = [line.keyword]
    while words[-1] != "sequence" and line.next_word in DECLARATIONS and "sequence" in line.words.split()[:3]:
        words.append(line.next_word)
        line = line.skip_word()
    return words, line


def _syntax_error(line: Line) -> ClaimError | None:
    try:
        if line.keyword in _GRAMMARS:
            parse(_kinds(line)[1] if line.keyword in DECLARATIONS else line, _GRAMMARS[line.keyword])
    except ClaimError as error:
        return error
    return None


def _purpose(keyword: str, name: str) -> str:
    meaning = MEANINGS.get(name) if keyword == "problem" else None
    return f"declares `{name}`" + (f" as {meaning}" if meaning else "")


class _Reader:
    def __init__(self, section: Section, own: Own) -> None:
        self.section = section
        self.names = Names()
        self.body: list[Item] = []
        self.prose: dict[str, list[str]] = {keyword: [] for keyword in PROSE}
        self.expect: str | None = None
        self.search: dict[str, Range] = {}
        self.known: list[tuple[tuple[Key, Fraction], ...]] = []
        self.sizes = self.names.sizes
        self.runs = Runs(own, self.names, self._generated)
        self.generated: dict[str, str] = {}  # each name, and the keyword of the line that stands for it

    def _line(self, line: Line) -> None:
        if line.keyword in PROSE:
            self.prose[line.keyword].append(line.words)
        elif line.keyword in DECLARATIONS:
            self._declaration(line)
        elif line.keyword in QUANTIFIED:
            self._statement(line)
        elif line.keyword in SETUPS:
            self.runs.read(line)
        elif line.keyword in ("let", "search", "expect", "known"):
            getattr(self, f"_{line.keyword}")(line)
        else:
            raise ClaimError(f"`{line.keyword}` edits a line of a claim, below its `claim` line", line.at(0))

    def _errors(self) -> Iterator[ClaimError]:
        """Reads the lines. Once a mistake may cause others, as a lost name does, it checks only their syntax."""
        lines, messages = iter(self.section.lines), set()
        for line in lines:
            try:
                self._line(line)
            except ClaimError as error:
                if error.message in messages and not _syntax_error(line):
                    break
                messages.add(error.message)
                yield error
                if line.keyword not in (*QUANTIFIED, "search", "expect", "known"):
                    break
        yield from filter(None, map(_syntax_error, lines))

    def claim(self) -> Claim:
        if errors := list(islice(self._errors(), MOST_ERRORS)):
            raise together(errors)
        derivatives = [let for name, let in self.names.declared.items() if name.endswith("'")]
        claim = Claim(
            self.section.id,
            (*self.body, *derivatives),
            title="".join(self.prose["title"][-1:]),
            source="".join(self.prose["source"][-1:]),
            notes=tuple(self.prose["note"]),
            expect=self.expect,
            search=tuple((self.runs.boxes | self.search).items()),
            known=tuple(self.known),
            place=self.section.place,
        )
        if not claim.shows + claim.rates:
            raise ClaimError(
                f"claim {claim.id} has no `show`", claim.place, "add its conclusion: `show x <= 1`"
            )
        return replace(claim, warnings=(*self.names.warnings.values(), *self._unused(claim)))

    def _declaration(self, line: Line) -> None:
        words, line = _kinds(line)
        monotone = [word for word in words if word.startswith("non")]
        if len(monotone) > ("sequence" in words):
            raise ClaimError(
                "only a sequence is monotone", line.at(0), "write `nondecreasing sequence a > 0`"
            )
        names, bounds = self._names_and_range(line)
        random = "random" in words
        if random and (words != ["random", "sequence"] or bounds != Range(ZERO, ONE, low_open=False)):
            raise ClaimError("draws are uniform on [0, 1)", line.at(0), "write `random sequence u in [0, 1)`")
        for name in names:
            place = line.at(name.start_pos)
            unknown = Unknown(
                str(name), bounds, "integer" in words, "sequence" in words, "".join(monotone), place, random
            )
            self._declare(unknown, place)

    def _declare(self, item: Unknown | Let, place: Place) -> None:
        if keyword := self.generated.get(item.name):
            earlier = self.names.declared[item.name]
            message = f"the `{keyword}` at {earlier.place} {_purpose(keyword, item.name)}"
            hint = f"give your own `{item.name}` another name; if you mean that one, leave this out"
            raise ClaimError(message, place, f"{hint}, and put any condition on it in an `assume`")
        self.names.declare(item, place)
        self.body.append(item)

    def _generated(self, line: Line, item: Item) -> None:
        """One of the lines that a `problem`, a `run` or `draws` stands for."""
        self.sizes.check(item, line.at(), "take fewer components, dimensions or steps")
        if not isinstance(item, Statement):
            if item.name in self.names.declared:
                message = f"this `{line.keyword}` {_purpose(line.keyword, item.name)}"
                hint = f"rename the `{item.name}` at {self.names.declared[item.name].place}"
                raise ClaimError(message, line.at(), hint)
            self.names.declare(item, line.at())
            self.generated[item.name] = line.keyword
        self.body.append(item)

    def _names_and_range(self, line: Line) -> tuple[list[Token], Range]:
        parts: list[Any] = parse(line, "declaration").children
        build = Expressions(line, self.names)
        if len(parts) == 1:
            return parts[0].children, Range()
        if parts[1].data == "interval":
            opening, low, high, closing = parts[1].children
            is_open = opening.children == ["("], closing.children == [")"]
            bounds = Range(self._end(build, low, -1), self._end(build, high, 1), *is_open)
        else:
            token, end = parts[1].children
            relation = RELATIONS.get(token, token)
            if relation == "!=":
                raise ClaimError("a RANGE is an interval", build.place(token), "write `assume x != 0` below")
            if ">" in relation:
                bounds = Range(low=self._end(build, end, -1), low_open=relation == ">")
            else:
                bounds = Range(high=self._end(build, end, 1), high_open=relation == "<")
        self.sizes.check_formulas(bounds.ends, line.at())
        bounds = replace(bounds, low_open=bounds.low_open or not bounds.low)
        return parts[0].children, replace(bounds, high_open=bounds.high_open or not bounds.high)

    def _end(self, build: Expressions, syntax: Syntax, sign: int) -> Node | None:
        size: Any = syntax.children[0] if syntax.data == "neg" else syntax
        name = size.children[0] if size.data == "name" else ""
        if name in ("inf", "∞") and name not in self.names.declared and (size is syntax) == (sign > 0):
            return None
        return build.number(syntax)

    def _let(self, line: Line) -> None:
        syntax = parse(line, "definition")
        parts: list[Any] = syntax.children
        build = Expressions(line, self.names)
        scope: tuple[str, ...] = ()
        for parameter in parts[1].children if syntax.data == "function" else parts[1:-1]:
            if parameter in scope:
                raise ClaimError(f"two parameters are called `{parameter}`", build.place(parameter))
            scope = build.bind(parameter, scope)
        name, place = str(parts[0]), build.place(parts[0])
        try:
            let = Let(name, scope, build.number(parts[-1], scope), syntax.data == "indexed", place)
        except ClaimError as error:
            if error.message != f"`{name}` is not declared":
                raise
            hint = f"for a recursion, declare `sequence {name}` and `assume {name}[k+1] = ...`"
            raise ClaimError("a `let` cannot call itself", error.place, hint) from None
        self.sizes.check(let, line.at())
        self._declare(let, place)

    def _statement(self, line: Line) -> None:
        parts: list[Any] = parse(line, "quantified").children
        build = Expressions(line, self.names)
        loops, scope = build.loops(parts[1:])
        if line.label and any(isinstance(old, Statement) and old.label == line.label for old in self.body):
            raise ClaimError(f"two lines have the label `{line.label}`", line.at(0))
        rate = build.rate(parts[0]) if line.keyword == "show" and not loops else None
        condition = rate or build.condition(parts[0], scope)
        statement = Statement("rate" if rate else line.keyword, condition, loops, line.label, line.at())
        self.sizes.check(statement, line.at())
        self.body.append(statement)

    def _search(self, line: Line) -> None:
        names, bounds = self._names_and_range(line)
        if len(bounds.ends) != 2 or any(node.op == "element" for node in walk(*bounds.ends)):
            raise ClaimError(
                "`search` takes an interval of numbers", line.at(), "write `search K in [1, 100]`"
            )
        low, high = (constant(end, self.names.declared) for end in bounds.ends)
        if low is not None and high is not None and low > high:
            raise ClaimError("this interval is empty", line.at(), "write the lower end first")
        for token in names:
            place = line.at(token.start_pos)
            name = self.names.spelling(str(token), place)
            if name not in self.names.declared:
                raise self.names.undeclared(name, place)
            if isinstance(self.names.declared[name], Let):
                raise ClaimError(f"`{name}` is a `let`; only variables and sequences are searched", place)
            self.search[name] = bounds

    def _expect(self, line: Line) -> None:
        if line.words not in EXPECTATIONS:
            raise ClaimError(
                "this is no verdict to expect", line.at(), f"write one of {', '.join(EXPECTATIONS)}"
            )
        self.expect = line.words

    def _known(self, line: Line) -> None:
        build = Expressions(line, self.names)
        point: dict[Key, Fraction] = {}
        assignments: list[Any] = parse(line, "values").children
        for left, right in (assignment.children for assignment in assignments):
            target, value = build.number(left), constant(build.number(right))
            index = constant(target.args[0]) if target.op == "element" else None
            if value is None or not (target.op == "var" or (index is not None and index.denominator == 1)):
                hint = "write `known c = 2, q = 1/2, a[0] = 1`"
                raise ClaimError(
                    "`known` gives rational values to variables and elements", build.place(left), hint
                )
            key = (target.name, None if index is None else int(index))
            if key in point:
                raise ClaimError(f"`{key_text(key)}` is given twice", build.place(left))
            point[key] = value
        self.known.append(tuple(point.items()))

    def _unused(self, claim: Claim) -> list[str]:
        used = (
            used_names(claim, (item for item in claim.body if isinstance(item, Statement)))
            | self.generated.keys()
        )
        # A name that several claims share need not serve each of them.
        here = self.section.place
        return [
            f"{item.place}: `{name}` is never used"
            for name, item in self.names.declared.items()
            if name not in used and item.place
            if item.place.file == here.file and item.place.line > here.line
        ]
