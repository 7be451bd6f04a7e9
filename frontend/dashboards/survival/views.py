"""Whom an answer is for: the population or a typical animal, as a whole or at one treatment."""

from collections.abc import Callable

import pandas as pd

from frontend.dashboards.parts import Findings

# The population as a whole, and at each of the treatments' first levels.
VIEWS_IN_REPORT = 13
Rows = Callable[[Findings, int], pd.DataFrame]


def is_competing(findings: Findings) -> bool:
    return bool(findings.summary["spec"]["scheme"] == "competing")


def views(findings: Findings) -> pd.DataFrame:
    """The population's come first, for a report's sake, and before them the selected group's."""
    views = findings.table("answers")[["setting", "animals"]].drop_duplicates()
    views = views.sort_values("animals", kind="stable")
    return views.sort_values(
        "setting", key=lambda it: it != findings.selection.group, kind="stable"
    )


def view_names(findings: Findings) -> list[str]:
    words = {"population": "the population", "typical": "a typical animal"}
    return [
        words[animals] + ("" if setting == "all" else f" at {setting}")
        for setting, animals in views(findings).to_numpy()
    ]


def in_view(table: str, column: str, value: str) -> Rows:
    def rows_of(findings: Findings, choice: int) -> pd.DataFrame:
        rows, (setting, animals) = findings.table(table), views(findings).iloc[choice]
        rows = rows[rows[column] == value]
        return rows[(rows["setting"] == setting) & (rows["animals"] == animals)]

    return rows_of


def is_treated(findings: Findings) -> bool:
    return bool((views(findings)["setting"] != "all").any())
