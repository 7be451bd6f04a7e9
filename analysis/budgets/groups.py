"""The groups that a budget is reported for."""

from collections.abc import Iterator

import pandas as pd

from tracks import Dataset

_MOST_LEVELS = 12
_MOST_COVARIATES = 12


def budget_groups(dataset: Dataset, unit: str) -> pd.DataFrame:
    """For each row: `animal`, and the covariates that sort whole units into a few classes."""
    table = dataset.table
    groups = table[["animal"]]
    units = table.groupby(["animal", unit]).ngroup()
    if "window" in dataset.options:
        groups = groups.assign(window=dataset.covariates["window"])
    for name, values in dataset.covariates.items():
        levels = values.nunique()
        if name in ("all", "animal") or not 2 <= levels <= min(_MOST_LEVELS, units.max() + 1):
            continue
        if name in (dataset.roles.get("behaviour"), dataset.roles.get("channel")):
            continue
        if values.groupby(units).nunique().max() > 1:
            continue
        pairs = pd.DataFrame({"animal": table["animal"], "value": values}).drop_duplicates()
        names_the_animal = len(pairs) == levels == table["animal"].nunique()
        if not names_the_animal and len(groups.columns) <= _MOST_COVARIATES:
            groups = groups.assign(**{name: values.replace("", "(blank)")})
    return groups


def each_level(groups: pd.DataFrame) -> Iterator[tuple[str, str, pd.Series]]:
    """Each group and level, from `all` on, with a mask of its rows."""
    for group, values in pd.concat(
        [pd.Series("all", groups.index, name="all"), groups], axis=1
    ).items():
        for level in sorted(values.unique()):
            yield group, level, values == level
