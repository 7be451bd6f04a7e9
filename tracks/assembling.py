"""The last step of every reader: closing the account of the rows."""

from collections.abc import Collection

import pandas as pd

from tracks.clock import Clock
from tracks.dataset import Dataset
from tracks.parts import Part
from tracks.reading.limits import check_shape
from tracks.reading.rows import Rows


def assemble(
    rows: Rows,
    part: type[Part],
    table: pd.DataFrame,
    *,
    measured: Collection[str],
    layout: str,
    on_clock: bool,
) -> Dataset:
    """A dataset of one part, whose `table` is indexed by the rows that it comes from.

    The files' columns become its covariates, except the `measured` ones, which the table holds.
    """
    if len(table) > 2 * len(rows.origin):
        what = f"The table of {part.__name__.lower()}"
        check_shape(what, len(table), len(set(rows.columns) - set(measured)))
    dropped_rows = rows.dropped_rows()
    main = part(
        table=table.reset_index(drop=True),
        origin=rows.origin[["file", "row"]].take(table.index).reset_index(drop=True),
        covariates=rows.covariates(measured, table.index),
    )
    return Dataset(
        parts=(main,),
        layout=layout,
        on_clock=on_clock,
        roles=rows.roles,
        rows=len(rows.origin),
        dropped=rows.dropped(),
        dropped_rows=dropped_rows,
        assumptions=rows.assumptions,
        options=rows.options.model_dump(mode="json", exclude_defaults=True),
        clock=Clock(rows.options.zone),
    )
