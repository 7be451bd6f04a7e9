"""The charts of a survival analysis."""

import re
from collections.abc import Callable

import pandas as pd
import plotly.graph_objects as go

from frontend.dashboards.parts import (
    Chart,
    Findings,
    Section,
    chosen,
    distinct,
    rows_by,
    with_clock,
)
from frontend.dashboards.shared.charts import CHAINS, TIMELINE, TRANSITIONS, budget_charts
from frontend.dashboards.shared.clearest import by_clearness, clearest_first
from frontend.dashboards.survival.estimates import BY_EXIT, BY_TREATMENT, MEDIANS
from frontend.dashboards.survival.tables import transition_names
from frontend.dashboards.survival.views import (
    VIEWS_IN_REPORT,
    Rows,
    in_view,
    is_competing,
    is_treated,
    view_names,
    views,
)
from frontend.figures.intervals import draw_intervals
from frontend.figures.style import INK
from frontend.figures.survival.agreement import draw_agreement
from frontend.figures.survival.bands import draw_hazard_ratios, draw_smooths
from frontend.figures.survival.curves import LOG_AXIS, draw_curves, draw_curves_by_setting
from frontend.figures.timeline import draw_timeline
from frontend.figures.words import term_in_words

_MOST_LEVELS_DRAWN = 60


def _curve_rows(kind: str) -> Rows:
    return in_view("curves_by_setting", "curve", kind)


def _curves(kind: str) -> Callable[[Findings, int], go.Figure]:
    def draw(findings: Findings, choice: int) -> go.Figure:
        as_seen = list(views(findings).iloc[choice]) == ["all", "population"]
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
    rows = rows[(rows["animals"] == "population") & rows["setting"].isin(settings)]
    return clearest_first(rows, "from", by_clearness(findings).get("from"))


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
    sets = rows["grouping"] + (":" + rows["term"]).where(rows["term"] != "Intercept", "")
    return sets.map({it: term_in_words(it) for it in sets.unique()})


def _frailty_rows(findings: Findings, choice: int) -> pd.DataFrame:
    sets = _frailty_sets(findings)
    return findings.table("frailties")[sets == sets.unique()[choice]].sort_values("median")


def _frailties(findings: Findings, choice: int) -> go.Figure:
    rows, sets = _frailty_rows(findings, choice), _frailty_sets(findings)
    rows = rows.iloc[:: -(-len(rows) // _MOST_LEVELS_DRAWN)]
    rows = rows.assign(
        panel=sets.unique()[choice], name=rows["level"].map(term_in_words), colour=INK
    )
    return draw_intervals(rows, {"title": "Effect, on the scale of the coefficients"}, 0)


def _smooth_in_words(term: str) -> str:
    """`s(age, by=transition)` becomes `age, by transition`."""
    return term[2:-1].replace("by=", "by ")


def _smooths(findings: Findings, choice: int) -> go.Figure:
    rows = chosen(findings, "smooths", "smooth", choice)
    column = _smooth_in_words(rows["smooth"].iloc[0]).partition(",")[0]
    rows = rows.assign(level=rows["level"].map(term_in_words))
    return draw_smooths(rows, with_clock(column, findings.clock))


def _days(findings: Findings, _: int) -> go.Figure:
    days = findings.table("days").sort_values(["observation", "source"], kind="stable")
    lines = days["observation"] + ", " + days["source"]
    return draw_timeline(days.assign(line=lines), findings.colours)


def _checked_groups(findings: Findings) -> list[str]:
    groups = findings.table("checks")["group"].unique()
    return ["all animals together" if group == "all" else f"each {group}" for group in groups]


CHARTS = [
    *budget_charts("from the variation between animals or observations"),
    *BY_TREATMENT,
    MEDIANS,
    TRANSITIONS,
    *BY_EXIT,
    Chart(
        "smooths",
        "smooths",
        "Smooth effects",
        "By what factor the time to an exit differs from its average over the range, with 95% "
        "bands. Above 1, that exit comes later and is taken less often.",
        _smooths,
        lambda findings: list(map(_smooth_in_words, distinct("smooths", "smooth")(findings))),
        "Of",
        rows=rows_by("smooths", "smooth"),
        section=Section.EFFECTS,
    ),
    Chart(
        "survival",
        "curves_by_setting",
        "Survival curves: how long stays last",
        "The share of stays that last at least this long, with a 95% band. Where the thin steps "
        "(Kaplan-Meier) leave the band, the model misses the data.",
        _curves("survival"),
        view_names,
        "For",
        in_report=VIEWS_IN_REPORT,
        rows=_curve_rows("survival"),
        section=Section.STAYS,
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
        is_treated,
        rows=_treatment_curve_rows,
        section=Section.EFFECTS,
    ),
    Chart(
        "incidence",
        "curves_by_setting",
        "Cumulative incidence: where stays lead",
        "The share of stays that have ended each way by this time, with 95% bands. The thin "
        "steps are observed (Aalen-Johansen).",
        _curves("cumulative_incidence"),
        view_names,
        "For",
        is_competing,
        in_report=VIEWS_IN_REPORT,
        rows=_curve_rows("cumulative_incidence"),
        section=Section.DETAILS,
    ),
    Chart(
        "hazards",
        "curves_by_setting",
        "Hazard curves: when each exit is taken",
        "The rate of each exit among stays that have lasted this long, with 95% bands. Dots "
        "are observed rates. A falling curve means that long stays tend to go on.",
        _curves("hazard"),
        view_names,
        "For",
        in_report=VIEWS_IN_REPORT,
        rows=_curve_rows("hazard"),
        section=Section.STAYS,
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
        section=Section.DETAILS,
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
        section=Section.DETAILS,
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
        section=Section.DETAILS,
    ),
    TIMELINE,
    Chart(
        "days",
        "days",
        "Simulated days",
        "The first stays of some observations, each with one that the model made up for it.",
        _days,
        section=Section.CHECKS,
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
        rows=rows_by("checks", "group"),
        section=Section.CHECKS,
    ),
    CHAINS,
]
