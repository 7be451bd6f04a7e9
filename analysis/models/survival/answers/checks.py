"""Kaplan-Meier and Aalen-Johansen estimates against what the model predicts for the same stays."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.core.intervals import median_and_interval
from analysis.core.suitability import Check
from analysis.models.survival.answers.curves import ANY_EXIT
from analysis.models.survival.answers.individuals import Subset
from analysis.models.survival.answers.observed import Key
from analysis.models.survival.answers.quantities import answers_of
from tracks.errors import quoted

# A misfit lies outside its interval, and is off by at least this share of the stays.
_MATTERS = 0.05
# An answer is missed if it is this far off, and by this many standard errors.
_OFF = {"median_s": np.log(1.1), "mean_s": np.log(1.15), "probability": 0.03}
_ERRORS = 3.3
_COLUMNS = ["group", "level", "from", "to", "time_s", "stays", "observed"]


def predictive_checks(subsets: Sequence[Subset], competing: bool, seed: int) -> pd.DataFrame:
    """Near each state's quartiles of duration.

    An interval holds 95% of the estimates from as many new stays, were none of them cut off.
    """
    rng, rows, shares = np.random.default_rng([seed, 2]), [], []
    quartiles = {}
    for each in subsets:
        risk, outcome = each.risk, each.expected
        if risk not in quartiles:
            times_s = np.quantile(risk.durations_s, [0.25, 0.5, 0.75])
            quartiles[risk] = np.unique(np.searchsorted(risk.times_s, times_s * (1 + 1e-9)))
        at, exits = quartiles[risk], list(risk.exits["to"])
        targets = [ANY_EXIT, *exits] if competing else exits
        chances = np.concatenate(
            [outcome.survival[:, None, at], outcome.incidence[..., at]], axis=1
        )
        size = round(each.observed.size)
        chances = chances[:, : len(targets)].reshape(len(chances), -1).clip(0, 1)
        shares.append(rng.binomial(size, chances) / size)
        for to, seen in zip(targets, each.observed.at(risk.times_s[at]), strict=False):
            for time_s, value in zip(risk.times_s[at], seen, strict=True):
                rows.append((each.group, each.level, risk.state, to, time_s, each.stays, value))
    if not rows:
        return pd.DataFrame()
    table = pd.DataFrame(rows, columns=_COLUMNS)
    table = table.assign(**median_and_interval(np.hstack(shares), "expected"))
    outside = ~table["observed"].between(table["lower"] - 1e-9, table["upper"] + 1e-9)
    table["misfit"] = outside & ((table["observed"] - table["expected"]).abs() >= _MATTERS)
    return table


def missed_answers(subset: Subset, competing: bool) -> list[Key]:
    """Those that the model gets wrong for these very stays, by more than chance explains."""
    risk, observed = subset.risk, subset.observed
    seen, missed = observed.answers(risk.state, risk.exits["to"]), []
    ended = dict(zip(risk.exits["to"], observed.steps[1:], strict=True))
    ended[ANY_EXIT] = 1 - observed.steps[0]
    # Means and chances depend on how the stays end that outlast all that were seen.
    is_whole = observed.steps[0, -1] < 0.01
    for key, draws in answers_of(risk, subset.expected, competing).items():
        (_, to, quantity), expected = key, np.median(draws)
        if not seen.get(key, 0) > 0 or not (is_whole or key[1:] == (ANY_EXIT, "median_s")):
            continue
        shares = ended[to] / (1 if to == ANY_EXIT else ended[to][-1])
        stays, gap = observed.size * ended[to][-1], abs(np.log(seen[key] / expected))
        if quantity == "median_s":
            before = shares[np.searchsorted(observed.ends_s, expected)]
            errors = abs(before - 0.5) / np.sqrt(0.25 / stays)
        elif quantity == "mean_s":
            spread = np.sqrt(np.diff(shares) @ (observed.ends_s / seen[key] - 1) ** 2)
            errors = gap * np.sqrt(stays) / max(spread, 0.5)
        else:
            gap = abs(seen[key] - expected)
            errors = gap / np.sqrt(max(expected * (1 - expected), 0.01) / observed.size)
        if gap > _OFF[quantity] and errors > _ERRORS:
            missed.append(key)
    return missed


def is_headline(key: Key) -> bool:
    """Whether an answer is an exit's probability, or the median stay whatever the exit."""
    return key[2] == "probability" or key[1:] == (ANY_EXIT, "median_s")


def judge_checks(
    table: pd.DataFrame, missed: dict[tuple[str, str], list[Key]], is_free: bool
) -> list[Check]:
    """`missed` has the answers that are missed for each group and level, but for animals."""
    if table.empty:
        return [Check("durations", "partly", "There are too few stays to check the model against.")]
    checks = [
        _of_durations(table[table["group"] == "all"], missed.get(("all", "all"), []), is_free)
    ]
    if levels := {key: own for key, own in missed.items() if key[0] != "all"}:
        checks.append(_of_treatments(levels))
    if len(by_animal := table[table["group"] == "animal"]):
        share = by_animal["misfit"].mean()
        sentence = (
            f"{share:.0%} of the animals' own estimates miss their intervals, where up to 5% is "
            "expected. Many more mean that animals differ in ways that the model lacks, so that "
            "their own values are rough and intervals may be too narrow."
        )
        checks.append(Check("animals", "partly" if share > 0.1 else "yes", sentence))
    return checks


def _of_durations(table: pd.DataFrame, missed: list[Key], is_free: bool) -> Check:
    advice = "Look at the curves." if is_free else "Leave the family unset, for a free shape."
    if headlines := sorted({key[0] for key in missed if is_headline(key)}):
        sentence = (
            f"The model misses the median stay in {quoted(headlines)}, or where stays lead. The "
            f"findings give the observed values in their place. {advice}"
        )
        return Check("durations", "no", sentence)
    rates = table.groupby("from")["misfit"].mean()
    if states := sorted({*rates.index[rates > 0.1], *(key[0] for key in missed)}):
        sentence = (
            f"For {quoted(states)}, the model misses parts of the curves, the mean stay, or the "
            f"stays by where they lead. The medians of all stays and the chances hold. {advice}"
        )
        return Check("durations", "partly", sentence)
    return Check("durations", "yes", "No misfit was found.")


def _of_treatments(missed: dict[tuple[str, str], list[Key]]) -> Check:
    places = [
        f"{state} at {group}={level}"
        for (group, level), keys in missed.items()
        for state in dict.fromkeys(key[0] for key in keys if is_headline(key))
    ]
    if not places:
        return Check("treatments", "yes", "No misfit was found.")
    sentence = (
        f"The model misses the median stay, or where stays lead, for {quoted(places)}, so its "
        "contrasts there are off. Compare the observed values in the figures by treatment."
    )
    return Check("treatments", "no", sentence)
