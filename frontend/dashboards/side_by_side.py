"""Two fits' settings and parameters, in tables that compare them."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.wording import estimate, plain
from analysis.models.hidden_states.summary import StatesSummary
from analysis.registry import analysis_named
from frontend.dashboards.parts import Findings, Table
from frontend.dashboards.shared.parameters import parameter_in_words
from tracks import ReadOptions

CHARTS = ("scores", "budget", "transitions", "survival", "densities", "switching", "estimates")
_WORDS = {
    "True": "yes",
    "auto": "automatic",
    "von_mises": "von Mises",
    "wrapped_cauchy": "wrapped Cauchy",
}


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
    left, right = estimates
    if rows := [[name, left[name], right[name]] for name in left if name in right]:
        caption = "Those that both fits have, as posterior medians with 95% intervals."
        yield Table("Parameters", caption, ["", *names], rows)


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
    if pd.isna(value) or value is False:
        return ""
    if isinstance(value, float):
        return plain(value, 6)
    return _WORDS.get(str(value), str(value))
