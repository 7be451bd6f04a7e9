"""The tables of a classifier."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.wording import length_of_time
from analysis.sequences.timeline_table import seconds_of
from frontend.dashboards.parts import Columns, Findings, Section, Table, formatted, listing
from frontend.dashboards.shared.scores import score_table
from frontend.dashboards.shared.surroundings import place_tables
from frontend.dashboards.shared.tables import step_transitions
from tracks.clock import Clock, zone_name

_DOUBTS_SHOWN = 10


def tables(findings: Findings) -> Iterator[Table]:
    yield score_table(findings)._replace(for_journal=True)
    yield _labels(findings)
    if findings.has("doubts"):
        yield _doubts(findings)
    yield from place_tables(findings)
    if findings.has("coverage"):
        yield _coverage(findings)
    if findings.has("transitions"):
        yield from step_transitions(findings)


def _labels(findings: Findings) -> Table:
    rows = findings.table("labels")
    columns: Columns = {
        "Behaviour": "state",
        "Steps": formatted("steps", ",.0f"),
        "Share": lambda row: f"{row['steps'] / rows['steps'].sum():.1%}",
        "Bouts": formatted("bouts", ",.0f"),
        "Animals": formatted("animals", ",.0f"),
        "Enough": lambda row: "too few" if row["too_few"] else "yes",
    }
    caption = (
        "In the data that it was trained on. A bout is an unbroken run of steps with one label. "
        "More bouts, and more animals, teach it more than longer bouts do."
    )
    table = listing("The labels that it learned from", caption, rows, columns)
    return table._replace(section=Section.LABELS)


def _coverage(findings: Findings) -> Table:
    columns: Columns = {
        "Animal": "animal",
        "Recorded for": lambda row: length_of_time(row["tracked_s"]),
        "Has a state": formatted("covered", ".0%"),
    }
    caption = "From each animal's first record to its last. The budget leaves out the gaps."
    rows = findings.table("coverage")
    table = listing("How much of the time has a state", caption, rows, columns)
    return table._replace(section=Section.TIME)


def _doubts(findings: Findings) -> Table:
    doubts, clock = findings.table("doubts"), findings.clock
    rows = doubts.head(_DOUBTS_SHOWN)
    starts, ends = (pd.to_datetime(rows[it], utc=True, format="ISO8601") for it in ("start", "end"))
    if clock:
        written = Clock(clock["zone"]).read(starts).dt.strftime("%Y-%m-%d %H:%M:%S")
    else:
        written = seconds_of(starts).map("{:,.1f}".format)
    rows = rows.assign(written=written, seconds=(ends - starts).dt.total_seconds())
    columns: Columns = {
        "Animal": "animal",
        f"From ({zone_name(clock) if clock else 's'})": "written",
        "Length": lambda row: length_of_time(row["seconds"]),
        "Likeliest": "state",
        "Sureness": formatted("probability", ".0%"),
    }
    caption = (
        "These have no label, and are good ones to label next. Sureness is the probability of each "
        "step's likeliest behaviour, on average."
    )
    if len(doubts) > len(rows):
        caption += f" These are the first {len(rows)}; doubts.csv has {len(doubts)}."
    table = listing("The stretches of which it is least sure", caption, rows, columns)
    return table._replace(section=Section.LABELS)
