"""Which effects stand out most, so that figures can open on them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from frontend.dashboards.parts import Findings


def by_clearness(findings: Findings) -> pd.DataFrame:
    """The contrasts that were searched: the clear ones first, and then by distance from none."""
    if not findings.has("contrasts") or "clear" not in findings.table("contrasts"):
        return pd.DataFrame()
    rows = findings.table("contrasts").query("searched")
    ends = rows[["lower", "upper"]].astype(float)
    if "measure" in rows:
        ends = ends.mask(rows["measure"] == "ratio", np.log(ends.where(ends > 0)), axis=0)
    distance = (ends["lower"] + ends["upper"]).abs() / (ends["upper"] - ends["lower"])
    return rows.assign(distance=distance).sort_values(["clear", "distance"], ascending=False)


def place_of_first(wanted: Sequence[str], among: Sequence[str]) -> int:
    """0 if none is there."""
    return next((among.index(it) for it in wanted if it in among), 0)


def clearest_first(rows: pd.DataFrame, column: str, order: pd.Series | None) -> pd.DataFrame:
    """The rows, by where their value of a column first comes in an `order`."""
    if order is None:
        return rows
    places = {name: at for at, name in enumerate(order.unique())}
    return rows.sort_values(column, key=lambda it: it.map(places), kind="stable")
