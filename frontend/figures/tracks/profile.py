"""One stretch's altitude over time, above the ground."""

from urllib.parse import quote

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import unit_of_time
from frontend.figures.style import FAINT, INK, label, new_figure, translucent
from frontend.figures.tracks.paths import broken_line, by_evidence, with_dotted_note

_MOST_STEPS = 5000


def draw_profile(segment: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    steps = segment.head(_MOST_STEPS)
    start_s, end_s = (
        (steps[it] - steps["start"].iloc[0]).dt.total_seconds() for it in ("start", "end")
    )
    unit, unit_s = unit_of_time(end_s.max())
    steps = steps.assign(
        x=start_s / unit_s,
        end_x=end_s / unit_s,
        y=steps["altitude_m"],
        end_y=steps["end_altitude_m"],
    )
    heights = steps[["ground_m", "y", "end_y"]].stack()
    margin = 0.1 * (heights.max() - heights.min()) + 20
    low, high = heights.min() - margin, heights.max() + margin
    note = f"The first {len(steps):,} steps are shown." if len(steps) < len(segment) else ""
    # A few wild altitudes would flatten all the rest.
    if beyond := (~steps["measured_altitude_m"].dropna().between(low, high)).sum():
        note += f" Measurements beyond this view: {beyond:,}."
    figure = new_figure(
        280,
        margin={"t": 12},
        title=with_dotted_note(note.strip(), steps.dropna(subset=["y", "end_y"])),
        xaxis={"title": f"Time in the stretch ({unit})"},
        yaxis={"title": "Altitude (m)", "range": [low, high]},
        meta={
            "since_s": steps["start"].iloc[0].timestamp(),
            "unit_s": unit_s,
            "animals": [quote(steps["animal"].iloc[0])],
        },
    )
    if steps["ground_m"].notna().any():
        figure.add_scatter(
            x=steps["x"],
            y=steps["ground_m"],
            name="ground",
            mode="lines",
            line_color=FAINT,
            fill="tozeroy",
            fillcolor=translucent(FAINT, 0.5),
        )
    figure.add_scatter(
        x=steps["x"],
        y=steps["measured_altitude_m"],
        name="measured",
        mode="markers",
        marker={"color": translucent(INK, 0.5), "size": 3},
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
    return figure
