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

_RARE_BELOW = 5


def fit_survival(dataset: Dataset, spec: SurvivalSpec, report: Report) -> Result:
    stays = select_stays(dataset, spec)
    cells = collapse(stays)
    priors = scale_priors(stays, cells, spec.priors)
    inference = infer(cells, priors, spec, report)

    report(SUMMARISING)
    predictions = predict(stays, cells, inference)
    tables = {
        "parameters": inference.posterior.table(),
        "budget": observed_budget(dataset),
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
        "notes": stays.notes + _model_notes(stays, cells),
        "states": sorted({*dataset.table["behaviour"].unique(), *stays.transitions["to"]}),
        "formula": stays.formula.text,
        "shape_formula": stays.shape_formula.text,
        "stays": len(stays.table),
        "censored": int(stays.table["next"].isna().sum()),
        "animals": stays.table["animal"].nunique(),
    }
    return Result(summary, tables, inference.posterior.to_arviz())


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
