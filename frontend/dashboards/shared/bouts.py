"""The charts and the tables of coded bouts: days, pauses, and each subject's totals."""

from collections.abc import Callable, Iterator

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import Row, length_of_time
from analysis.sequences.actograms import actogram
from frontend.dashboards.parts import (
    Chart,
    Columns,
    Findings,
    Section,
    Table,
    chosen,
    formatted,
    listing,
)
from frontend.dashboards.shared.clearest import place_of_first
from frontend.figures.bouts.actogram import draw_actogram
from frontend.figures.bouts.pauses import draw_pauses
from frontend.figures.style import draw_message
from tracks.clock import seconds_ahead, zone_name
from tracks.settings import DAY_S

_MOST_ROWS, _CHANGES = 400, "changes of behaviour"


def _rhythms(findings: Findings) -> list[str]:
    shown = set(findings.table("timeline")["state"].unique())
    return [*(it for it in findings.palette if it in shown), _CHANGES]


def _commonest(findings: Findings) -> int:
    totals_s = findings.table("timeline").groupby("state")["duration_s"].sum()
    return place_of_first(list(totals_s.sort_values(ascending=False).index), _rhythms(findings))


def _spans_days(findings: Findings) -> bool:
    starts_s = findings.table("timeline")["start_s"]
    return bool(starts_s.max() - starts_s.min() > (DAY_S / 4 if findings.clock else DAY_S / 2))


def _days(findings: Findings, choice: int) -> pd.DataFrame:
    rows, rhythms = findings.selected("timeline"), _rhythms(findings)
    if rows.empty:
        return rows
    if clock := findings.clock:
        rows = rows.assign(start_s=rows["start_s"] + seconds_ahead(rows["start_s"], clock["zone"]))
    else:
        rows = rows.assign(
            animal=rows["line"].str.replace(r", (channel .*|points)$", "", regex=True)
        )
    return actogram(rows, rhythms[choice] if choice < len(rhythms) - 1 else None)


def _actogram(findings: Findings, choice: int) -> go.Figure:
    if (cells := _days(findings, choice)).empty:
        return draw_message("The records are too brief for an actogram.")
    return draw_actogram(cells, zone_name(findings.clock) if findings.clock else None)


ACTOGRAM = Chart(
    "actogram",
    "timeline",
    "Actogram",
    "A row for each day, which goes on into the next so that nights are seen whole. The shade is "
    "the mean over the animals that were recorded then.",
    _actogram,
    _rhythms,
    "Of",
    _spans_days,
    in_report=6,
    follows=True,
    rows=_days,
    opens_on=_commonest,
    section=Section.TIME,
)


def _criteria_s(findings: Findings) -> dict[str, float]:
    if not findings.has("bout_criteria"):
        return {}
    return dict(findings.table("bout_criteria").set_index("state")["criterion_s"])


def _paused(findings: Findings) -> list[str]:
    """Those with a criterion come first."""
    criteria_s = _criteria_s(findings)
    return sorted(findings.table("pauses")["state"].unique(), key=lambda it: it not in criteria_s)


def _pause_rows(findings: Findings, choice: int) -> pd.DataFrame:
    states = list(findings.table("pauses")["state"].unique())
    return chosen(findings, "pauses", "state", states.index(_paused(findings)[choice]))


def _pauses(findings: Findings, choice: int) -> go.Figure:
    criterion_s = _criteria_s(findings).get(_paused(findings)[choice])
    return draw_pauses(_pause_rows(findings, choice), criterion_s)


PAUSES = Chart(
    "pauses",
    "pauses",
    "Pauses between bouts",
    "Two humps mean that short pauses interrupt a bout, and long ones end it. The suggested bout "
    "criterion lies where the two are as likely.",
    _pauses,
    _paused,
    "Of",
    in_report=6,
    rows=_pause_rows,
    section=Section.STAYS,
    compact=True,
)


def bout_tables(findings: Findings) -> Iterator[Table]:
    if findings.has("bout_criteria"):
        columns: Columns = {
            "Behaviour": "state",
            "Criterion (s)": formatted("criterion_s", ",g"),
            "Pauses": formatted("pauses", ","),
            "Shorter than it": formatted("share_within", ".0%"),
        }
        caption = (
            "With a criterion, bouts that are closer become one, and what lay between counts as "
            "that behaviour. Choose it before you look at the treatments. On the command line, it "
            "is --bout-criterion BEHAVIOUR=SECONDS."
        )
        table = listing(
            "Suggested bout criteria", caption, findings.table("bout_criteria"), columns
        )
        yield table._replace(after="pauses", section=Section.STAYS)
    if findings.has("subjects"):
        yield _subjects(findings.table("subjects"))._replace(section=Section.TIME)


def _subjects(rows: pd.DataFrame) -> Table:
    def time(column: str) -> Callable[[Row], str]:
        return lambda row: length_of_time(row[column], 3)

    columns: Columns = {
        "Subject": "animal",
        "Behaviour": "state",
        "Bouts": formatted("bouts", ","),
        "Total": time("total_s"),
        "Mean": time("mean_s"),
        "SD": time("sd_s"),
        "Mean interval": time("mean_interval_s"),
        "Share": formatted("share", ".1%"),
    }
    caption = (
        "As in BORIS's time budget: a bout that was cut off counts as it stands. subjects.csv has "
        "these, and subject_observations.csv has them for each observation."
    )
    if len(rows) > _MOST_ROWS:
        caption += f" Only the first {_MOST_ROWS} rows are shown."
    return listing("Each subject's bouts", caption, rows.head(_MOST_ROWS), columns)
