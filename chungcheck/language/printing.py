"""Claims as text that reads back as the same claim."""

from fractions import Fraction

from chungcheck.language.claim import Claim, Item, Let, Loop, Range, Unknown, key_text
from chungcheck.language.expand import Expander
from chungcheck.language.operations import FOLD_NAMES, OPERATIONS
from chungcheck.language.tree import COMPARISONS, Node, conjuncts, substitute, walk

_LOGIC = {"implies": 1, "or": 2, "and": 3, "not": 4}
_COMPARISON, _SUM, _PRODUCT, _SIGN, _ATOM = 5, 6, 7, 8, 10


def decimal_text(value: Fraction) -> str | None:
    """The exact decimal, if there is one."""
    places = value.denominator.bit_length()
    scaled, rest = divmod(abs(value.numerator) * 10**places, value.denominator)
    if rest:
        return None
    digits = str(scaled).rstrip("0")
    if not digits:
        return "0"
    point = len(str(scaled)) - places  # digits before the decimal point
    if point < -3 or point > max(len(digits) + 3, 6):
        text = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{point - 1}"
    elif point <= 0:
        text = "0." + "0" * -point + digits
    else:
        text = f"{digits[:point].ljust(point, '0')}.{digits[point:]}".rstrip(".")
    return "-" + text if value < 0 else text


def number_text(value: Fraction) -> str:
    """An exact value as a person would write it: `2`, `1/2`, `0.693`, `1e-50`."""
    if (value.denominator == 1 and abs(value) < 10**9) or (value.denominator < 10 and abs(value) < 10):
        return str(value)
    return decimal_text(value) or str(value)


class Printer:
    def __init__(self, claim: Claim) -> None:
        self._claim = claim

    def expression(self, node: Node, context: int = 0) -> str:
        text, binding = self._bound(node)
        return f"({text})" if binding < context else text

    def term(self, node: Node) -> str:
        """Part of a formula whose `let`s were written out, with the names of the constants put back."""
        expander, names = Expander(self._claim.lets), dict[Node, Node]()
        for let in self._claim.lets.values():
            value = let.body if let.parameters else expander.expression(let.body)
            # A plain number keeps its digits: not every 1/2 is θ.
            if not let.parameters and value.args and any(part.op == "var" for part in walk(value)):
                names.setdefault(value, Node("call", name=let.name))
        return self.expression(substitute(node, names))

    def _bound(self, node: Node) -> tuple[str, int]:
        show, op, args = self.expression, node.op, node.args
        name = node.name.partition("#")[0]
        if op == "num":
            decimal = decimal_text(node.value)
            return decimal or str(node.value), _PRODUCT if not decimal else _SIGN if node.value < 0 else _ATOM
        if op == "element" or (op == "call" and self._claim.lets[name].indexed):
            return f"{name}[{show(args[0])}]", _ATOM
        if op == "fold":
            loop = self.loop(Loop(name, args[0], args[1]))
            return f"{FOLD_NAMES[node.kind]}({show(args[2])} {loop})", _ATOM
        if op == "if":
            return f"if {show(args[0])} then {show(args[1], _SUM)} else {show(args[2])}", _COMPARISON
        if links := chain_links(node):
            rest = "".join(f" {link.op} {show(link.args[1], _SUM)}" for link in links)
            return show(links[0].args[0], _SUM) + rest, _COMPARISON
        if op == "not":
            return f"not {show(args[0], _LOGIC[op])}", _LOGIC[op]
        if op == "neg":
            return f"-{show(args[0], _SIGN + 1)}", _SIGN
        if op in _LOGIC or (op in OPERATIONS and OPERATIONS[op].symbol):
            symbol, level = (
                (op, _LOGIC[op]) if op in _LOGIC else (OPERATIONS[op].symbol, OPERATIONS[op].binding)
            )
            left, right = (level + 1, level) if op in ("pow", "implies") else (level, level + 1)
            space = "" if op in ("mul", "div", "pow") else " "
            return f"{show(args[0], left)}{space}{symbol}{space}{show(args[1], right)}", level
        args = listed_arguments(node)
        name = name or op
        return f"{name}({', '.join(map(show, args))})" if args else name, _ATOM

    def loop(self, loop: Loop) -> str:
        first, last = (self.expression(end, _SUM) for end in (loop.first, loop.last))
        return f"for {loop.index.partition('#')[0]} in {first}..{last}"

    def range(self, bounds: Range) -> str:
        low, high = (end and self.expression(end) for end in (bounds.low, bounds.high))
        if low and high:
            return f"in {'(' if bounds.low_open else '['}{low}, {high}{')' if bounds.high_open else ']'}"
        if low:
            return f"{'>' if bounds.low_open else '>='} {low}"
        return f"{'<' if bounds.high_open else '<='} {high}" if high else ""

    def line(self, item: Item) -> str:
        if isinstance(item, Unknown):
            kind = "integer" if item.integer else "" if item.sequence else "real"
            words = [
                "random" if item.random else item.monotone,
                kind,
                "sequence" if item.sequence else "",
                item.name,
                self.range(item.range),
            ]
        elif isinstance(item, Let):
            parameters = ", ".join(item.parameters)
            head = f"[{parameters}]" if item.indexed else f"({parameters})" if parameters else ""
            words = ["let", item.name + head, "=", self.expression(item.body)]
        else:
            label = item.label and f"{item.label}:"
            words = [item.keyword, label, self.expression(item.condition), *map(self.loop, item.loops)]
            if item.keyword == "rate":
                quantity, rate = (self.expression(side, _SUM) for side in item.condition.args)
                words = [
                    "show",
                    label,
                    quantity,
                    "=",
                    f"{'Theta' if item.condition.op == '=' else 'O'}({rate})",
                ]
        return " ".join(filter(None, words))

    def text(self) -> str:
        claim = self._claim
        prose = [("title", claim.title), ("source", claim.source), *(("note", note) for note in claim.notes)]
        lines = [f"claim {claim.id}", *(f"{keyword} {text}" for keyword, text in prose if text)]
        lines += [self.line(item) for item in claim.body if not (isinstance(item, Let) and "'" in item.name)]
        lines += [f"search {name} {self.range(bounds)}" for name, bounds in claim.search]
        for point in claim.known:
            lines.append(
                "known " + ", ".join(f"{key_text(key)} = {number_text(value)}" for key, value in point)
            )
        return "\n".join([*lines, f"expect {claim.expect}"] if claim.expect else lines) + "\n"


def chain_links(node: Node) -> list[Node]:
    """The links of `a < b <= c`, or nothing if this is not how the node reads."""
    if node.op in COMPARISONS:
        return [node]
    if node.op != "and" or node.args[1].op not in COMPARISONS:
        return []
    links = chain_links(node.args[0])
    return conjuncts(node) if links and links[-1].args[1] is node.args[1].args[0] else []


def listed_arguments(node: Node) -> tuple[Node, ...]:
    """Those of `max(a, b, c)`, which the reader nests."""
    args = node.args
    while node.op in ("min", "max") and args[0].op == node.op:
        args = (*args[0].args, *args[1:])
    return args
