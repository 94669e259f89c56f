"""Claims made of random formulas, over the whole language."""

from hypothesis import strategies as st

NUMBERS = ["0", "1", "2", "3", "0.5", "0.1", "1e-3", "pi"]
UNARY = ["exp({})", "log({})", "log2({})", "sqrt({})", "sin({})", "cos({})", "abs({})", "-({})"]
UNARY += ["floor({})", "ceil({})", "(1 - exp({}))", "log(1 + {})", "(1 + cos(pi*{}))", "({})^2", "({})^-1.5"]
BINARY = ["({} + {})", "({} - {})", "{}*{}", "({})/({})", "({})^({})", "min({}, {})", "max({}, {})"]
BINARY += ["(({}) mod ({}))"]
CONDITIONS = [
    "{} < {}",
    "{} >= {}",
    "not {} <= {}",
    "0 < {} <= {}",
    "{} > 1 or {} < 1",
    "{} > 1 implies {} > 2",
]


def _filled(templates, *parts):
    return st.builds(str.format, st.sampled_from(templates), *parts)


def formulas(atoms, depth, index=None):
    """`index` is the innermost loop index, which sums may run up to."""
    leaves = st.sampled_from(atoms) | st.sampled_from(atoms + NUMBERS)
    if not depth:
        return leaves
    inner = formulas(atoms, depth - 1, index)
    options = [
        leaves,
        _filled(UNARY, inner),
        _filled(BINARY, inner, inner),
        _filled(BINARY[:4], inner, inner),
    ]
    options.append(_filled(["(if {} then {} else {})"], _filled(CONDITIONS, leaves, inner), inner, inner))
    if index:
        i = f"i{depth}"
        own = [i, f"a[{i}]", f"b[{i}]", "x"]
        body = formulas(own, depth - 1, i) | formulas(own + atoms, depth - 1, i)
        spans = [f"0..{index}", f"1..{index} - 1", f"max({index} - 2, 0)..{index}"]
        folds = [
            f"{kind}({{}} for {i} in {span})" for kind in ("sum", "prod", "max", "min") for span in spans
        ]
        options.append(_filled(folds, body))
    return st.one_of(options)


def claims(depth=2):
    scalars = ["x", "y", "z", "K"]
    step = formulas([*scalars, "k", "a[k]", "a[k]", "b[k]", "b[2]", "a[max(k - 1, 0)]", "f(k)"], depth, "k")
    late = ["a[K - k]", "a[K]", "sum(b[j] for j in k..K)", "a[floor(k/2)]"]
    side = formulas([*scalars, "k", "a[k]", "b[k]", "f(a[0])", *late], depth, "k")
    template = """claim random
real x > 0
real y in [0, 1]
real z
integer K >= 1
let f(t) = {}
sequence a
sequence b in (0, 2]
assume a[k+1] {} {} for k in 0..K-1
show {} <= {} for k in 0..K
"""
    relation = st.sampled_from(["<=", "=", ">="])
    return st.builds(template.format, formulas([*scalars, "t"], depth), relation, step, side, side)
