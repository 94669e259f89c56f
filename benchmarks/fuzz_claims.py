"""Random inputs for fuzz.py: claims over the whole language, laws that fail at a corner, and damaged files."""

import re
from pathlib import Path
from random import Random

ROOT = Path(__file__).parent.parent
NUMBERS = ["0", "1", "1", "2", "2", "3", "0.5", "0.1", "1e-3", "pi", "(-1)", "(1/3)", "10"]
EXTREMES = ["1e300", "1e-300", "1e400", "1e-400", "2^64", "1e9", "9^999", "(0/0)", "(-1e18)"]
UNARY = ["exp({})", "log({})", "log2({})", "sqrt({})", "sin({})", "cos({})", "abs({})", "(-{})", "floor({})"]
UNARY += ["ceil({})", "(1 - exp({}))", "ln(1 + {})", "cos(pi*{})", "({})^2", "({})^-1.5", "(1/({}))"]
BINARY = ["({} + {})", "({} - {})", "({}*{})", "({}/({}))"] * 3
BINARY += ["({})^({})", "min({}, {})", "max({}, {})", "({} mod ({}))"]
RELATIONS = ["<=", "<=", "<=", ">=", ">=", "<", ">", "=", "!="]
RANGES = ["", "> 0", "> 0", ">= 0", ">= 1", "< 0", "in [0, 1]", "in (0, 1)", "in [-2, 2]", "in (0, inf)"]
SEQUENCES = ["sequence"] * 5 + ["integer sequence", "nondecreasing sequence", "nonincreasing sequence"]
# Each is true for most values of A, B and C, so a prover that forgets a condition proves it.
LAWS = """
    sqrt(A^2) = A; (A^B)^C = A^(B*C); A^B*A^C = A^(B + C); (A*B)^C = A^C*B^C; A^B > 0; A^B >= 0; 0^A = 0
    log(A*B) = log(A) + log(B); log(A^2) = 2*log(A); exp(log(A)) = A; A/A = 1; A*(1/A) <= 1; A^0 = 1; A^2 > 0
    floor(A) = A; floor(A) + floor(B) = floor(A + B); ceil(A) > A - 1; ceil(A) > A; 0 <= A mod B < B
    (A mod 2)^2 = A mod 2; (-1)^A <= 1; (-1)^(2*A) = 1; abs(A) > 0; max(A, B) > min(A, B); exp(A) > 1 + A
    log(A) < A - 1; cos(A) < 1; sin(A) <= A; (1 + A)^B >= 1 + A*B; A <= B implies A^C <= B^C
    A < B implies 1/A > 1/B; A = 0 or B/A*A = B; B/A*A = B or A = 0; (if A > 0 then log(A) else 0) <= A
    sum(1 for i in 1..A) = A; sum(B for i in 0..A) = B*(floor(A) + 1); sum(i for i in 1..A) = A*(A + 1)/2
    sum(B^2 + 1 for i in C..A) > 0; prod(B for i in 1..A) = B^A; prod(0 for i in 1..A) = 0
    max(i for i in 1..A) = A; max(B for i in 1..A) >= B; sum(1/i for i in 0..A) >= 0
    sum(sum(1 for j in 1..i) for i in 1..A) >= A; sum(sum(j for j in i..A) for i in B..A) >= 0
    sum(a[i] for i in 0..A) = sum(a[i] for i in 0..A - 1) + a[A]; min(a[i] for i in 0..A) <= a[B]
    a[A] <= a[B]; a[A] = a[floor(A)]; A <= i for i in B..C; i >= 1 for i in A..B; A^17 >= 0; A^(1/3) <= 1 + A
"""
# Likewise a step, and a bound that an induction gives under some condition.
INDUCTIONS = [
    ("A*a[k]", "A^k*a[0]"),
    ("A*a[k] + B", "max(a[0], B/(1 - A))"),
    ("a[k] + A", "a[0] + k*A"),
    ("a[k]^2", "max(a[0], A)"),
    ("(1 - 1/(k + A))*a[k]", "a[0]"),
    ("a[k] + A^k", "a[0] + sum(A^i for i in 0..k - 1)"),
    ("a[k]*(A + k)", "a[0]*prod(A + i for i in 0..k - 1)"),
    ("a[k]/(1 + A*a[k])", "1/(A*k)"),
    ("min(a[k], A)", "a[max(k - 1, 0)]"),
    ("max(a[i] for i in 0..k) - A", "a[0]"),
]
PROBLEMS = ["quadratic", "quadratic_sum", "wavy", "power", "exponential"]
ORDERS = [
    "cyclic",
    "iid",
    "reshuffle",
    "markov, move = 0.1",
    "adversary, staleness = 9",
    "periodic, period = 3",
]
PIECES = [
    *"()[],.^*/-=<>#'\"\\{}_ \t\n\r\0\u00a0\u2028\ufeff²√∈–−ϑµ",
    "..",
    "\n  ",
    " for k in 0..K",
    "9" * 30,
]
PIECES += [
    "^9^9",
    "1e999",
    "inf",
    " if ",
    " not ",
    " mod ",
    "O(",
    "sum(",
    "claim x\n",
    "\nreplace ",
    "\nvariant of ",
]


class Writer:
    def __init__(self, random: Random) -> None:
        self.random, self.pick = random, random.choice
        self.functions: list[str] = []
        self.numbers = NUMBERS + (EXTREMES if self.chance(0.15) else [])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def number(self, atoms: list[str], depth: int, index: str = "") -> str:
        """Sums run up to `index`."""
        if depth <= 0 or self.chance(0.25):
            return self.pick(atoms if atoms and self.chance(0.7) else self.numbers)
        a, b = (self.number(atoms, depth - 1, index) for _ in range(2))
        if self.chance(0.07):
            return f"(if {self.condition(atoms, depth - 1, index)} then {a} else {b})"
        if index and self.chance(0.2):
            i = f"i{depth}"
            body = self.number([*atoms, i, i, f"a[{i}]", f"b[{i}]"], depth - 1, i)
            span = self.pick(
                ["0..N", "1..N", "1..N - 1", "max(N - 2, 0)..N", "N..K", "0..N/2", "N/2..N", "0..x"]
            )
            kind = self.pick(["sum", "sum", "prod", "max", "min"])
            return f"{kind}({body} for {i} in {span.replace('N', index)})"
        return self.pick(self.pick([UNARY + self.functions * 3, BINARY, BINARY])).format(a, b)

    def condition(self, atoms: list[str], depth: int, index: str = "") -> str:
        a, b = (self.number(atoms, depth, index) for _ in range(2))
        plain = f"{a} {self.pick(RELATIONS)} {b}"
        if self.chance(0.8):
            return plain
        other = self.condition(atoms, depth - 1, index)
        return self.pick(
            [f"not {plain}", f"0 < {plain}", *(f"{other} {op} {plain}" for op in ("or", "and", "implies"))]
        )

    def range(self, atoms: list[str]) -> str:
        if self.chance(0.92):
            return self.pick(RANGES)
        return self.pick(["> {}", "<= {}", "in [{}, {}]", "in (0, {}]"]).format(
            *(self.number(atoms, 1) for _ in "ab")
        )

    def claim(self) -> str:
        pick, depth = self.pick, self.pick([1, 1, 2, 2, 3])
        horizon = pick([">= 1"] * 15 + [">= 0", "in [2, 9]", "", ">= 200", "> x"])
        lines = [f"real x {self.range([])}", f"{pick(['real'] * 4 + ['integer'])} y {self.range(['x'])}"]
        scalars = ["x", "y", "K"]
        lines += [f"integer K {horizon}", f"let f(t) = {self.number([*scalars, 't', 't', 't'], depth)}"]
        lines += [f"let s[k] = {self.number([*scalars, 'k', 'k'], depth)}"]
        self.functions = ["f({})", "f({})", "s[{}]", *(["f'({})"] if self.chance(0.2) else [])]
        lines += [
            f"{pick(SEQUENCES)} a {self.range(scalars) * self.chance(0.6)}",
            f"{pick(SEQUENCES)} b {self.range(['x', 'a[1]'])}",
        ]
        atoms = [*scalars, "k", "s[k]", "a[k]", "a[k]", "a[k]", "b[k]", "a[max(k - 1, 0)]"]
        late = [
            *atoms,
            "a[0]",
            "a[2]",
            "b[3]",
            "a[K]",
            "a[K - k]",
            "b[k+1]",
            "a[floor(k/2)]",
            "a[2*k]",
            "a[floor(b[k])]",
            "b[k + 1e6]",
        ]
        heads = ["a[k+1]"] * 8 + ["b[k+1]", "b[k]", "a[k+2]", "a[k]", "a[2*k+1]", "a[k+1] - a[k]", "a[K - k]"]
        spans = ["0..K-1"] * 6 + ["1..K", "0..K/2", "0..3", "0..y", "0..a[0]", "0..log2(K)"]
        spans += [f"{pick(['0', '0', self.number(scalars, 1)])}..{self.number(scalars, 1)}" for _ in range(3)]
        for _ in range(pick([0, 1, 1, 1, 2])):
            step = self.number(late if self.chance(0.1) else atoms, depth, "k")
            lines.append(
                f"assume {pick(heads)} {pick(['<=', '<=', '=', '>=', '<'])} {step} for k in {pick(spans)}"
            )
        extras = [
            f"assume {self.condition(scalars, 1)}",
            f"assume a[0] {pick(RELATIONS)} {self.number(scalars, 1)}",
        ]
        extras += [
            f"assume y = {self.number(['x', 'K', 'a[1]'], 1)}",
            f"search {pick('xyKa')} in [1, {pick(self.numbers)}]",
        ]
        extras += [f"invariant {self.condition(atoms, 1)} for k in 0..K"]
        lines += [line for line in extras if self.chance(0.15)]
        final = [*scalars, "a[K]", "a[K]", "a[0]", "b[0]"]
        shows = [f"{self.condition(pick([atoms, late]), depth, 'k')} for k in {pick(spans)}"] * 6
        shows += [self.condition(final, depth, "K")] * 3
        shows += [
            f"{self.condition([*atoms, 'j', 'a[j]'], depth)} for k in 0..K for j in {pick(['0..k', 'k..K'])}"
        ]
        shows += [f"a[K] = {pick(['O', 'Theta'])}({self.number(scalars, 2)})"]
        return "\n".join([*lines, f"show {pick(shows)}"])

    def law(self) -> str:
        atoms = ["x", "y", "n"]
        parts = {letter: f"({self.number(atoms, self.pick([0, 0, 0, 1]))})" for letter in "ABC"}
        law = re.sub(
            "[ABC]", lambda found: parts[found[0]], self.pick(re.split(r"[;\n]", LAWS.strip())).strip()
        )
        kinds = {"real x": [], "real y": ["x"], "integer n": [], f"{self.pick(SEQUENCES)} a": ["x"]}
        lines = [
            f"{kind} {self.range(earlier)}"
            for kind, earlier in kinds.items()
            if "a[" in law or "seq" not in kind
        ]
        return "\n".join([*lines, *[f"assume {self.condition(atoms, 1)}"] * self.chance(0.15), f"show {law}"])

    def induction(self) -> str:
        pick, spans = self.pick, ["0..K"] * 4 + ["1..K", "0..K - 1", "0..K + 1", "0..K/2", "2..K", "x..K"]
        first, second = (f"({self.number(['x', 'y'], pick([0, 0, 1]))})" for _ in "AB")
        step, bound = (part.replace("A", first).replace("B", second) for part in pick(INDUCTIONS))
        show = f"a[k] {pick(['<='] * 5 + ['<', '='])} {bound}"
        lines = [f"real x {self.range([])}", f"real y {self.range(['x'])}", f"integer K >= {pick('012')}"]
        lines += [f"{pick(SEQUENCES)} a {self.range(['x'])}"]
        lines += [f"assume a[k+1] {pick(['<=', '='])} {step} for k in {pick(spans)}"]
        lines += [f"invariant a[k] <= {second} for k in {pick(spans)}"] * self.chance(0.2)
        at_the_end = re.sub(r"\bk\b", "K", show)
        return "\n".join(
            [*lines, f"show {show} for k in {pick(spans)}" if self.chance(0.7) else f"show {at_the_end}"]
        )

    def optimizer(self) -> str:
        pick = self.pick
        order, count = pick(ORDERS), pick([1, 2, 2, 2, 3, 4, 8])
        lines = ["real c in (0, 2]", "integer K >= 1"]
        if self.chance(0.15):
            sampler = pick(["iid(", "markov(move = c/8, "])
            lines.append(f"draws {sampler}components = {count}, steps = K, staleness = {pick('1349K')})")
            return "\n".join([*lines, f"show miss[K] <= {self.number(['c', 'K'], 2)}"])
        sizes = f"components = {count}" + pick(
            ["", "", ", dimension = 2", ", dimension = 4", ", noise = multiplicative"]
        )
        random = order.startswith(("iid", "reshuffle", "markov"))
        way = f", expectation = {pick(['exact', 'exact', 'enumerated', 'sampled'])}" if random else ""
        step = pick(["c/L", "c/(L*(k + 1))", self.number(["c", "k", "L"], 2)])
        lines.append(f"problem {pick(PROBLEMS)}({sizes})")
        lines.append(
            f"run {pick(['gd', 'sgd', 'rr', 'sag', 'saga'])}(step = {step}, steps = K, order = {order}{way})"
        )
        gap = f"{'y' if random else 'r'}[{pick(['K', 'K', 'K', 'K + 1'])}]"
        return "\n".join([*lines, f"show {gap} <= {self.number(['r0', 'r0', 'K', 'σ', 'c'], 2)}"])


def generated(random: Random, kind: str) -> str:
    """`kind` is `claim`, `law`, `induction` or `optimizer`."""
    return f"claim fuzzed\n{getattr(Writer(random), kind)()}\n"


def damaged(random: Random) -> tuple[str, Path]:
    """The text of a claim file after a few random edits, and the folder that its `use` lines start from."""
    files = sorted([*ROOT.glob("chungcheck/catalogue/*.claim"), *ROOT.glob("tests/corpus/*.claim")])
    path = random.choice(files)
    words = re.findall(r"\w+|\s+|.", path.read_text(encoding="utf-8"))
    for _ in range(random.choice([1, 1, 2, 5])):
        start, other = random.randrange(len(words) + 1), random.randrange(len(words) + 1)
        repeated = words[start : start + random.randrange(1, 6)] * random.choice([2, 2, 150, 3000])
        moved = words[other : other + random.choice([1, 1, 20])]
        words[start : start + random.choice([0, 1, 1, 5])] = random.choice(
            [[], [random.choice(PIECES)], moved, repeated]
        )
    return "".join(words), path.parent
