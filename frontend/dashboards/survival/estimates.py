"""The charts of how long stays last and where they lead, as estimates over each animal's own."""

from collections.abc import Callable

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import length_of_time
from analysis.sequences.groups import BY
from frontend.dashboards.parts import Chart, Findings, Section, chosen, distinct
from frontend.dashboards.shared.clearest import by_clearness, clearest_first, place_of_first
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
from frontend.figures.time_axes import with_lengths_of_time

_MEDIAN, _PROBABILITY = "median_s", "probability"
_DOTS = "Small dots are each animal's own data, and crosses are all the data together."
Draw = Callable[[Findings, int], go.Figure]


def _draw(quantity: str, rows: pd.DataFrame, animals: pd.DataFrame | None) -> go.Figure:
    if quantity == _PROBABILITY:
        return draw_intervals(
            rows, {"title": "Probability", "rangemode": "tozero"}, animals=animals
        )
    figure = draw_intervals(rows, {"title": "Median stay"}, animals=animals, written=length_of_time)
    return with_lengths_of_time(figure)


def _own(findings: Findings, quantity: str) -> pd.DataFrame | None:
    """Each animal's observed value, as its `median`."""
    if not findings.has("animal_answers"):
        return None
    rows = findings.table("animal_answers")
    rows = rows[rows["quantity"] == quantity]
    return rows.assign(median=rows.get("observed", rows["median"])).dropna(subset="median")


def _with_exits(findings: Findings, rows: pd.DataFrame) -> pd.DataFrame:
    exits = ("to " + rows["to"]).where(rows["to"].isin(list(findings.colours)), "all stays")
    return rows.assign(exit=exits, colour=rows["to"].map(findings.colours).fillna(INK))


def _whole_stays(findings: Findings, _: int) -> pd.DataFrame:
    rows = findings.table("answers").query("animals == 'population' and setting == 'all'")
    return rows[(rows["to"] == "any") & (rows["quantity"] == _MEDIAN)].sort_values("median")


def _medians(findings: Findings, choice: int) -> go.Figure:
    def named(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows[rows["to"] == "any"]
        return rows.assign(panel="", name=rows["from"], colour=rows["from"].map(findings.colours))

    own = _own(findings, _MEDIAN)
    return _draw(
        _MEDIAN, named(_whole_stays(findings, choice)), None if own is None else named(own)
    )


def _by_exit(quantity: str) -> Draw:
    def draw(findings: Findings, choice: int) -> go.Figure:
        def named(rows: pd.DataFrame) -> pd.DataFrame:
            rows = _with_exits(findings, rows)
            return rows.assign(panel="from " + rows["from"], name=rows["exit"])

        rows = in_view("answers", "quantity", quantity)(findings, choice)
        own = _own(findings, quantity) if views(findings)["setting"].iloc[choice] == "all" else None
        return _draw(quantity, named(rows), None if own is None else named(own))

    return draw


def _treatment_rows(quantity: str) -> Rows:
    def rows_of(findings: Findings, choice: int) -> pd.DataFrame:
        rows = chosen(findings, "answers", "from", choice)
        rows = rows[(rows["quantity"] == quantity) & (rows["animals"] == "population")]
        return rows[rows["setting"] != "all"]

    return rows_of


def _at_settings(findings: Findings, own: pd.DataFrame, settings: pd.Series) -> pd.DataFrame:
    """The rows of the animals that only ever had one of these settings, each with its `setting`."""
    timeline = findings.table("timeline") if findings.has("timeline") else pd.DataFrame()
    parts = [own.head(0).assign(setting="")]
    for name in {it.partition("=")[0] for it in settings}:
        if BY + name in timeline:
            levels = timeline[["animal", BY + name]].drop_duplicates()
            levels = levels.drop_duplicates("animal", keep=False).set_index("animal")[BY + name]
            parts.append(own.assign(setting=own["animal"].map(f"{name}=" + levels.astype(str))))
    rows = pd.concat(parts)
    return rows[rows["setting"].isin(settings)]


def _contrasts(findings: Findings, quantity: str) -> pd.DataFrame:
    if (rows := by_clearness(findings)).empty:
        return rows
    return rows[(rows["quantity"] == _PROBABILITY) == (quantity == _PROBABILITY)]


def _by_treatment(quantity: str) -> Draw:
    def draw(findings: Findings, choice: int) -> go.Figure:
        def named(rows: pd.DataFrame) -> pd.DataFrame:
            rows = _with_exits(findings, rows)
            return rows.assign(panel=rows["exit"], name=rows["setting"])

        rows, own = _treatment_rows(quantity)(findings, choice), _own(findings, quantity)
        if len(contrasts := _contrasts(findings, quantity)):
            rows = clearest_first(rows, "to", contrasts["to"][contrasts["from"].isin(rows["from"])])
        if own is not None:
            own = named(
                _at_settings(findings, own[own["from"].isin(rows["from"])], rows["setting"])
            )
        return _draw(quantity, named(rows), own)

    return draw


def _clearest_state(quantity: str) -> Callable[[Findings], int]:
    return lambda findings: place_of_first(
        list(_contrasts(findings, quantity).get("from", [])), distinct("answers", "from")(findings)
    )


def leads(findings: Findings) -> list[str]:
    """The treatment's clearest effect, or else how long stays last."""
    is_of_exits = list(by_clearness(findings).get("quantity", []))[:1] == [_PROBABILITY]
    return ["exits_by" if is_of_exits else "stays_by", "median_stays", "survival"]


BY_TREATMENT = [
    Chart(
        "stays_by",
        "answers",
        "Stays by treatment",
        f"The median stay if every animal had each value, with its 95% interval. {_DOTS}",
        _by_treatment(_MEDIAN),
        distinct("answers", "from"),
        "In",
        is_treated,
        rows=_treatment_rows(_MEDIAN),
        section=Section.EFFECTS,
        opens_on=_clearest_state(_MEDIAN),
    ),
    Chart(
        "exits_by",
        "answers",
        "Where next, by treatment",
        f"Each exit's probability if every animal had each value, with its 95% interval. {_DOTS}",
        _by_treatment(_PROBABILITY),
        distinct("answers", "from"),
        "From",
        lambda findings: is_treated(findings) and is_competing(findings),
        rows=_treatment_rows(_PROBABILITY),
        section=Section.EFFECTS,
        opens_on=_clearest_state(_PROBABILITY),
    ),
]
MEDIANS = Chart(
    "median_stays",
    "answers",
    "How long a stay lasts",
    f"Large dots are the population's medians, with 95% intervals. {_DOTS}",
    _medians,
    applies=lambda findings: len(_whole_stays(findings, 0)) > 0,
    rows=_whole_stays,
    section=Section.STAYS,
    compact=True,
)
BY_EXIT = [
    Chart(
        "stays",
        "answers",
        "How long stays last, by where they lead",
        f"Large dots are the model's medians, with 95% intervals. {_DOTS}",
        _by_exit(_MEDIAN),
        view_names,
        "For",
        in_report=VIEWS_IN_REPORT,
        rows=in_view("answers", "quantity", _MEDIAN),
        section=Section.DETAILS,
    ),
    Chart(
        "exits",
        "answers",
        "Where stays lead",
        f"Large dots are the probabilities of each exit, with 95% intervals. {_DOTS}",
        _by_exit(_PROBABILITY),
        view_names,
        "For",
        is_competing,
        in_report=VIEWS_IN_REPORT,
        rows=in_view("answers", "quantity", _PROBABILITY),
        section=Section.DETAILS,
    ),
]
