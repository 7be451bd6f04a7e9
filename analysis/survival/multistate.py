"""The survival analysis, from a dataset of bouts to a result."""

import pandas as pd

from analysis.budgets.observed import observed_budget
from analysis.progress import SUMMARISING, Report
from analysis.results import Result
from analysis.survival.cells import Cells, collapse
from analysis.survival.curves import predict
from analysis.survival.inference import infer
from analysis.survival.observed import observed_curves
from analysis.survival.priors import scale_priors
from analysis.survival.spec import SurvivalSpec
from analysis.survival.stays import Stays, select_stays
from tracks import Dataset
from tracks.errors import quoted
from tracks.ethograms.budgets import channels, denominator, in_channel

_RARE_BELOW = 5


def fit_survival(dataset: Dataset, spec: SurvivalSpec, report: Report) -> Result:
    all_channels = channels(dataset)
    dataset = in_channel(dataset, spec.channel)
    stays = select_stays(dataset, spec)
    cells = collapse(stays)
    priors = scale_priors(stays, cells, spec.priors)
    inference = infer(cells, priors, spec, report)

    report(SUMMARISING)
    predictions, budget = predict(stays, cells, inference), observed_budget(dataset)
    tables = {
        "parameters": inference.posterior.table(),
        "budget": budget,
        "transitions": predictions.transitions,
        "curves": predictions.curves,
        "observed_curves": observed_curves(stays),
        "priors": pd.DataFrame(
            {
                "coefficient": cells.design.names,
                "mean": priors.coefficient_means,
                "sd": priors.coefficient_sds,
            }
        ),
    }
    summary = inference.posterior.diagnosis.summary() | {
        "model": spec.model,
        "notes": _data_notes(dataset, all_channels) + stays.notes + _model_notes(stays, cells),
        "denominator": denominator(dataset),
        "states": sorted({*budget["state"], *stays.transitions["from"], *stays.transitions["to"]}),
        "formula": stays.formula.text,
        "shape_formula": stays.shape_formula.text,
        "stays": len(stays.table),
        "censored": int(stays.table["next"].isna().sum()),
        "animals": stays.table["animal"].nunique(),
    }
    return Result(summary, tables, inference.posterior.to_arviz())


def _data_notes(dataset: Dataset, all_channels: dict[str, list[str]]) -> list[str]:
    bouts, notes = dataset.table, []
    if len(all_channels) > 1:
        channel = bouts["channel"].iloc[0]
        notes.append(
            f"This is channel '{channel}' of {len(all_channels)}: {quoted(all_channels[channel])}. "
            "The other behaviours go on beside these; choose their channel to model them."
        )
    gap_follows = bouts.groupby("observation")["kind"].shift(-1) == "uncoded"
    if (share := gap_follows[bouts["kind"] == "state"].mean()) > 0.05:
        notes.append(
            f"{share:.0%} of the stays end in uncoded time. They count as cut off, so the curves "
            "show how long stays would last if only a coded behaviour could end them. To model "
            "every end, give the uncoded time a name when reading the file (--uncoded-as)."
        )
    return notes


def _model_notes(stays: Stays, cells: Cells) -> list[str]:
    notes = []
    rare = stays.transitions[stays.transitions["count"] < _RARE_BELOW]
    if len(rare):
        notes.append(
            f"Seen fewer than {_RARE_BELOW} times, and so leaning on their state's other exits: "
            f"{quoted(rare['from'] + '>' + rare['to'], 6)}."
        )
    if aliased := cells.design.aliased + cells.shape_design.aliased:
        notes.append(
            f"The data cannot tell {quoted(aliased, 6)} from the other terms, so the model does "
            "without."
        )
    return notes
