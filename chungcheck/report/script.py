"""A counterexample as a Python program that an author can run without chungcheck.

Nothing here runs it. A claim's names become checked identifiers, and its text only comments and string literals.
"""

import builtins
import keyword
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from chungcheck.certify.judge import Judge
from chungcheck.certify.mean_value import MeanValueRun
from chungcheck.language.claim import Claim, Loop, Statement, Unknown
from chungcheck.language.operations import FOLD_NAMES, OPERATIONS
from chungcheck.language.printing import Printer, number_text
from chungcheck.language.tree import COMPARISONS, Node, local
from chungcheck.language.usage import used_lets
from chungcheck.numerics.balls import Balls
from chungcheck.numerics.run import recursions
from chungcheck.report.markup import printable
from chungcheck.report.rendering import render
from chungcheck.report.words import at_text
from chungcheck.result import Violation

_HELPERS = {
    "pi": "pi = Real(mp.pi)",
    "ceil": "def ceil(x): return -floor(-x)",
    "mod": "def mod(x, y): return x - y * floor(Real(x) / y)",
    "exp": "def exp(x): return Real(mp.exp(Real(x).x))",
    "sqrt": "def sqrt(x): return Real(mp.sqrt(Real(x).x))",
    "log": "def log(x): return Real(0 if x == 1 else mp.log(Real(x).x))",
    "log2": "def log2(x): return Real(0 if x == 1 else mp.log(Real(x).x, 2))",
    "sin": "def sin(x): return Real(0 if floor(x / Real(mp.pi)) == x / Real(mp.pi) else mp.sin(Real(x).x))",
    "cos": "def cos(x): return Real(0 if floor(x / Real(mp.pi)) + 0.5 == x / Real(mp.pi) else mp.cos(Real(x).x))",
}
_TEMPLATE = "sys total_ordering prod mp TIE Real Sequence floor whole span require left right value values"
_RESERVED = {*keyword.kwlist, *dir(builtins), *_HELPERS, *_TEMPLATE.split()}
_IF, _OR, _AND, _NOT, _COMPARISON, _ATOM = 0, 2, 3, 4, 5, 10  # arithmetic binds as in OPERATIONS
_SHORT = 5000  # elements
_PYTHON = {"=": "==", "^": "**"}


def script(claim: Claim, found: Violation) -> str:
    return _Writer(claim, found).text()


class _Writer:
    def __init__(self, claim: Claim, found: Violation) -> None:
        self.claim, self.found, self.point = claim, found, found.outcome.point
        self.printer = Printer(claim)
        self.names: dict[str, str] = {}
        self.helpers: set[str] = set()
        # An assumption may look like a recursion and be a constraint. The certifier's run tells which it is.
        run = MeanValueRun(claim, self.point, Balls(found.outcome.bits), None)
        Judge(run).outcome()
        self.elements = sum(map(len, run.values.values()))
        used = {setter for setters in run.set_by.values() for setter in setters.values()}
        self.recursions = [recursion for recursion in recursions(claim) if recursion in used]

    def text(self) -> str:
        claim, show = self.claim, self.found.outcome.line
        assert isinstance(show, Statement)
        lets = used_lets(claim, [show])
        definitions = [
            f"def {self.name(let.name)}({', '.join(map(self.name, let.parameters))}): return {self.real(let.body)}"
            for let in lets
        ]
        # Recursions first: they then fill in the elements in order, and not by one deep descent from the end.
        leading = {recursion.statement for recursion in self.recursions}
        assumptions = sorted(claim.assumptions, key=lambda assumption: assumption not in leading)
        hypotheses = [self.hypothesis(assumption) for assumption in assumptions]
        hypotheses += [line for unknown in claim.unknowns.values() for line in self.range(unknown)]
        sections = [
            ("The counterexample.", [*self.values()]),
            ("The definitions.", definitions),
            ("What is not given above follows its recursion with equality.", [*self.rules()]),
            ("The hypotheses.", [*hypotheses, 'print("Every hypothesis holds.")']),
            ("The conclusion.", [*self.conclusion(show)]),
        ]
        kept = {*claim.unknowns.values(), *claim.assumptions, *lets, show}
        body = tuple(item for item in claim.body if item in kept)
        bare = replace(claim, notes=(), known=(), search=(), expect=None, body=body)
        return render(
            "script.py",
            statement=map(printable, Printer(bare).text().splitlines()),
            digits=self.digits(),
            helpers=[code for name, code in _HELPERS.items() if name in self.helpers],
            sequences=any(unknown.sequence for unknown in claim.unknowns.values()),
            sections=sections,
        )

    def digits(self) -> int:
        """Enough that TIE is far below the margin, and below all that the certifier could resolve."""
        reading, bits = self.found.reading, self.found.outcome.bits
        parts = (part for value in self.point.values() for part in value.as_integer_ratio())
        # The certifier keeps rationals exact beyond its precision. Only a short run can afford to match that.
        sizes = [
            max(bits, 1024 * (self.elements <= _SHORT)),
            2 * max((part.bit_length() for part in parts), default=0),
        ]
        sizes.append(-math.floor(math.log2(abs(reading.margin))) if reading and reading.margin else 4 * bits)
        return 20 * math.ceil(sum(sizes) / 36)

    def name(self, text: str) -> str:
        if text not in self.names:
            name = "".join(c if f"_{c}".isidentifier() else "_" for c in text.replace("'", "_prime"))
            name = unicodedata.normalize("NFKC", name)
            name = name if name.isidentifier() and not name.startswith("_") else f"v{name}"
            while name in _RESERVED or name in self.names.values():
                name += "_"
            self.names[text] = name
        return self.names[text]

    def values(self) -> Iterator[str]:
        for name, unknown in self.claim.unknowns.items():
            if unknown.sequence:
                given = sorted((i, value) for (other, i), value in self.point.items() if other == name)
                entries = [f'{index}: "{number_text(value)}"' for index, value in given]
                rows = [", ".join(entries[start : start + 6]) for start in range(0, len(entries), 6)]
                yield f"{self.name(name)} = Sequence({{" + ",\n    ".join(rows) + "})"
            elif (name, None) in self.point:
                yield f"{self.name(name)} = {_literal(self.point[name, None])}"

    def rules(self) -> Iterator[str]:
        done = {name for name, index in self.point if index is None}
        for recursion in sorted(self.recursions, key=lambda recursion: recursion.target.op != "var"):
            name, loops = recursion.target.name, recursion.statement.loops
            if recursion.target.op == "element":
                indices = [self.name(loop.index) for loop in loops]
                rule = " ".join(["lambda", ", ".join(f"{index}={index}" for index in indices)]).strip()
                call = (
                    f"follows({self.code(recursion.target.args[0])}, {rule}: {self.code(recursion.formula)})"
                )
                line = f"{self.name(name)}.{call}"
                yield f"[{line} {self.loops(loops)}]" if loops else line
            elif name not in done:
                done.add(name)
                yield f"def {self.name(name)}(): return {self.real(recursion.formula)}"

    def hypothesis(self, assumption: Statement) -> str:
        test = self.code(assumption.condition)
        test = f"all({test} {self.loops(assumption.loops)})" if assumption.loops else test
        return f"require({test}, {_brief(self.printer.line(assumption))})"

    def range(self, unknown: Unknown) -> Iterator[str]:
        subject = local("#") if unknown.sequence else Node("var", name=unknown.name)
        self.names["#"] = "value"
        tests = [self.code(condition) for condition in unknown.range.conditions(subject)]
        tests += [f"floor({self.code(subject)}) == {self.code(subject)}"] * unknown.integer
        name, text = self.name(unknown.name), _brief(self.printer.line(unknown))
        if tests and unknown.sequence:
            yield f"require(all({' and '.join(tests)} for value in list({name}.values.values())), {text})"
        elif tests:
            yield f"require({' and '.join(tests)}, {text})"
        if unknown.monotone:
            yield f"values = [value for _, value in sorted({name}.values.items())]"
            yield f"require(all(right {unknown.order} left for left, right in zip(values, values[1:])), {text})"

    def conclusion(self, show: Statement) -> Iterator[str]:
        """In a function, since an index may have the name of a variable."""
        outcome, reading = self.found.outcome, self.found.reading
        indices = ", ".join(f"{self.name(name)}=Real({index})" for name, index in outcome.indices.items())
        function = self.name("conclusion#")
        yield f"def {function}({indices}):"
        for loop in show.loops:
            within = f"{self.code(loop.first, 6)} <= {self.name(loop.index)} <= {self.code(loop.last, 6)}"
            yield f'    require({within}, "the index is outside its range")'
        link = outcome.link or show.condition
        while link.op in ("implies", "or"):  # where these are false, so is their second part
            link = link.args[1]
        sides = link.op in COMPARISONS
        if sides:
            yield f"    left, right = {self.real(link.args[0])}, {self.real(link.args[1])}"
        test = f"left {_PYTHON.get(link.op, link.op)} right" if link is outcome.link and sides else None
        yield f'    require(not ({test or self.code(show.condition)}), "the conclusion holds")'
        at = at_text(outcome.indices)
        yield f"    print({f'The conclusion is false{at}:'!r}, {_brief(self.printer.expression(outcome.link or link))})"
        if sides:
            digits = 10 - math.floor(math.log10(abs(reading.margin))) if reading and reading.margin else 20
            for label, value in (
                ("left side ", "left"),
                ("right side", "right"),
                ("difference", "(left - right)"),
            ):
                yield f'    print("  {label}", mp.nstr({value}.x, {digits}))'
        yield f"{function}()"

    def loops(self, loops: tuple[Loop, ...]) -> str:
        return " ".join(
            f"for {self.name(loop.index)} in span({self.code(loop.first)}, {self.code(loop.last)})"
            for loop in loops
        )

    def real(self, node: Node, context: int = 0) -> str:
        return f"Real({self.code(node)})" if _may_be_int(node) else self.code(node, context)

    def code(self, node: Node, context: int = 0) -> str:
        text, binding = self._bound(node)
        return f"({text})" if binding < context else text

    def _bound(self, node: Node) -> tuple[str, int]:
        op, args, code = node.op, node.args, self.code
        self.helpers.add(op)
        match op:
            case "num":
                plain = _may_be_int(node)
                return (
                    (str(node.value), _ATOM if node.value >= 0 else 8)
                    if plain
                    else (_literal(node.value), _ATOM)
                )
            case "pi":
                return "pi", _ATOM
            case "local":
                return self.name(node.name), _ATOM
            case "var":
                return self.name(node.name) + "()" * ((node.name, None) not in self.point), _ATOM
            case "element":
                return f"{self.name(node.name)}.at({code(args[0])})", _ATOM
            case "call":
                return f"{self.name(node.name)}({', '.join(map(self.real, args))})", _ATOM
            case "fold":
                loop = self.loops((Loop(node.name, *args[:2]),))
                return f"{FOLD_NAMES[node.kind]}({code(args[2])} {loop})", _ATOM
            case "if":
                return f"{code(args[1], _OR)} if {code(args[0], _OR)} else {code(args[2])}", _IF
            case "implies":
                return f"not {code(args[0], _ATOM)} or {code(args[1], _OR)}", _OR
            case "and" | "or":
                level = _AND if op == "and" else _OR
                return f"{code(args[0], level)} {op} {code(args[1], level)}", level
            case "not":
                return f"not {code(args[0], _NOT)}", _NOT
            case "neg":
                return f"-{code(args[0], 9)}", 8
            case "add" | "sub" | "mul" | "div" | "pow":
                symbol, level = OPERATIONS[op].symbol, OPERATIONS[op].binding
                # Python would divide two ints in floats.
                left = self.real if op in ("div", "pow") and _may_be_int(args[1]) else code
                sides = left(args[0], level + (op == "pow")), code(args[1], level + 1)
                return (f" {symbol} " if level == 6 else _PYTHON.get(symbol, symbol)).join(sides), level
            case _ if op in COMPARISONS:
                return f"{code(args[0], 6)} {_PYTHON.get(op, op)} {code(args[1], 6)}", _COMPARISON
        return f"{op}({', '.join(map(code, args))})", _ATOM


def _literal(value: Fraction) -> str:
    return f'Real("{number_text(value)}")'


def _brief(text: str) -> str:
    return repr(re.sub("(?<=^.{60}).{8,}", " ...", text))


def _may_be_int(node: Node) -> bool:
    """Whether its Python value could be an `int`, and not a `Real`."""
    if node.op == "num":
        return node.value.denominator == 1 and abs(node.value) < 10**9
    if node.op in ("min", "max", "if"):
        return any(map(_may_be_int, node.args[-2:]))
    return node.op == "fold" or (
        node.op in ("add", "sub", "mul", "neg", "abs") and all(map(_may_be_int, node.args))
    )
