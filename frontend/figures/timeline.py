"""Who did what when: a line for each animal or observation."""

from urllib.parse import quote

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import label, new_figure

_MOST_LINES, _MOST_BARS, _BINS = 30, 5000, 600


def draw_timeline(
    bouts: pd.DataFrame, colours: dict[str, str], on_clock: bool = False
) -> go.Figure:
    """`bouts` has `line`, `state`, `start_s` and `duration_s`, and perhaps `animal`."""
    lines, notes = list(bouts["line"].unique()), []
    if len(lines) > _MOST_LINES:
        notes.append(f"Thinned: the first {_MOST_LINES} of {len(lines):,} lines are shown.")
        bouts = bouts[bouts["line"].isin(lines := lines[:_MOST_LINES])]
    if len(bouts) > _MOST_BARS:
        notes.append("Thinned: each sliver shows its commonest state. Choose a stretch to see all.")
        bouts = _coarsened(bouts)
    animals = bouts.drop_duplicates("line").set_index("line").get("animal", pd.Series())
    figure = new_figure(
        170 + 24 * len(lines),
        title=" ".join(notes),
        xaxis={"title": "Time (UTC)", "type": "date"}
        if on_clock
        else {"title": "Time in the observation (s)"},
        yaxis={
            "tickvals": list(range(len(lines))),
            "ticktext": list(map(label, lines)),
            "range": [len(lines) - 0.5, -0.5],
            "showgrid": False,
        },
        barmode="overlay",
        showlegend=True,
        meta={"animals": [quote(animals.get(line, "")) for line in lines]},
    )
    unit = 1000 if on_clock else 1
    for state, colour in colours.items():
        own = bouts[bouts["state"] == state]
        trace = {
            "y": pd.Index(lines).get_indexer(own["line"]),
            "name": label(state),
            "marker_color": colour,
            "hoverinfo": "name",
        }
        starts = own["start_s"].to_numpy() * unit
        if own["duration_s"].any():
            lengths = own["duration_s"].to_numpy(np.float32) * unit
            outline = {"color": colour, "width": 0.4}  # Or a brief bout would vanish.
            figure.add_bar(
                **trace, base=starts, x=lengths, orientation="h", width=0.8, marker_line=outline
            )
        elif len(own):
            figure.add_scatter(
                **trace,
                x=starts,
                mode="markers",
                marker_symbol="line-ns",
                marker_line={"color": colour, "width": 2},
            )
    return figure


def _coarsened(bouts: pd.DataFrame) -> pd.DataFrame:
    """Time is cut into slivers. Each goes to the state with most of it, and neighbours merge."""
    start_s, end_s = bouts["start_s"].min(), (bouts["start_s"] + bouts["duration_s"]).max()
    bins = min(_BINS, 2 * _MOST_BARS // bouts["line"].nunique())
    edges, parts = np.linspace(start_s, end_s + 1e-6, bins + 1), []
    for line, own in bouts.sort_values("start_s").groupby("line", sort=False):
        amounts = {}
        for state, of_state in own.groupby("state"):
            starts = of_state["start_s"].to_numpy()
            lengths = of_state["duration_s"].to_numpy().clip(1e-4)
            totals = lengths.cumsum()
            knots = np.maximum.accumulate(np.c_[starts, starts + lengths].ravel())
            amounts[state] = np.diff(
                np.interp(edges, knots, np.c_[totals - lengths, totals].ravel())
            )
        table = np.array(list(amounts.values()))
        winners = np.where(table.any(axis=0), table.argmax(axis=0), -1)
        firsts = np.flatnonzero(np.diff(winners, prepend=-2))
        runs = {"start_s": edges[firsts], "duration_s": np.diff(edges[np.append(firsts, bins)])}
        part = pd.DataFrame(runs | {"state": np.array(list(amounts))[winners[firsts]]})[
            winners[firsts] >= 0
        ]
        parts.append(part.assign(line=line, animal=own["animal"].iloc[0]))
    return pd.concat(parts)
