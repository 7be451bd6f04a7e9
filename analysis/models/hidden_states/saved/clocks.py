"""The clock by which a saved model's formula tells the time of other tracks."""

from collections.abc import Collection

from analysis.core.saved_models import SavedModel, damaged_model
from tracks import Dataset
from tracks.clock import Clock, hours_name
from tracks.gps.local_time import by_clock
from tracks.reading.times.derived import CALENDAR

_BY_THE_CLOCK = {*CALENDAR, "season", "time_of_day"}


def _clock_for(saved: SavedModel, dataset: Dataset) -> Clock:
    """The fit's own, unless both studies name a civil zone: then each keeps to its own."""
    fitted = Clock(saved["timezone"], saved.get("clock_from_positions", False))
    if not fitted.is_valid():
        raise damaged_model("timezone")
    are_civil = all(not it.from_positions and it.zone != "UTC" for it in (fitted, dataset.clock))
    return dataset.clock if are_civil else fitted


def with_the_fits_clock(
    dataset: Dataset, saved: SavedModel, columns: Collection[str], notes: list[str]
) -> Dataset:
    """For a formula with these `columns`. A note says if the tables go by another clock."""
    if not _BY_THE_CLOCK.intersection(columns):
        return dataset
    clock, in_tables = _clock_for(saved, dataset), hours_name(dataset.clock_summary())
    if clock != dataset.clock:
        dataset = by_clock(dataset, clock)
        if (in_formula := hours_name(dataset.clock_summary())) != in_tables:
            notes.append(
                f"The formula for switching keeps to the fit's clock ({in_formula}). Budgets and "
                f"timelines go by that of these tracks ({in_tables})."
            )
    elif clock.zone != saved["timezone"]:
        notes.append(
            f"The fit took hours and dates in {saved['timezone']}, and these tracks in {in_tables}."
        )
    return dataset
