"""Who did what when: a line for each animal or observation."""

from urllib.parse import quote

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.arrays import Floats, Integers
from frontend.figures.style import FAINT, RARE_SHARE, figure_width, label, new_figure, translucent
from frontend.figures.time_axes import ROUND_S, even_times, ticks
from tracks.runs import run_starts
from tracks.settings import DAY_S

_MOST_LINES, _MOST_BARS, _BINS = 30, 5000, 600
_MOST_BREAKS, _OUTLINED_UP_TO, _TICK_ROOM = 40, 400, 170
_DARK = {"night": "#0b1433", "twilight": FAINT}


def draw_timeline(bouts: pd.DataFrame, colours: dict[str, str], clock: str = "") -> go.Figure:
    """`bouts` has `line`, `state`, `start_s` and `duration_s`, and perhaps `animal` and `light`.

    If a `clock` is named, the seconds count from 1970 on that clock.
    """
    on_clock = bool(clock)
    lines, notes = list(bouts["line"].unique()), []
    if len(lines) > _MOST_LINES:
        notes.append(f"Thinned: the first {_MOST_LINES} of {len(lines):,} lines are shown.")
        bouts = bouts[bouts["line"].isin(lines := lines[:_MOST_LINES])]
    breaks = _empty_spans(bouts) if on_clock else np.empty((0, 2))
    if len(breaks):
        notes.append("Times with no records are skipped.")
    dark = _dark_spells(bouts) if "light" in bouts else bouts.head(0)
    if len(dark) > _MOST_BARS:
        notes.append("Choose a stretch to see the nights.")
        dark = dark.head(0)
    if len(bouts) > _MOST_BARS:
        notes.append("Thinned: each sliver shows one of its states. Choose a stretch to see all.")
        bouts = _coarsened(bouts, breaks)
    animals = bouts.drop_duplicates("line").set_index("line").get("animal", pd.Series())
    figure = new_figure(
        150 + (32 if len(dark) else 24) * len(lines),
        title=" ".join(notes),
        xaxis=_clock_axis(bouts, breaks, clock) if on_clock else _elapsed_axis(bouts),
        yaxis={
            "tickvals": list(range(len(lines))),
            "ticktext": list(map(label, lines)),
            "range": [len(lines) - 0.5, -0.5],
            "showgrid": False,
        },
        margin={"t": 12},
        barmode="overlay",
        bargap=0,
        showlegend=True,
        meta={"animals": [quote(animals.get(line, "")) for line in lines]},
    )
    unit, width = 1000 if on_clock else 1, 0.6 if len(dark) else 0.8
    shares = bouts.groupby("state")["duration_s"].sum() / max(bouts["duration_s"].sum(), 1e-9)
    rare = set(shares.index[shares < RARE_SHARE])
    for state, colour in sorted(colours.items(), key=lambda it: it[0] in rare):
        own = bouts[bouts["state"] == state]
        trace = {
            "legendrank": list(colours).index(state) + 1,
            "y": pd.Index(lines).get_indexer(own["line"]),
            "name": label(state),
            "hoverinfo": "name",
        }
        starts = own["start_s"].to_numpy() * unit
        if own["duration_s"].any():
            lengths = own["duration_s"].to_numpy(np.float32) * unit
            # An outline saves a brief bout from vanishing, but among many it hides the others.
            is_few = len(own if state in rare else bouts) <= _OUTLINED_UP_TO
            outline = {"color": colour, "width": 0.4 if is_few else 0}
            # Plotly widens each opaque bar to a whole pixel, so the last state would bury the rest.
            # Others it rounds to the nearest pixels, if there is no `bargap`.
            marker = {"color": translucent(colour, 0.99), "line": outline}
            figure.add_bar(
                **trace, base=starts, x=lengths, orientation="h", width=width, marker=marker
            )
        elif len(own):
            figure.add_scatter(
                **trace,
                x=starts,
                mode="markers",
                marker_symbol="line-ns",
                marker_line={"color": colour, "width": 2},
            )
    for light, own in dark.groupby("state"):
        figure.add_bar(
            y=pd.Index(lines).get_indexer(own["line"]),
            base=own["start_s"].to_numpy() * unit,
            x=own["duration_s"].to_numpy(np.float32) * unit,
            orientation="h",
            offset=0.33,
            width=0.12,
            name=light,
            marker={"color": _DARK[light], "line_width": 0},
            hoverinfo="name",
        )
    return figure


def _dark_spells(bouts: pd.DataFrame) -> pd.DataFrame:
    """Each night and twilight, for a strip under each line: migrants do not share theirs."""
    ends_s = bouts["start_s"] + bouts["duration_s"]
    unbroken = ((bouts["start_s"] - ends_s.shift()).abs() > 1).cumsum()
    firsts = run_starts(bouts["line"], bouts["light"], unbroken)
    spells = bouts.iloc[firsts].assign(
        state=lambda rows: rows["light"].astype(str),
        duration_s=np.add.reduceat(bouts["duration_s"].to_numpy(), firsts),
    )
    return spells[spells["state"].isin(list(_DARK))]


def _empty_spans(bouts: pd.DataFrame) -> Floats:
    """The start and end of the long spans in which no line has anything, less a margin."""
    ordered = bouts.sort_values("start_s")
    reached = (ordered["start_s"] + ordered["duration_s"]).cummax().to_numpy()
    spans = np.c_[reached[:-1], ordered["start_s"].to_numpy()[1:]]
    spans = spans[np.sort(np.argsort(spans[:, 0] - spans[:, 1])[:_MOST_BREAKS])]
    lengths = (spans[:, 1] - spans[:, 0]).clip(0)
    margin = (reached[-1] - ordered["start_s"].iloc[0] - lengths.sum()) / 400
    return np.asarray(spans[(lengths > 8 * margin) & (margin > 1)] + [margin, -margin])


def _evenly_shown(bouts: pd.DataFrame, breaks: Floats, count: int) -> Floats:
    """Times from the first to the last, evenly spaced once the breaks are skipped."""
    start_s, end_s = bouts["start_s"].min(), (bouts["start_s"] + bouts["duration_s"]).max()
    skipped = np.r_[0, np.diff(breaks).cumsum()]
    shown = np.linspace(start_s, end_s + 1e-6 - skipped[-1], count)
    return np.asarray(shown + skipped[np.searchsorted(breaks[:, 0] - skipped[:-1], shown)])


def _tick_count() -> int:
    return max(2, figure_width() // _TICK_ROOM)


def _elapsed_axis(bouts: pd.DataFrame) -> dict[str, object]:
    first_s, last_s = bouts["start_s"].min(), (bouts["start_s"] + bouts["duration_s"]).max()
    axis = {"title": "Time in the observation"}
    return {**axis, **ticks(even_times(first_s, max(last_s, first_s + 1), _tick_count() + 2))}


def _round_times(bouts: pd.DataFrame, breaks: Floats) -> Floats:
    """The roundest time that is shown in each of some equal parts of the axis."""
    found = []
    for part in np.split(_evenly_shown(bouts, breaks, 60 * _tick_count()), _tick_count()):
        shown = part[15:45]
        for step_s in (it for it in reversed(ROUND_S) if it <= DAY_S):
            times = np.round(shown / step_s) * step_s
            is_skipped = np.searchsorted(breaks.ravel(), times) % 2 == 1
            if len(times := times[(times >= shown[0]) & (times <= shown[-1]) & ~is_skipped]):
                found.append(times[len(times) // 2])
                break
    return np.array(found)


def _clock_axis(bouts: pd.DataFrame, breaks: Floats, clock: str) -> dict[str, object]:
    def written(seconds: Floats) -> list[object]:
        return list(np.datetime_as_string((1000 * seconds).astype("datetime64[ms]")).tolist())

    axis: dict[str, object] = {"title": f"Time ({label(clock)})", "type": "date"}
    if not len(breaks):
        return axis | {"nticks": _tick_count() + 2, "tickangle": 0}
    return axis | {
        "rangebreaks": [{"bounds": each} for each in written(breaks)],
        "tickvals": written(_round_times(bouts, breaks)),
        "tickformat": "%H:%M<br>%-d %b %Y",
    }


def _coarsened(bouts: pd.DataFrame, breaks: Floats) -> pd.DataFrame:
    """Time is cut into slivers. Each goes to one of its states, and neighbours merge."""
    bins = min(_BINS, 2 * _MOST_BARS // bouts["line"].nunique())
    edges, parts = _evenly_shown(bouts, breaks, bins + 1), []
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
        winners = _in_proportion(np.array(list(amounts.values())).T)
        firsts = np.flatnonzero(np.diff(winners, prepend=-2))
        runs = {"start_s": edges[firsts], "duration_s": np.diff(edges[np.append(firsts, bins)])}
        part = pd.DataFrame(runs | {"state": np.array(list(amounts))[winners[firsts]]})[
            winners[firsts] >= 0
        ]
        parts.append(part.assign(line=line, animal=own["animal"].iloc[0]))
    return pd.concat(parts)


def _in_proportion(amounts: Floats) -> Integers:
    """For each sliver, the state in it that is owed the most; -1 if it is empty.

    The commonest one would win them all, wherever states alternate quickly.
    """
    winners, owed = np.full(len(amounts), -1), np.zeros(amounts.shape[1])
    for at in np.flatnonzero(amounts.any(axis=1)):
        owed += amounts[at] / amounts[at].sum()
        winners[at] = np.where(amounts[at] > 0, owed, -np.inf).argmax()
        owed[winners[at]] -= 1
    return winners
