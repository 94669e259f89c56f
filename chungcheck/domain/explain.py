"""The plan of a claim in words: what is free, and which assumption sets what."""

from chungcheck.domain.linear import offset
from chungcheck.domain.plan import Plan
from chungcheck.domain.sequences import Sequence
from chungcheck.domain.signs import reads_of
from chungcheck.domain.solve import Bound
from chungcheck.language.claim import Statement, key_text
from chungcheck.language.printing import Printer
from chungcheck.language.tree import Node


def where(statement: Statement) -> str:
    line = f"line {statement.place.line}" if statement.place else "an assumption"
    return f"`{statement.label}` ({line})" if statement.label else line


def _sources(bounds: list[Bound] | tuple[Bound, ...]) -> str:
    return " and ".join(
        dict.fromkeys(where(bound.link.statement) for bound in bounds if bound.link.statement)
    )


def roles(plan: Plan) -> list[tuple[str, str]]:
    printer, found = Printer(plan.claim), []
    for key, scalar in plan.scalars.items():
        fixed, sources = [bound for bound in scalar.bounds if bound.op == "="], _sources(scalar.bounds)
        role = (
            f"set by {_sources(fixed)}"
            if _sources(fixed)
            else f"free, within {sources}"
            if sources
            else "free"
        )
        found.append((key_text(key), role + "; a horizon" * (key[0] in plan.horizons)))
    for name, sequence in plan.sequences.items():
        for rule in sequence.rules:
            if _sources(rule.bounds):
                span = "..".join(dict.fromkeys(map(printer.expression, rule.ends)))
                solved = "" if rule.bounds[0].direct else ", solved for this element"
                role = "set by {}{}" if rule.leads else "free, within {}{}"
                slack = "; may take slack" * (rule.leads and rule.bounds[0].op != "=")
                found.append((f"{name}[{span}]", role.format(_sources(rule.bounds), solved) + slack))
        if not sequence.covered and offset(sequence.last, sequence.first) != -1:
            span = f"{name}[{printer.expression(sequence.first)}..{printer.expression(sequence.last)}]"
            led = any(rule.leads for rule in sequence.rules)
            found.append((span, "free wherever no line above sets it" if led else "free"))
    checked = dict.fromkeys(where(link.statement) for link in plan.checks if link.statement)
    return found + [(line, "not solved: points that break it are dropped") for line in checked]


def loose_ends(plan: Plan) -> list[str]:
    """A show that reads one element past the end of its recursion is false for a trivial reason."""
    printer, warnings = Printer(plan.claim), []
    for link in plan.shows:
        for node, loops in reads_of(link):
            sequence, index = plan.sequences[node.name], plan.signs.extreme(node.args[0], 1, loops)
            if link.statement and not _is_bounded(plan, sequence, node.name, index):
                element = f"{node.name}[{printer.expression(index)}]"
                warnings.append(f"{link.statement.place}: this show reads `{element}`, which nothing bounds")
    return list(dict.fromkeys(warnings))


def _is_bounded(plan: Plan, sequence: Sequence, name: str, index: Node) -> bool:
    assumed = [(n, loops) for k in plan.assumed for n, loops in reads_of(k) if n.name == name]
    if not assumed:  # a lemma about any sequence reads it inside sums, or more than once
        shown = [n for link in plan.shows for n, _ in reads_of(link) if n.name == name]
        alone = len(shown) == 1 and any(link.ordered[0] is shown[0] for link in plan.shows)
        return not alone or len(sequence.range) == 2
    if not any(rule.leads for rule in sequence.rules):
        return True
    beyond = (
        offset(index, plan.signs.extreme(node.args[0], 1, loops)) for node, loops in assumed if node.free
    )
    return not all(distance is not None and distance > 0 for distance in [*beyond] or [None])
