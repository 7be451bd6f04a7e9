"""Several curves with their bands, in one plot or in one each."""

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import FAINT, INK, colours_of, label, new_figure, new_panels
from frontend.figures.survival.curves import LOG_AXIS, curve_with_band, with_time_axes
from frontend.figures.words import term_in_words


def draw_hazard_ratios(ratios: pd.DataFrame, transition: str) -> go.Figure:
    """Of one `transition` over each other one."""
    flipped = ratios.assign(
        transition=ratios["versus"],
        versus=ratios["transition"],
        median=1 / ratios["median"],
        lower=1 / ratios["upper"],
        upper=1 / ratios["lower"],
    )
    rows = pd.concat([ratios, flipped])
    by_other = dict(list(rows[rows["transition"] == transition].groupby("versus")))
    figure = new_figure(440, yaxis=LOG_AXIS | {"title": "Its hazard over the other's"})
    for other, colour in colours_of(list(by_other)).items():
        figure.add_traces(
            curve_with_band(by_other[other], "time_s", colour, label(term_in_words(other)), True)
        )
    return with_time_axes(figure.add_hline(1, line={"color": FAINT, "width": 1}, layer="below"))


def draw_smooths(smooth: pd.DataFrame, title: str) -> go.Figure:
    by_level = dict(list(smooth.groupby("level", sort=False)))
    figure, panels = new_panels(list(by_level), 230)
    for panel, own in zip(panels, by_level.values(), strict=True):
        figure.add_traces(curve_with_band(own, "value", INK, "", False), panel["row"], panel["col"])
    figure.update_xaxes(title={"text": label(title), "standoff": 4})
    return figure.update_yaxes(type="log", matches="y").update_yaxes(
        title="Factor on the time", col=1
    )
