"""A result's summary and tables, held against a study's truth."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from benchmarks.trials.answers import ANY, Claim, Measure
from benchmarks.trials.designs import Weather
from benchmarks.trials.studies import Study

Tables = Mapping[str, pd.DataFrame]
# The quantities whose intervals each model is judged by.
JUDGED = {
    "survival": ("share", "median_s", "probability"),
    "budget": ("share", "probability"),
    "movement": ("share", "probability"),
}


class Interval(NamedTuple):
    """Without a `level`, it is of the whole study."""

    table: str
    level: str | None
    measure: Measure
    lower: float
    upper: float


def score(study: Study, summary: Mapping[str, Any], tables: Tables) -> dict[str, Any]:
    """Each interval is kept beside its truth, to show where a trial's misses lie."""
    truth, by_t_tests = functools.cache(study.truth), study.claims_of_t_tests()
    return {
        "named": summary["effects_named"] > 0,
        "found": any(map(study.bears_out, clear_claims(study, tables))),
        "t_tests_named": bool(by_t_tests),
        "t_tests_found": any(map(study.bears_out, by_t_tests)),
        "converged": summary["verdict"] == "converged",
        "seconds": summary["seconds"],
        "intervals": [
            it._asdict() | {"truth": truth(it.level)[it.measure]} for it in intervals(study, tables)
        ],
    }


def coverage(scores: list[dict[str, Any]], quantity: str) -> float | None:
    """An interval with no ends holds nothing."""
    held = [
        it["lower"] <= it["truth"] <= it["upper"]
        for each in scores
        for it in each["intervals"]
        if Measure(*it["measure"]).quantity == quantity
    ]
    return sum(held) / len(held) if held else None


def _level(study: Study, setting: str) -> str | None:
    return None if setting == "all" else setting.removeprefix(f"{study.trial.design.treatment}=")


def _is_of_treatment(study: Study, setting: str) -> bool:
    return setting.startswith(f"{study.trial.design.treatment}=")


def clear_claims(study: Study, tables: Tables) -> Iterator[Claim]:
    contrasts = tables.get("contrasts", pd.DataFrame())
    for row in contrasts.to_dict("records"):
        if not row["clear"]:
            continue
        if study.trial.model == "budget":
            if row["variable"] == study.trial.design.treatment:
                measure = Measure(row["state"], ANY, "share")
                yield Claim(row["level"], row["versus"], measure, row["difference"] > 0)
        elif _is_of_treatment(study, row["setting"]):
            level, versus = (str(_level(study, row[it])) for it in ("setting", "versus"))
            no_change = 1 if row["measure"] == "ratio" else 0
            measure = Measure(row["from"], row["to"], row["quantity"])
            yield Claim(level, versus, measure, row["median"] > no_change)


def intervals(study: Study, tables: Tables) -> Iterator[Interval]:
    for table, setting, measure, row in _rows(study, tables):
        if setting == "all" or _is_of_treatment(study, setting):
            yield Interval(table, _level(study, setting), measure, row["lower"], row["upper"])


def _rows(study: Study, tables: Tables) -> Iterator[tuple[str, str, Measure, dict[str, Any]]]:
    if study.trial.model == "budget":
        for row in tables["estimates"].to_dict("records"):
            yield "estimates", row["group"], Measure(row["state"], ANY, "share"), row
    else:
        # A number has no levels: its budgets are of a few days, or of a range of it.
        has_levels = not isinstance(study.trial.design, Weather)
        for row in tables["budget"].to_dict("records"):
            if row["group"] == "all" or has_levels:
                setting = "all" if row["group"] == "all" else f"{row['group']}={row['level']}"
                yield "budget", setting, Measure(row["state"], ANY, "share"), row
    for row in tables["transitions"].to_dict("records"):
        if row["from"] != row["to"]:
            yield "transitions", "all", Measure(row["from"], row["to"], "probability"), row
    if study.trial.model == "survival":
        for row in tables["answers"].query("animals == 'population'").to_dict("records"):
            measure = Measure(row["from"], row["to"], row["quantity"])
            if measure.quantity == "probability" or measure[1:] == (ANY, "median_s"):
                yield "answers", row["setting"], measure, row
