"""One segment's altitude over time, above the ground."""

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import FAINT, INK, label, new_figure, translucent
from frontend.figures.tracks.paths import broken_line, by_evidence, with_dotted_note

_MOST_STEPS = 5000


def draw_profile(segment: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    steps = segment.head(_MOST_STEPS)
    minutes, end_minutes = (
        (steps[it] - steps["start"].iloc[0]).dt.total_seconds() / 60 for it in ("start", "end")
    )
    steps = steps.assign(
        x=minutes,
        end_x=end_minutes,
        y=steps["altitude_m"],
        end_y=steps["end_altitude_m"],
    )
    heights = steps[["ground_m", "y", "end_y", "measured_altitude_m"]].stack()
    margin = 0.05 * (heights.max() - heights.min()) + 5
    note = f"The first {len(steps):,} steps are shown." if len(steps) < len(segment) else ""
    figure = new_figure(
        380,
        title=with_dotted_note(note, steps.dropna(subset=["y", "end_y"])),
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
        for at, (part, line) in enumerate(by_evidence(own, 3)):
            points = broken_line(part)
            figure.add_scatter(
                x=points["x"],
                y=points["y"],
                name=label(state),
                legendgroup=label(state),
                showlegend=not at,
                mode="lines",
                line={"color": colours[state], **line},
            )
    return figure.add_scatter(
        x=minutes,
        y=steps["measured_altitude_m"],
        name="measured",
        mode="markers",
        marker={"color": INK, "size": 3},
    )
