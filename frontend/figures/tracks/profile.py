"""One segment's altitude over time, above the ground."""

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import FAINT, INK, label, new_figure, translucent
from frontend.figures.tracks.paths import broken_line

_MOST_STEPS = 5000


def draw_profile(segment: pd.DataFrame, colours: dict[str, str], step_s: float) -> go.Figure:
    steps = segment.head(_MOST_STEPS)
    minutes = (steps["start"] - steps["start"].iloc[0]).dt.total_seconds() / 60
    steps = steps.assign(
        x=minutes,
        end_x=minutes + step_s / 60,
        y=steps["altitude_m"],
        end_y=steps["end_altitude_m"],
    )
    heights = steps[["ground_m", "y", "end_y", "measured_altitude_m"]].stack()
    margin = 0.05 * (heights.max() - heights.min()) + 5
    figure = new_figure(
        380,
        title=f"The first {len(steps):,} steps are shown." if len(steps) < len(segment) else "",
        xaxis={"title": "Time in the segment (min)"},
        yaxis={"title": "Altitude (m)", "range": [heights.min() - margin, heights.max() + margin]},
    )
    if steps["ground_m"].notna().any():
        figure.add_scatter(
            x=minutes,
            y=steps["ground_m"],
            name="ground",
            mode="lines",
            line_color=FAINT,
            fill="tozeroy",
            fillcolor=translucent(FAINT, 0.5),
        )
    for state, own in steps.groupby("state"):
        line = broken_line(own)
        style = {"color": colours[state], "width": 3}
        figure.add_scatter(x=line["x"], y=line["y"], name=label(state), mode="lines", line=style)
    return figure.add_scatter(
        x=minutes,
        y=steps["measured_altitude_m"],
        name="measured",
        mode="markers",
        marker={"color": INK, "size": 3},
    )
