"""Datasets in shapes that are easy to write down in a test."""

import tracks


def bouts(dataset):
    states = dataset.table[dataset.table["kind"] == "state"]
    table = states[["behaviour", "duration_s", "next"]].fillna("cut off")
    return list(table.itertuples(index=False, name=None))


def budget(dataset, *keys):
    """Coded bouts and their seconds, by behaviour or by these keys."""
    rows = tracks.summarise(dataset)["budget" if keys else "totals"]
    return {
        tuple(row[key] for key in keys) or row["behaviour"]: (row["bouts"], row["seconds"])
        for row in rows
        if row["kind"] != "uncoded" and row["behaviour"] != "(uncoded)"
    }


def shares(dataset):
    rows = tracks.summarise(dataset)["totals"]
    return {row["behaviour"]: row["share"] for row in rows if row["share"] is not None}


def said(dataset):
    return " ".join(dataset.assumptions)


def times(dataset):
    return [time.isoformat()[:-6] for time in dataset.table["time"]]
