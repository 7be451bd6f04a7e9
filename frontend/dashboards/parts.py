"""What a dashboard is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import pandas as pd
import plotly.graph_objects as go

from analysis.core.results import Contents
from analysis.core.wording import Row
from analysis.models.classifier.record import CLASSIFIER
from analysis.models.hidden_states.naming.names import naming_of
from analysis.models.hidden_states.summary import StatesSummary
from frontend.dashboards.selection import Selection
from frontend.figures.style import MODE_COLOURS, SPEED_COLOURS, colours_of, paler
from tracks.clock import ClockSummary, hours_name
from tracks.dataset import LIGHT

_OPEN_ROWS = 30
_UNRECORDED = ClockSummary(zone="UTC", from_positions=False, travels=False, columns=[])
_PALEST = 0.8
# Each heading's column by name, or a function of the row.
Columns = dict[str, str | Callable[[Row], str]]


class Section(Enum):
    """The parts of a dashboard, in their order. In a report, the last two are its appendix."""

    ANSWER = "Answer"
    EFFECTS = "Effects"
    LABELS = "Against labels"
    TRACKS = "Tracks"
    PLACES = "Places"
    TIME = "Use of time"
    STAYS = "Stays"
    STATES = "The states"
    DETAILS = "Details"
    CHECKS = "Checks"


@dataclass(frozen=True)
class Findings(Contents):
    """A result's contents, with what a person has chosen to see of them."""

    selection: Selection = field(default_factory=Selection)
    tiles_url: str = ""

    def selected(self, name: str) -> pd.DataFrame:
        return self.selection.of(self.table(name))

    @property
    def states_from(self) -> str:
        """The name of the model that gave the states."""
        return self.summary_as(StatesSummary).get("decoded_by", self.summary["model"])

    @property
    def by_classifier(self) -> bool:
        return self.states_from == CLASSIFIER.name

    @property
    def clock(self) -> ClockSummary | None:
        """None for data with no dates. Results that record no clock are shown in UTC."""
        if not self.summary["on_clock"]:
            return None
        return self.summary.get("clock", _UNRECORDED)

    @property
    def palette(self) -> dict[str, str]:
        """A state has one colour throughout its dataset, and a flight mode in every fit."""
        summary = self.summary_as(StatesSummary)
        names = list(dict.fromkeys(summary["palette"] + summary["states"]))
        if self.states_from == "movement":
            return dict(zip(names, SPEED_COLOURS, strict=False))
        if self.states_from == "flight":
            naming = naming_of(summary)
            modes = {name: (*naming.parts_of(name), name)[0] for name in names}
            if set(modes.values()) <= set(MODE_COLOURS):
                return {name: MODE_COLOURS[mode] for name, mode in modes.items()}
        return colours_of(names)

    @property
    def colours(self) -> dict[str, str]:
        """Those of its own states."""
        palette = self.palette
        return {state: palette[state] for state in self.summary["states"]}

    @property
    def described(self) -> dict[str, str]:
        """For legends: a state that is only numbered so far, with how it moves."""
        if not self.has("state_profiles"):
            return {}
        rows = self.table("state_profiles")
        rows = rows[rows["state"].str.fullmatch(r"state_\d")]
        return {it.state: f"{it.state} ({it.suggested_name})" for it in rows.itertuples()}

    @property
    def part_colours(self) -> dict[str, str]:
        """For what is of the model's own states. The parts of a merged one have its shades."""
        naming, colours, shades = naming_of(self.summary), self.colours, {}
        for own, name in naming.names.items():
            parts = naming.parts_of(name)
            shades[naming.labels[own]] = paler(
                colours[name], _PALEST * parts.index(own) / len(parts)
            )
        return shades


@dataclass(frozen=True)
class Chart:
    """`draw` takes the position of one of the `choices`, or 0 where there are none.

    `data` names the table that it shows, and it is left out where that is absent. `rows` gives the
    part of that table which a choice shows, if not all. One that `follows` the selection shows only
    that. A page shows first the choice that it `opens_on`, and the report has `in_report` choices.
    A `remark` adds to the caption what holds for one result only. A `compact` one may stand beside
    another. A `hint` says how to handle it on a page, and is no part of a report.
    """

    name: str
    data: str
    title: str
    caption: str
    draw: Callable[[Findings, int], go.Figure]
    choices: Callable[[Findings], list[str]] = lambda findings: []
    choice_label: str = ""
    applies: Callable[[Findings], bool] = lambda findings: True
    in_report: int | None = None
    follows: bool = False
    section: Section = Section.ANSWER
    compact: bool = False
    hint: str = ""
    opens_on: Callable[[Findings], int] = lambda findings: 0
    rows: Callable[[Findings, int], pd.DataFrame] | None = None
    remark: Callable[[Findings], str] = lambda findings: ""


class Table(NamedTuple):
    """It follows its section's charts, unless it names one to come `after`.

    One that is `verbatim` holds what a person may type, and so keeps the models' own names.
    """

    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    folded: bool = False
    after: str = ""
    for_journal: bool = False
    section: Section = Section.ANSWER
    verbatim: bool = False


class Dashboard(NamedTuple):
    """`methods` names the template of the sentences that describe its model.

    Of the charts that `leads` names, the first that a result has stands beside its findings.
    """

    charts: Sequence[Chart]
    tables: Callable[[Findings], Iterable[Table]]
    methods: str = ""
    leads: Callable[[Findings], Sequence[str]] = lambda findings: ()


def within(section: Section, *tables: Table) -> list[Table]:
    return [table._replace(section=section) for table in tables]


def with_clock(name: str, clock: ClockSummary | None) -> str:
    """A variable's name for an axis, with the clock that it goes by, if it does."""
    if clock and name in clock["columns"] and name not in (LIGHT, "season", "year"):
        return f"{name} ({hours_name(clock)})"
    return name


def distinct(table: str, column: str) -> Callable[[Findings], list[str]]:
    return lambda findings: list(findings.table(table)[column].unique())


def chosen(findings: Findings, table: str, column: str, choice: int) -> pd.DataFrame:
    """The rows with one of a column's `distinct` values."""
    rows = findings.table(table)
    return rows[rows[column] == rows[column].unique()[choice]]


def rows_by(table: str, column: str) -> Callable[[Findings, int], pd.DataFrame]:
    return lambda findings, choice: chosen(findings, table, column, choice)


def listing(
    title: str,
    caption: str,
    table: pd.DataFrame,
    columns: Columns,
    *,
    folded: bool = False,
) -> Table:
    rows = [
        [str(row[cell]) if isinstance(cell, str) else cell(row) for cell in columns.values()]
        for row in table.to_dict("records")
    ]
    return Table(title, caption, list(columns), rows, folded or len(rows) > _OPEN_ROWS)


def formatted(column: str, form: str) -> Callable[[Row], str]:
    return lambda row: "" if pd.isna(row[column]) else format(row[column], form)
