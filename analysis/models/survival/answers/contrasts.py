"""Contrasts of the answers between scenarios, and which of them survive the search."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Flags, Floats
from analysis.core.intervals import median_and_interval
from analysis.models.survival.answers.curves import ANY_EXIT
from analysis.models.survival.answers.prediction import POPULATION
from analysis.models.survival.stays.scenarios import Scenario
from analysis.regression.study.judging import Judging
from analysis.regression.study.search import survive_search

_ALL_PAIRS_UP_TO = 8
_CERTAIN = 1e-9


def contrast_table(
    draws: Mapping[tuple[str, str], pd.DataFrame],
    answers: Mapping[tuple[str, str], pd.DataFrame],
    scenarios: list[Scenario],
    judging: Judging,
) -> pd.DataFrame:
    """Ratios of times, and differences of the rest. Both mappings are by scenario and animals."""
    parts, symmetric = [], []
    for (base, other, is_telling), animals in itertools.product(
        _pairs(scenarios), dict.fromkeys(key[1] for key in draws)
    ):
        if (base.name, animals) not in draws or (other.name, animals) not in draws:
            continue
        new, old = draws[other.name, animals].align(draws[base.name, animals], "inner", axis=1)
        if new.empty:
            continue
        table, after, before = new.columns.to_frame(index=False), new.to_numpy(), old.to_numpy()
        ratio = table["quantity"].str.endswith("_s").to_numpy()
        symmetric.append(_on_own_scale(after, ratio) - _on_own_scale(before, ratio))
        seen, seen_before = (
            answers[it.name, animals].iloc[draws[it.name, animals].columns.get_indexer(new.columns)]
            for it in (other, base)
        )
        changed = [
            (name, str(other.values.get(name)), str(base.values.get(name)))
            for name in base.values | other.values
            if other.values.get(name) != base.values.get(name)
        ]
        alike = base.values.items() & other.values.items()
        within = {name: value for name, value in alike if isinstance(value, str)}
        may_name = is_telling and all(judging.may_name(*each, within) for each in changed)
        columns = {
            "setting": other.name,
            "versus": base.name,
            "animals": animals,
            **table,
            "measure": np.where(ratio, "ratio", "difference"),
            **median_and_interval(_change(after, before, ratio)),
            "p_greater": (after > before).mean(axis=0),
            "searched": _considered(table, before) & may_name & (animals == POPULATION),
            "clear": False,
            "replicates": judging.replicates(*changed[0], within) if changed else "",
            "observed": _change(
                seen["observed"].to_numpy(), seen_before["observed"].to_numpy(), ratio
            ),
            "misfit": seen["misfit"].to_numpy() | seen_before["misfit"].to_numpy(),
        }
        parts.append(pd.DataFrame(columns))
    if not parts:
        return pd.DataFrame()
    table = pd.concat(parts, ignore_index=True)
    return table.assign(clear=survive_search(np.hstack(symmetric), table["searched"].to_numpy()))


def _pairs(scenarios: list[Scenario]) -> Iterator[tuple[Scenario, Scenario, bool]]:
    """Each pair, and whether it tells anything new: along a line, only its two ends do."""
    for _, group in itertools.groupby(scenarios, key=lambda scenario: scenario.variable):
        own = list(group)
        pairs = list(itertools.combinations(own, 2))
        if own[0].is_combination:
            pairs = [(a, b) for a, b in pairs if a.values.items() & b.values.items()]
        elif len(own) > _ALL_PAIRS_UP_TO:
            pairs = pairs[: len(own) - 1]
        for base, other in pairs:
            yield base, other, not base.on_a_line or (base is own[0] and other is own[-1])


def _change(after: Floats, before: Floats, is_time: Flags) -> Floats:
    with np.errstate(all="ignore"):
        changes = np.where(is_time, after / before, after - before)
    return np.where(np.isfinite(changes), changes, np.nan)


def _on_own_scale(values: Floats, is_time: Flags) -> Floats:
    logits = scipy.special.logit(values.clip(_CERTAIN, 1 - _CERTAIN))
    return np.where(is_time, np.log(np.maximum(values, 1e-300)), logits)


def _considered(table: pd.DataFrame, draws: Floats) -> Flags:
    """Each state's stays, and each exit's chance unless it is the only one.

    Without competing exits, the stays are each transition's.
    """
    whole, quantity = (table["to"] == ANY_EXIT).to_numpy(), table["quantity"].to_numpy()
    stays = np.isin(quantity, ["median_s", "mean_s"]) & (whole | ~whole.any())
    return np.asarray(stays | (quantity == "probability") & (draws.min(axis=0) < 1 - _CERTAIN))
