"""The charts of a survival analysis."""

import re
from collections.abc import Callable

import pandas as pd
import plotly.graph_objects as go

from frontend.dashboards.parts import Chart, Findings, chosen, distinct, rows_by, with_clock
from frontend.dashboards.shared.charts import CHAINS, TIMELINE, TRANSITIONS, budget_charts
from frontend.dashboards.survival.tables import transition_names
from frontend.figures.intervals import draw_intervals
from frontend.figures.style import INK
from frontend.figures.survival.agreement import draw_agreement
from frontend.figures.survival.bands import draw_hazard_ratios, draw_smooths
from frontend.figures.survival.curves import LOG_AXIS, draw_curves, draw_curves_by_setting
from frontend.figures.timeline import draw_timeline

_SECONDS = {"title": "Median stay (s)", "type": "log", "exponentformat": "none", "dtick": "D2"}
_PROBABILITY = {"title": "Probability", "rangemode": "tozero"}
_MOST_LEVELS_DRAWN = 60
# The population as a whole, and at each of the treatments' first levels.
_VIEWS_IN_REPORT = 13
Rows = Callable[[Findings, int], pd.DataFrame]


def _competing(findings: Findings) -> bool:
    return bool(findings.summary["spec"]["scheme"] == "competing")


def _views(findings: Findings) -> pd.DataFrame:
    """The population's come first, for a report's sake, and before them the selected group's."""
    views = findings.table("answers")[["setting", "animals"]].drop_duplicates()
    views = views.sort_values("animals", kind="stable")
    return views.sort_values(
        "setting", key=lambda it: it != findings.selection.group, kind="stable"
    )


def _view_names(findings: Findings) -> list[str]:
    words = {"population": "the population", "typical": "a typical animal"}
    return [
        words[animals] + ("" if setting == "all" else f" at {setting}")
        for setting, animals in _views(findings).to_numpy()
    ]


def _in_view(table: str, column: str, value: str) -> Rows:
    def rows_of(findings: Findings, choice: int) -> pd.DataFrame:
        rows, (setting, animals) = findings.table(table), _views(findings).iloc[choice]
        rows = rows[rows[column] == value]
        return rows[(rows["setting"] == setting) & (rows["animals"] == animals)]

    return rows_of


def _curve_rows(kind: str) -> Rows:
    return _in_view("curves_by_setting", "curve", kind)


def _exit_rows(quantity: str) -> Rows:
    return _in_view("answers", "quantity", quantity)


def _curves(kind: str) -> Callable[[Findings, int], go.Figure]:
    def draw(findings: Findings, choice: int) -> go.Figure:
        as_seen = list(_views(findings).iloc[choice]) == ["all", "population"]
        observed = findings.table("observed_curves") if as_seen else None
        return draw_curves(kind, _curve_rows(kind)(findings, choice), observed, findings.colours)

    return draw


def _settings_by_treatment(findings: Findings) -> dict[str, list[str]]:
    """A setting is written `diet=A`, or `diet=A, sex=f`."""
    groups: dict[str, list[str]] = {}
    for setting in findings.table("answers")["setting"].unique():
        if setting != "all":
            names = re.findall(r"(?:^|, )([^=,]+)=", setting)
            groups.setdefault(" and ".join(names), []).append(setting)
    return groups


def _treatment_curve_rows(findings: Findings, choice: int) -> pd.DataFrame:
    rows = findings.table("curves_by_setting").query("curve == 'survival'")
    settings = list(_settings_by_treatment(findings).values())[choice]
    return rows[(rows["animals"] == "population") & rows["setting"].isin(settings)]


def _by_exit(quantity: str, axis: dict[str, str]) -> Callable[[Findings, int], go.Figure]:
    def draw(findings: Findings, choice: int) -> go.Figure:
        def named(table: pd.DataFrame) -> pd.DataFrame:
            rows = table[table["quantity"] == quantity]
            return rows.assign(
                panel="from " + rows["from"],
                name=("to " + rows["to"]).where(
                    rows["to"].isin(list(findings.colours)), "all stays"
                ),
                colour=rows["to"].map(findings.colours).fillna(INK),
            )

        animals = None
        if findings.has("animal_answers") and _views(findings)["setting"].iloc[choice] == "all":
            animals = named(findings.table("animal_answers"))
        return draw_intervals(named(_exit_rows(quantity)(findings, choice)), axis, animals=animals)

    return draw


def _treatment_rows(quantity: str) -> Rows:
    def rows_of(findings: Findings, choice: int) -> pd.DataFrame:
        rows = chosen(findings, "answers", "from", choice)
        rows = rows[(rows["quantity"] == quantity) & (rows["animals"] == "population")]
        return rows[rows["setting"] != "all"]

    return rows_of


def _by_treatment(quantity: str, axis: dict[str, str]) -> Callable[[Findings, int], go.Figure]:
    def draw(findings: Findings, choice: int) -> go.Figure:
        rows = _treatment_rows(quantity)(findings, choice)
        rows = rows.assign(
            panel=("to " + rows["to"]).where(rows["to"].isin(list(findings.colours)), "all stays"),
            name=rows["setting"],
            colour=rows["to"].map(findings.colours).fillna(INK),
        )
        return draw_intervals(rows, axis)

    return draw


def _treated(findings: Findings) -> bool:
    return bool((_views(findings)["setting"] != "all").any())


def _compared(findings: Findings) -> list[str]:
    return sorted(set(findings.table("hazard_ratios")[["transition", "versus"]].stack()))


def _ratio_rows(findings: Findings, choice: int) -> pd.DataFrame:
    rows = findings.table("hazard_ratios")
    return rows[(rows[["transition", "versus"]] == _compared(findings)[choice]).any(axis=1)]


def _variances(findings: Findings, _: int) -> go.Figure:
    rows = findings.table("variances").query("quantity == 'ratio'")
    rows = rows.assign(
        panel="Between animals over within",
        name=transition_names(rows),
        colour=rows["from"].map(findings.colours).fillna(INK),
    )
    return draw_intervals(rows, LOG_AXIS | {"title": "Ratio of variances", "dtick": "D2"}, 1)


def _frailty_sets(findings: Findings) -> pd.Series:
    rows = findings.table("frailties")
    return rows["grouping"] + (", " + rows["term"]).where(rows["term"] != "Intercept", "")


def _frailty_rows(findings: Findings, choice: int) -> pd.DataFrame:
    sets = _frailty_sets(findings)
    return findings.table("frailties")[sets == sets.unique()[choice]].sort_values("median")


def _frailties(findings: Findings, choice: int) -> go.Figure:
    rows, sets = _frailty_rows(findings, choice), _frailty_sets(findings)
    rows = rows.iloc[:: -(-len(rows) // _MOST_LEVELS_DRAWN)]
    rows = rows.assign(panel=sets.unique()[choice], name=rows["level"], colour=INK)
    return draw_intervals(rows, {"title": "Effect, on the scale of the coefficients"}, 0)


def _smooths(findings: Findings, choice: int) -> go.Figure:
    rows = chosen(findings, "smooths", "smooth", choice)
    column, comma, rest = rows["smooth"].iloc[0][2:-1].partition(",")
    return draw_smooths(rows, with_clock(column, findings.clock) + comma + rest)


def _days(findings: Findings, _: int) -> go.Figure:
    days = findings.table("days").sort_values(["observation", "source"], kind="stable")
    lines = days["observation"] + ", " + days["source"]
    return draw_timeline(days.assign(line=lines), findings.colours)


def _checked_groups(findings: Findings) -> list[str]:
    groups = findings.table("checks")["group"].unique()
    return ["all animals together" if group == "all" else f"each {group}" for group in groups]


CHARTS = [
    *budget_charts("from the variation between animals or observations"),
    TRANSITIONS,
    Chart(
        "stays",
        "answers",
        "How long stays last, by where they lead",
        "Large dots are the model's medians, with 95% intervals. Small ones are each animal's own, "
        "and crosses are the observed medians.",
        _by_exit("median_s", _SECONDS),
        _view_names,
        "For",
        in_report=_VIEWS_IN_REPORT,
        rows=_exit_rows("median_s"),
    ),
    Chart(
        "exits",
        "answers",
        "Where stays lead",
        "Large dots are the probabilities of each exit, with 95% intervals. Small ones are each "
        "animal's own, and crosses are the observed shares.",
        _by_exit("probability", _PROBABILITY),
        _view_names,
        "For",
        _competing,
        in_report=_VIEWS_IN_REPORT,
        rows=_exit_rows("probability"),
    ),
    Chart(
        "stays_by",
        "answers",
        "Stays by treatment",
        "The median stay if every animal had each value, with its 95% interval. Crosses are from "
        "the stays that really had it. The table of contrasts says which differ.",
        _by_treatment("median_s", _SECONDS),
        distinct("answers", "from"),
        "In",
        _treated,
        rows=_treatment_rows("median_s"),
    ),
    Chart(
        "exits_by",
        "answers",
        "Where next, by treatment",
        "The probability of each exit if every animal had each value, with its 95% interval. "
        "Crosses are from the stays that really had it.",
        _by_treatment("probability", _PROBABILITY),
        distinct("answers", "from"),
        "From",
        lambda findings: _treated(findings) and _competing(findings),
        rows=_treatment_rows("probability"),
    ),
    Chart(
        "smooths",
        "smooths",
        "Smooth effects",
        "By what factor the time to an exit differs from its average over the range, with 95% "
        "bands. Above 1, that exit comes later and is taken less often.",
        _smooths,
        distinct("smooths", "smooth"),
        "Of",
        rows=rows_by("smooths", "smooth"),
    ),
    Chart(
        "survival",
        "curves_by_setting",
        "Survival curves: how long stays last",
        "The share of stays that last at least this long, with a 95% band. Where the thin steps "
        "(Kaplan-Meier) leave the band, the model misses the data.",
        _curves("survival"),
        _view_names,
        "For",
        in_report=_VIEWS_IN_REPORT,
        rows=_curve_rows("survival"),
    ),
    Chart(
        "survival_by",
        "curves_by_setting",
        "Survival curves by treatment",
        "The share of stays that last at least this long if every animal had each value, with 95% "
        "bands. Overlapping bands do not rule out an effect: the findings say which are clear.",
        lambda findings, choice: draw_curves_by_setting(_treatment_curve_rows(findings, choice)),
        lambda findings: list(_settings_by_treatment(findings)),
        "By",
        _treated,
        rows=_treatment_curve_rows,
    ),
    Chart(
        "incidence",
        "curves_by_setting",
        "Cumulative incidence: where stays lead",
        "The share of stays that have ended each way by this time, with 95% bands. The thin "
        "steps are observed (Aalen-Johansen).",
        _curves("cumulative_incidence"),
        _view_names,
        "For",
        _competing,
        in_report=_VIEWS_IN_REPORT,
        rows=_curve_rows("cumulative_incidence"),
    ),
    Chart(
        "hazards",
        "curves_by_setting",
        "Hazard curves: when each exit is taken",
        "The rate of each exit among stays that have lasted this long, with 95% bands. Dots "
        "are observed rates. A falling curve means that long stays tend to go on.",
        _curves("hazard"),
        _view_names,
        "For",
        in_report=_VIEWS_IN_REPORT,
        rows=_curve_rows("hazard"),
    ),
    Chart(
        "hazard_ratios",
        "hazard_ratios",
        "Relative hazards",
        "How many times the rate of this transition is that of each other one, with 95% bands.",
        lambda findings, choice: draw_hazard_ratios(
            findings.table("hazard_ratios"), _compared(findings)[choice]
        ),
        _compared,
        "Of",
        in_report=16,
        rows=_ratio_rows,
    ),
    Chart(
        "variances",
        "variances",
        "Individuality",
        "Above 1, animals differ more from each other than one does between its observations.",
        _variances,
        applies=lambda it: (
            it.has("variances") and "ratio" in set(it.table("variances")["quantity"])
        ),
        rows=lambda findings, _: findings.table("variances").query("quantity == 'ratio'"),
    ),
    Chart(
        "frailties",
        "frailties",
        "Frailties",
        "How far each level lies from the typical one, with 95% intervals; above 0, it is slower "
        f"to leave. Of over {_MOST_LEVELS_DRAWN}, an even sample is drawn.",
        _frailties,
        lambda findings: list(_frailty_sets(findings).unique()),
        "Of",
        rows=_frailty_rows,
    ),
    TIMELINE,
    Chart(
        "days",
        "days",
        "Simulated days",
        "The first stays of some observations, each with one that the model made up for it.",
        _days,
        check=True,
    ),
    Chart(
        "checks",
        "checks",
        "Checks of the model",
        "The share of stays still going (black) or gone each way, at three times. Points should "
        "lie near the line; a cross is further off than chance explains.",
        lambda findings, choice: draw_agreement(
            chosen(findings, "checks", "group", choice), findings.colours
        ),
        _checked_groups,
        "For",
        check=True,
        rows=rows_by("checks", "group"),
    ),
    CHAINS,
]
