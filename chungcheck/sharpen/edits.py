"""A claim with one thing changed: a constant, a hypothesis or a range."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from chungcheck.language.claim import Claim, Item, Let, Statement, Unknown
from chungcheck.language.errors import ClaimError
from chungcheck.language.expand import Expander
from chungcheck.language.points import read_number
from chungcheck.language.printing import Printer, number_text
from chungcheck.language.tree import FLIPPED, Node, apply, conjuncts, lift, var
from chungcheck.language.usage import used_lets

Path = tuple[int, ...]  # from the top of a tree, the argument to take at each level


@dataclass(frozen=True)
class Dial:
    """A number in a claim that can be set to other values."""

    name: str
    stated: Fraction
    at: Callable[[Fraction], Claim]  # no closure, since it comes back from a worker process
    integer: bool = False
    scales: bool = False  # it multiplies a whole side, so that 0 would leave nothing of the bound


def edited(claim: Claim, old: Item | None, *new: Item) -> Claim:
    """With `new` in place of `old`, or added if that is None. What was known of the claim no longer applies."""
    body = [part for item in claim.body for part in (new if item is old else [item])]
    return replace(claim, body=(*body, *(() if old else new)), known=(), expect=None, warnings=())


def places(node: Node, path: Path = ()) -> Iterator[tuple[Path, Node]]:
    """Every occurrence of a node, in the order of the text."""
    yield path, node
    order = (2, 0, 1) if node.op == "fold" else range(len(node.args))
    for position in order:
        if not (position == 1 and node.op == "and" and _shares_side(node)):
            yield from places(node.args[position], (*path, position))
        else:
            yield from places(node.args[1].args[1], (*path, 1, 1))


def _shares_side(chain: Node) -> bool:
    return chain.args[1].op in FLIPPED and conjuncts(chain.args[0])[-1].args[1] is chain.args[1].args[0]


def put(node: Node, path: Path, value: Node) -> Node:
    if not path:
        return value
    args = list(node.args)
    args[path[0]] = put(args[path[0]], path[1:], value)
    if node.op == "and" and path[0] == 0 and _shares_side(node):  # the middle of a < b < c stands twice
        args[1] = args[1].over(conjuncts(args[0])[-1].args[1], args[1].args[1])
    return node.over(*args)


def _formula(line: Statement | Let) -> Node:
    return line.body if isinstance(line, Let) else line.condition


def _with_number(claim: Claim, line: Statement | Let, path: Path, times: Node | None, new: Fraction) -> Claim:
    node = put(_formula(line), path, apply("mul", new, times) if times else lift(new))
    return edited(
        claim, line, replace(line, body=node) if isinstance(line, Let) else replace(line, condition=node)
    )


def number_dial(claim: Claim, line: Statement | Let, path: Path, value: Fraction) -> Dial:
    marked = put(_formula(line), path, var(f"⟦{number_text(value)}⟧"))
    return Dial(
        _around(Printer(claim).expression(marked)), value, partial(_with_number, claim, line, path, None)
    )


def _around(text: str) -> str:
    before, _, after = text.partition("⟦")
    return f"{'…' * (len(before) > 12)}{before[-12:]}⟦{after[:24]}{'…' * (len(after) > 24)}"


def named_dial(claim: Claim, name: str) -> Dial:
    """A `let`, or a number: `2`, or `2@3` for the third of several. The shows go first."""
    if let := claim.lets.get(name):
        body = Expander(claim.lets).expression(let.body)
        literal = body.op == "num" or (body.op == "div" and {arg.op for arg in body.args} == {"num"})
        if literal and (value := body if body.op == "num" else body.args[0] / body.args[1]).op == "num":
            return Dial(name, value.value, partial(_with_number, claim, let, (), None))
        return Dial(f"a factor on {name}", Fraction(1), partial(_with_number, claim, let, (), let.body))
    text, _, which = name.partition("@")
    if not text[:1].isdigit() and text[:1] != ".":
        lets = ", ".join(claim.lets) or "none"
        raise ClaimError(f"{claim.id} has no `let {name}`", hint=f"name a number, or a let: {lets}")
    wanted = lift(read_number(text))

    def within(lines: Iterable[Statement | Let]) -> list[Dial]:
        found = [(line, path) for line in lines for path, node in places(_formula(line)) if node is wanted]
        return [number_dial(claim, line, path, wanted.value) for line, path in found]

    dials = within(claim.shows) or within([*claim.lets.values(), *claim.assumptions])
    choices = {f"{text}@{number}": dial for number, dial in enumerate(dials, 1)}
    if len(dials) == 1 and not which:
        return dials[0]
    if name not in choices:
        hint = "; ".join(f"{choice} is {dial.name}" for choice, dial in choices.items())
        raise ClaimError(f"the number {text} stands {len(dials)} times in {claim.id}", hint=hint)
    return choices[name]


def leading_dials(claim: Claim) -> Iterator[Dial]:
    """The number in front of each term of a bound."""

    def leading(line: Statement | Let, node: Node, path: Path, above: set[str]) -> Iterator[Dial]:
        if node.op == "num" and node.value:
            scales = bool(above) and above <= {"mul", "div"}
            yield replace(number_dial(claim, line, path, node.value), scales=scales)
        elif node.op == "call" and node.name not in opened:
            opened.add(node.name)
            yield from leading(claim.lets[node.name], claim.lets[node.name].body, (), above)
        elif node.op == "div":  # x^2/8 has its constant below the line
            over, under = (leading(line, node.args[n], (*path, n), above | {"div"}) for n in (0, 1))
            yield from [*over] or (dial for dial in under if dial.scales)
        elif node.op in ("add", "max", "mul"):
            for position in (0, 1) if node.op in ("add", "max") else (0,):
                if node.op != "max" or node.args[position].op != "num":
                    yield from leading(line, node.args[position], (*path, position), above | {node.op})

    # A `let` that the hypotheses use is more than a part of the bound.
    opened = {let.name for let in used_lets(claim)}
    for show in claim.shows:
        if show.condition.op in ("<", "<=", ">", ">="):
            yield from leading(show, show.condition.args[1], (1,), set())


def factor_dial(claim: Claim, show: Statement) -> Dial:
    """A factor on the right side of a comparison."""
    at = partial(_with_number, claim, show, (1,), show.condition.args[1])
    return Dial("a factor on the right side", Fraction(1), at, scales=True)


def _with_limit(claim: Claim, name: str, op: str, new: Fraction) -> Claim:
    return edited(claim, None, Statement("assume", apply(op, var(name), new)))


def range_dial(claim: Claim, name: str, op: str, start: Fraction) -> Dial:
    return Dial(f"{name} {op}", start, partial(_with_limit, claim, name, op), claim.unknowns[name].integer)


def without_each_hypothesis(claim: Claim) -> Iterator[tuple[str, Claim]]:
    printer = Printer(claim)
    for item in claim.body:
        if isinstance(item, Unknown):
            for bounds, rest in (
                (replace(item.range, high=None), replace(item.range, low=None)),
                (replace(item.range, low=None), replace(item.range, high=None)),
            ):
                if bounds.ends:
                    yield (
                        f"{item.name} {printer.range(bounds)}",
                        edited(claim, item, replace(item, range=rest)),
                    )
            if item.monotone:
                yield f"{item.name} is {item.monotone}", edited(claim, item, replace(item, monotone=""))
        elif isinstance(item, Statement) and item.keyword == "assume":
            parts = [replace(item, condition=part) for part in conjuncts(item.condition)]
            for part in parts:
                others = [other for other in parts if other is not part]
                yield printer.line(part).removeprefix("assume "), edited(claim, item, *others)
