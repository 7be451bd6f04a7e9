"""Who was watched, and in which unbroken observation."""

import pandas as pd

from tracks.reading.rows import Rows


def identify(rows: Rows, on_clock: bool) -> pd.DataFrame:
    """Each row's `animal` and `observation`. An observation belongs to one animal."""
    if "animal" in rows.roles:
        animal = rows.text("animal")
    elif "observation" in rows.roles:
        animal = rows.text("observation")
        rows.assume(f"No column names the animal, so each '{animal.name}' is one animal.")
    else:
        animal = rows.file_names()
        rows.assume("No column names the animal, so each file is one animal.")

    labels = [animal]
    if "observation" in rows.roles:
        labels.append(rows.text("observation"))
    if not on_clock:
        # Elapsed times start afresh in each file and on each date.
        labels.append(rows.file_names())
        if "date" in rows.roles:
            labels.append(rows.text("date"))

    observation = animal
    for label in labels[1:]:
        if label.groupby(observation).nunique().max() > 1:
            observation = observation + " / " + label
    return pd.DataFrame({"animal": animal, "observation": observation})
