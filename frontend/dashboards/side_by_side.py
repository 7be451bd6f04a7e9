"""Two fits' settings and parameters, in tables that compare them."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.wording import estimate
from analysis.models.hidden_states.summary import StatesSummary
from analysis.registry import analysis_named
from frontend.dashboards.parts import Findings, Table
from frontend.dashboards.shared.parameters import parameter_in_words
from tracks import ReadOptions

CHARTS = ("scores", "budget", "transitions", "survival", "densities", "switching", "estimates")


def tables(names: list[str], both: list[Findings]) -> Iterator[Table]:
    settings = pd.DataFrame(
        [_settings(each.summary_as(StatesSummary)) for each in both], dtype=object
    ).T.map(_typed)
    differing = settings[settings[0] != settings[1]].reset_index().to_numpy().tolist()
    yield Table(
        "What differs",
        "Settings of the model and of the reading." if differing else "No setting does.",
        ["", *names],
        differing,
    )
    estimates = [
        {
            parameter_in_words(row["parameter"], str(row["level"])): estimate(row)
            for row in each.table("parameters").to_dict("records")
        }
        if each.has("parameters")
        else {}
        for each in both
    ]
    rows = [
        [name, *(own.get(name, "") for own in estimates)] for name in estimates[0] | estimates[1]
    ]
    if rows:
        yield Table("Parameters", "Posterior medians with 95% intervals.", ["", *names], rows)


def _settings(summary: StatesSummary) -> dict[str, object]:
    """With the step as it was chosen from the data, where nobody set it."""
    account = summary["account"]
    found = {"rows used": account["kept"], "step_s": summary.get("step_s")}
    spec: dict[str, object] = dict(summary["spec"])
    if isinstance(stretches := spec.pop("stretches", None), list):
        found["labelled stretches"] = len(stretches)
    settings = analysis_named(summary["spec"]["model"]).spec.settings() | ReadOptions.settings()
    return {
        str(settings[name].title) if name in settings else name.capitalize(): value
        for name, value in {**spec, **account["options"], **found}.items()
    }


def _typed(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{name}={it}" for name, it in value.items() if it]
    if isinstance(value, list):
        return "\n".join(value)
    return "" if pd.isna(value) or value is False else str(value)
