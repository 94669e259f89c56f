"""The `draws` statement: `miss[k]`, the probability that the first k draws are not in the good event."""

from chungcheck.language.runs.families import MOST_COMPONENTS
from chungcheck.language.runs.orders import chain_of
from chungcheck.language.runs.traced import Traced, traced
from chungcheck.language.runs.writer import K, Writer, at, compare
from chungcheck.language.tree import choose
from chungcheck.optimizers.chains import Ages, Chain
from chungcheck.optimizers.numbers import total

MOST_AGES = 40


def write_draws(out: Writer) -> None:
    order, count = out.known("sampler", ("iid", "markov")), out.size("components", 2, MOST_COMPONENTS, 2)
    chain, steps = chain_of(out, order, count), out.number("steps")
    out.sequence("miss")
    if count == 2:
        _runs_of_one_index(out, chain, steps, out.number("staleness"))
    else:
        _age_chain(out, chain, steps, out.size("staleness", 0, MOST_AGES))


def _age_chain(out: Writer, chain: Chain, steps: Traced, staleness: int) -> None:
    def name(ages: Ages) -> str:
        return "ages_" + "_".join(map(str, ages))

    states: dict[Ages, None] = {}
    inflow: dict[Ages | None, Traced] = {}
    for ages, older, probability in chain.age_moves(staleness):
        states[ages] = None
        inflow[older] = inflow.get(older, 0) + probability * at(name(ages), K)
        if len(states) > MOST_AGES:
            hint = "take two components or a smaller staleness, or call optimizers.staleness.miss_probability"
            raise out.error(f"a claim may follow {MOST_AGES} combinations of ages", hint, "staleness")
    for ages in states:
        out.sequence(name(ages))
    for ages in states:
        out.recursion(name(ages), int(not any(ages)), inflow.get(ages, 0), steps)
    out.recursion("miss", 0, at("miss", K) + inflow.get(None, 0), steps)


def _runs_of_one_index(out: Writer, chain: Chain, steps: Traced, staleness: Traced) -> None:
    """With two indices an age is the length of the current run, so a delay takes the place of the ages.

    `alive1[k]`: k draws, none of them a miss, end in index 1. `begins1[k]`: draw k, from 0, starts a run of it.
    """
    out.assume(staleness, ">=", 1)
    for name in ("alive1", "alive2", "begins1", "begins2"):
        out.sequence(name)
    lost = []
    for i in range(2):
        alive, begins, stay = f"alive{i + 1}", f"begins{i + 1}", chain.after(i)[i]
        switch = at(f"alive{2 - i}", K) * chain.after(1 - i)[i]
        out.assume(at(begins, K), "=", Traced.call("if_zero", K, chain.start[i], switch), (0, steps - 1))
        long_run = at(begins, K + 1 - staleness) * stay ** (staleness - 1)
        lost.append(traced(choose(compare(K + 1, ">=", staleness), long_run.node, 0)))
        out.recursion(alive, 0, at(alive, K) * stay + at(begins, K) - lost[i], steps)
    out.recursion("miss", 0, at("miss", K) + total(lost), steps)
