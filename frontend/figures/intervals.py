"""Estimates as dots with whiskers, in small plots side by side."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import significant
from frontend.figures.style import FAINT, INK, figure_width, label, new_panels, wrapped_label

# In pixels.
_LETTER, _WIDEST_NAME = 7, 240


def draw_intervals(
    rows: pd.DataFrame,
    axis: Mapping[str, object],
    reference: float | None = None,
    animals: pd.DataFrame | None = None,
    side_by_side: int = 3,
    written: Callable[[float], str] = significant,
) -> go.Figure:
    """`rows` has `panel`, `name`, `colour`, `median`, `lower`, `upper`, and perhaps `observed`.

    `animals` has each `animal`'s own `median` for some of them. A value under the pointer is
    `written`.
    """
    by_panel = dict(list(rows.groupby("panel", sort=False)))
    longest = max(map(len, by_panel.values()))
    shared_names = all(
        list(own["name"]) == list(rows["name"].unique()) for own in by_panel.values()
    )
    columns = side_by_side if shared_names else 2
    variable, ticks = _ticks(rows["name"].unique())
    lines = [line for tick in ticks.values() for line in tick.split("<br>")]
    tallest = max(tick.count("<br>") for tick in ticks.values())
    figure, panels = new_panels(
        list(by_panel),
        120 + max(34 if longest <= 8 else 22, 16 * tallest + 20) * longest,
        columns,
        _LETTER * max(map(len, lines)) + 20,
    )
    for panel, own in zip(panels, by_panel.values(), strict=True):
        names = own["name"].map(label)
        if animals is not None:
            theirs = animals[animals["panel"] == own["panel"].iloc[0]]
            said = theirs["animal"].map(label) + ": " + theirs["median"].map(written).astype(str)
            figure.add_scatter(
                x=theirs["median"],
                y=theirs["name"].map(label),
                mode="markers",
                name="",
                marker={"color": theirs["colour"], "size": 6, "opacity": 0.35},
                cliponaxis=False,
                text=said,
                hoverinfo="text",
                **panel,
            )
            figure.update_yaxes(categoryorder="array", categoryarray=names, **panel)
        whiskers = {
            "array": own["upper"] - own["median"],
            "arrayminus": own["median"] - own["lower"],
        }
        figure.add_scatter(
            x=own["median"],
            y=names,
            error_x=whiskers | {"color": INK, "thickness": 1, "width": 0},
            mode="markers",
            name="",
            cliponaxis=False,
            marker={"color": own["colour"], "size": 11, "line": {"color": INK, "width": 1}},
            text=[
                "{} ({} to {})".format(*map(written, row))
                for row in own[["median", "lower", "upper"]].to_numpy(float)
            ],
            hoverinfo="text",
            **panel,
        )
        if "observed" in own:
            figure.add_scatter(
                x=own["observed"],
                y=names,
                mode="markers",
                name="observed",
                text=[written(it) for it in own["observed"].to_numpy(float)],
                hoverinfo="text+name",
                marker={"symbol": "x-thin", "size": 7, "line": {"color": INK, "width": 1.5}},
                **panel,
            )
        named = panel["col"] == 1 or not shared_names
        figure.update_yaxes(
            showticklabels=named,
            tickvals=names,
            ticktext=own["name"].map(ticks),
            range=[len(own) - 0.5, -0.5],
            **panel,
        )
        if reference is not None:
            figure.add_vline(reference, line={"color": FAINT, "width": 1}, layer="below", **panel)
    if variable:
        figure.update_layout(title=f"By {label(variable)}")
    figure.update_xaxes(axis).update_xaxes(title_standoff=4)
    return figure.update_yaxes(type="category").update_layout(showlegend=False)


def _ticks(names: Sequence[str]) -> tuple[str, dict[str, str]]:
    """If all are levels of one variable, as in `diet=mash`, its name is said only once."""
    variable = str(names[0]).partition("=")[0]
    if not all(str(it).startswith(f"{variable}=") and str(it).count("=") == 1 for it in names):
        variable = ""
    pixels = min(figure_width() / 3, _WIDEST_NAME)
    levels = {it: str(it).removeprefix(f"{variable}=" if variable else "") for it in names}
    return variable, {name: wrapped_label(level, pixels) for name, level in levels.items()}
