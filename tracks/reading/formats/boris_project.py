"""A BORIS project to the table that BORIS would export: a row for each event."""

import json
from collections import Counter
from typing import NotRequired, TypedDict

from tracks.errors import InputError, quoted
from tracks.reading.formats.headers import Page, page_of_records


class _Observation(TypedDict):
    # The time, subject, code, modifiers and comment. Some versions add more.
    events: list[tuple[float, str, str, str, str, *tuple[object, ...]]]
    date: NotRequired[str]
    independent_variables: NotRequired[dict[str, object]]


def read_boris_project(name: str, data: bytes) -> Page:
    """One page of all events, noting observations with none. A damaged project is refused."""
    try:
        project = json.loads(data)
        ethogram = {entry["code"]: entry for entry in project["behaviors_conf"].values()}
        events = {
            title: _events(title, observation, ethogram)
            for title, observation in project["observations"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{name} is not a BORIS project, or is damaged. Save it again, or export its events."
        ) from error
    records = [row for rows in events.values() for row in rows]
    if not records:
        raise InputError(f"{name} has no events. Code an observation, and save the project.")
    empty = [title for title, rows in events.items() if not rows]
    notes = [f"{len(empty)} of {len(events)} observations have no events: {quoted(empty)}."]
    return page_of_records(name, records, notes if empty else [])


def _events(
    title: str, observation: _Observation, ethogram: dict[str, dict[str, str]]
) -> list[dict[str, str]]:
    """The file has no starts and stops: a state's events take turns."""
    seen: Counter[tuple[str, str, str]] = Counter()
    rows = []
    for time, subject, code, modifiers, comment, *_ in sorted(
        observation["events"], key=lambda event: event[0]
    ):
        if code not in ethogram:
            status = ""
        elif "state" in ethogram[code]["type"].lower():
            status = "STOP" if seen[subject, code, modifiers] % 2 else "START"
            seen[subject, code, modifiers] += 1
        else:
            status = "POINT"
        event = {
            "Observation id": title,
            "Observation date": observation.get("date", ""),
            "Subject": subject,
            "Behavior": code,
            "Behavioral category": ethogram.get(code, {}).get("category", ""),
            "Modifiers": modifiers,
            "Behavior type": status,
            "Time": time,
            "Comment": comment,
        }
        row = event | observation.get("independent_variables", {}) | event
        rows.append({key: str(value).strip() for key, value in row.items()})
    return rows
