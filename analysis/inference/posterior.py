"""Draws of labelled parameters, as a table of summaries and in ArviZ's layout."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray

from analysis.core.arrays import Floats, Integers
from analysis.core.intervals import median_and_interval
from analysis.inference.diagnostics import Diagnosis

_TRACED, _TRACED_DRAWS, _RANK_BINS = 6, 200, 10


@dataclass(frozen=True)
class Posterior:
    """`labels` has the `parameter` and `level` of each entry on the last axis of `draws`."""

    labels: pd.DataFrame
    draws: Floats
    statistics: dict[str, Floats]
    diagnosis: Diagnosis

    def of(self, parameter: str) -> Floats:
        """One parameter's draws from all chains, of shape (draws, levels)."""
        chosen = self.draws[..., (self.labels["parameter"] == parameter).to_numpy()]
        return chosen.reshape(-1, chosen.shape[-1])

    def table(self) -> pd.DataFrame:
        pooled = self.draws.reshape(-1, len(self.labels))
        checks = self.diagnosis.table.reindex(label_names(self.labels))
        return self.labels[["parameter", "level"]].assign(
            **median_and_interval(pooled),
            sd=pooled.std(axis=0, ddof=1).round(12),
            ess=checks["ess"].round().to_numpy(),
            rhat=checks["rhat"].round(4).to_numpy(),
        )

    def trace_tables(self) -> dict[str, pd.DataFrame]:
        """For the parameters whose chains agree least: some draws, and each chain's ranks."""
        names = list(self.diagnosis.table["rhat"].nlargest(_TRACED).index)
        draws = self.draws[..., pd.Index(label_names(self.labels)).get_indexer(names)].T
        kept = np.arange(0, draws.shape[1], -(-draws.shape[1] // _TRACED_DRAWS))
        ranks = draws.reshape(len(names), -1).argsort().argsort().reshape(draws.shape)
        bins = ranks * _RANK_BINS // draws[0].size
        shares = (bins[:, None] == np.arange(_RANK_BINS)[:, None, None]).mean(axis=2)
        chains = range(1, draws.shape[2] + 1)

        def stacked(name: str, steps: Integers, **values: Floats) -> pd.DataFrame:
            keys = pd.MultiIndex.from_product(
                [names, steps, chains], names=["parameter", name, "chain"]
            )
            return keys.to_frame(index=False).assign(**values)

        return {
            "traces": stacked("draw", kept, value=draws[:, kept].ravel()),
            "ranks": stacked("bin", np.arange(_RANK_BINS) + 1, share=shares.ravel()),
        }

    def to_arviz(self) -> xarray.DataTree:
        coordinates = {"chain": np.arange(len(self.draws)), "draw": np.arange(self.draws.shape[1])}
        parameters = {
            name: xarray.DataArray(
                self.draws[..., rows.index],
                coordinates | {f"{name}_level": rows["level"].to_numpy(dtype=object)},
            )
            for name, rows in self.labels.groupby("parameter", sort=False)
        }
        statistics = {
            name: xarray.DataArray(values, coordinates) for name, values in self.statistics.items()
        }
        return xarray.DataTree.from_dict(
            {"posterior": xarray.Dataset(parameters), "sample_stats": xarray.Dataset(statistics)}
        )


def combine(posteriors: Mapping[str, Posterior]) -> Posterior:
    """Separate models side by side, with their names before their levels.

    Draws are thinned evenly to the shortest run's; the diagnosis remains that of all of them.
    """
    count = min(each.draws.shape[1] for each in posteriors.values())
    labels, draws, checks = [], [], []
    diverging = np.zeros((len(next(iter(posteriors.values())).draws), count), dtype=bool)
    for name, each in posteriors.items():
        kept = np.linspace(0, each.draws.shape[1] - 1, count).astype(int)
        labels.append(each.labels.assign(level=f"{name}: " + each.labels["level"]))
        draws.append(each.draws[:, kept])
        checks.append(each.diagnosis.table.set_axis(label_names(labels[-1][labels[-1]["free"]])))
        diverging |= each.statistics["diverging"][:, kept].astype(bool)
    worst = max(
        (each.diagnosis for each in posteriors.values()), key=lambda it: it.divergences / it.draws
    )
    diagnosis = Diagnosis(pd.concat(checks), worst.divergences, worst.draws)
    return Posterior(
        pd.concat(labels, ignore_index=True),
        np.concatenate(draws, axis=2),
        {"diverging": diverging},
        diagnosis,
    )


def pool_posteriors(posteriors: Sequence[Posterior]) -> Posterior:
    """One model fitted to several versions of the data. Each chain runs through all alike.

    A parameter's diagnosis is its worst in any: the versions are meant to differ.
    """
    count = min(each.draws.shape[1] for each in posteriors)
    checks = pd.concat([each.diagnosis.table for each in posteriors]).groupby(level=0, sort=False)
    worst = max((each.diagnosis for each in posteriors), key=lambda it: it.divergences / it.draws)
    return Posterior(
        posteriors[0].labels,
        np.concatenate([each.draws[:, :count] for each in posteriors], axis=1),
        {"diverging": np.hstack([each.statistics["diverging"][:, :count] for each in posteriors])},
        Diagnosis(checks.agg({"rhat": "max", "ess": "min"}), worst.divergences, worst.draws),
    )


def label_names(labels: pd.DataFrame) -> list[str]:
    """A text for each row, in the form "parameter (level)"."""
    return list(labels["parameter"] + " (" + labels["level"] + ")")
