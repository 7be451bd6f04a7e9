"""A kind of data from outside the packages: a temperature logger's readings."""

import pandas as pd

from tracks import Dataset, Part, Reader, assemble, register_reader
from tracks.reading.formats.headers import Sheet
from tracks.reading.rows import Rows
from tracks.reading.selection import choose_rows
from tracks.reading.times.seconds import read_times, to_instants

ROLES = {"animal": "logger", "time": "time timestamp", "celsius": "celsius"}


class Temperatures(Part):
    """A row for each reading, in order of animal and time: `animal`, `time` and `celsius`."""

    kind = "temperatures"


def read_temperatures(rows: Rows, sheet: Sheet | None) -> Dataset:
    for role in ROLES:
        rows.require(role, f"the {role}")
        rows.drop_missing(role)
    times = read_times(rows, rows.text("time"), expect_clock=True)
    animals = choose_rows(rows, sheet, rows.text("animal"), times)
    table = pd.DataFrame(
        {
            "animal": animals,
            "time": to_instants(rows.remaining(times.seconds)),
            "celsius": rows.numbers("celsius"),
        }
    )
    return assemble(
        rows,
        Temperatures,
        table.sort_values(["animal", "time"]),
        measured=[rows.roles["time"], rows.roles["celsius"]],
        layout="readings",
        on_clock=True,
    )


READER = Reader(part=Temperatures, title="Temperatures", roles=ROLES, read=read_temperatures)
register_reader(READER)
