"""The tables of a flight analysis."""

from collections.abc import Iterator

from frontend.dashboards.common import all_parameters, prior_table, transition_matrix
from frontend.dashboards.parts import Findings, Table, estimate, formatted

_PARAMETERS = {
    "climb_m": "Climb in a step (m)",
    "climb_sd_m": "SD of the climb (m)",
    "step_scale_m": "Step length: Weibull scale (m)",
    "step_shape": "Step length: Weibull shape",
    "turn_concentration": "Straightness (0 to 1)",
    "terrain_mean": "Terrain: mean",
    "terrain_sd": "Terrain: SD",
}
_MEDIANS = "Posterior medians with 95% intervals. The model fixes values that have none."


def tables(findings: Findings) -> Iterator[Table]:
    if findings.has("exposure"):
        yield _exposure(findings)
    if findings.has("confusion"):
        yield _confusion(findings)
    yield _parameters_by_state(findings)
    yield transition_matrix(findings, "The probability of each state in the next step.")
    yield prior_table(findings)
    yield all_parameters(findings, _MEDIANS)


def _parameters_by_state(findings: Findings) -> Table:
    parameters = findings.table("parameters")
    rows = [
        [title, *(estimate(row, gap="\n") for row in own.to_dict("records"))]
        for name, title in _PARAMETERS.items()
        if len(own := parameters[parameters["parameter"] == name])
    ]
    return Table("Parameters", _MEDIANS, ["", *findings.summary["states"]], rows)


def _exposure(findings: Findings) -> Table:
    table = findings.table("exposure").sort_values("group", kind="stable")
    band = f"{findings.summary['spec']['height_band']} m"
    zones = {"band": f"at {band}", "area": "in the area", "band_and_area": f"at {band} in the area"}
    rows = [
        [
            f"{level}\n{zones[zone]}",
            *(estimate(row, "seconds", "\n", 1 / 60) for row in own.to_dict("records")),
        ]
        for (zone, _, level), own in table.groupby(["zone", "group", "level"], sort=False)
    ]
    caption = (
        "Minutes of the modelled steps, with 95% intervals that carry the doubt about states and "
        "altitudes. Heights are above the ground. Time between segments is not counted."
    )
    return Table("Time in the band or area", caption, ["", *table["state"].unique()], rows)


def _confusion(findings: Findings) -> Table:
    counts = findings.table("confusion").groupby("label")["steps"].agg(list)
    rows = [
        [
            row["label"],
            *(f"{count:,}" for count in counts[row["label"]]),
            row["states"].replace("+", "\n") or "(none)",
            *(formatted(name, ".1%")(row) for name in ("accuracy", "reliability")),
        ]
        for row in findings.table("agreement").to_dict("records")
    ]
    caption = (
        "Steps by your label and the model's state. Accuracy is the share of a label's steps that "
        "got a matching state; reliability is the share of those states' steps that have the "
        "label. Match labels to states under the model's settings."
    )
    header = ["Label", *findings.summary["states"], "Matched to", "Accuracy", "Reliability"]
    return Table("States against your labels", caption, header, rows)
