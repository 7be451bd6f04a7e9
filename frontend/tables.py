"""Result tables, worded and rounded for reading."""

import math
from typing import NamedTuple

import pandas as pd

from frontend.charts import Findings

_FLIGHT_PARAMETERS = {
    "climb_m": "Climb in a step (m)",
    "climb_sd_m": "SD of the climb (m)",
    "step_scale_m": "Step length: Weibull scale (m)",
    "step_shape": "Step length: Weibull shape",
    "turn_concentration": "Straightness (0 to 1)",
    "terrain_mean": "Terrain: mean",
    "terrain_sd": "Terrain: SD",
}
_CAPTIONS = {
    "flight": "Posterior medians with 95% intervals. The model fixes values that have none.",
    "survival": "Posterior medians with 95% intervals. A coefficient is on the log of the mean "
    "time in seconds to an exit, were there no other exits; sd is the spread of a grouping on that "
    "scale. With a shape under 1, leaving grows less likely as a stay goes on.",
}


class Table(NamedTuple):
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    folded: bool = False


def result_tables(findings: Findings) -> list[Table]:
    model, parameters = findings.summary["model"], findings.table("parameters")
    listed = Table(
        "Parameters",
        _CAPTIONS[model],
        ["Parameter", "Level", "Estimate", "Effective draws", "R-hat"],
        [
            [
                row["parameter"],
                row["level"],
                _estimate(row, " "),
                *(
                    ["", ""]
                    if pd.isna(row["rhat"])
                    else [f"{row['ess']:,.0f}", f"{row['rhat']:.3f}"]
                ),
            ]
            for row in parameters.to_dict("records")
        ],
    )
    if model == "survival":
        return [_transitions(findings, "The probability that a stay ends in each state."), listed]
    return [
        _parameters_by_state(findings),
        _transitions(findings, "The probability of each state in the next step."),
        listed._replace(title="All parameters, with their diagnostics", folded=True),
    ]


def _parameters_by_state(findings: Findings) -> Table:
    parameters = findings.table("parameters")
    rows = [
        [title, *(_estimate(row, "\n") for _, row in own.iterrows())]
        for name, title in _FLIGHT_PARAMETERS.items()
        if len(own := parameters[parameters["parameter"] == name])
    ]
    return Table("Parameters", _CAPTIONS["flight"], ["", *findings.summary["states"]], rows)


def _transitions(findings: Findings, caption: str) -> Table:
    states, transitions = findings.summary["states"], findings.table("transitions")
    cells = {
        (row["from"], row["to"]): f"{row['probability']:.3f}\n"
        f"({row['lower']:.3f} to {row['upper']:.3f})"
        for row in transitions.to_dict("records")
    }
    rows = [
        [f"from {source}", *(cells.get((source, target), "") for target in states)]
        for source in transitions["from"].unique()
    ]
    header = ["", *(f"to {state}" for state in states)]
    return Table("Transitions", f"{caption} Posterior means with 95% intervals.", header, rows)


def _estimate(row: "pd.Series | dict[str, float]", before_interval: str) -> str:
    """Rounded to two digits of the interval's width."""
    if not (width := row["upper"] - row["lower"]) > 0:
        return f"{row['median']:.3g}"
    places = max(0, 1 - math.floor(math.log10(width)))
    middle, lower, upper = (f"{row[name]:z,.{places}f}" for name in ("median", "lower", "upper"))
    return f"{middle}{before_interval}({lower} to {upper})"
