"""Axes that hold seconds, with their ticks at round lengths of time."""

import numpy as np
import plotly.graph_objects as go

from analysis.core.arrays import Floats
from frontend.figures.style import figure_width
from tracks.settings import DAY_S

_MIN, _H = 60, 3600
ROUND_S = (
    *(0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30),
    *(_MIN * it for it in (1, 2, 5, 10, 20, 30)),
    *(_H * it for it in (1, 2, 3, 6, 12)),
    *(DAY_S * it for it in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)),
)
# For a logarithmic axis, from a narrow range to a wide one.
_LADDERS_S = (
    ROUND_S,
    (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 2 * _MIN, 5 * _MIN, 20 * _MIN, _H, 3 * _H, 12 * _H),
    (0.001, 0.01, 0.1, 1, 10, _MIN, 10 * _MIN, _H, 6 * _H, DAY_S, 10 * DAY_S, 100 * DAY_S),
    (0.01, 1, _MIN, _H, DAY_S, 100 * DAY_S),
)
_UNITS_S = {"d": DAY_S, "h": _H, "min": _MIN}
_MOST_TICKS = 6
# In pixels: for a tick's text, and for whatever is no panel.
_TICK_ROOM, _NAMES = 54, 130


def _written(seconds: float) -> str:
    whole = (it for it in _UNITS_S.items() if seconds >= it[1] and seconds % (it[1] / 2) == 0)
    unit, size = next(whole, ("s", 1))
    return f"{seconds / size:,g} {unit}" if seconds else "0"


def ticks(values_s: Floats) -> dict[str, list[object]]:
    return {"tickvals": values_s.tolist(), "ticktext": [_written(it) for it in values_s]}


def even_times(low_s: float, high_s: float, most: int = _MOST_TICKS) -> Floats:
    step_s = next((it for it in ROUND_S if (high_s - low_s) / it < most), (high_s - low_s) / most)
    return (step_s * np.arange(np.ceil(low_s / step_s), np.floor(high_s / step_s) + 1)).round(3)


def spread_times(low_s: float, high_s: float) -> Floats:
    """For a logarithmic axis."""
    ladders = [np.array([it for it in own if low_s <= it <= high_s], float) for own in _LADDERS_S]
    if len(ladders[0]) < 3:
        return even_times(low_s, high_s, 4)
    covering = (it for it, own in zip(ladders, _LADDERS_S, strict=True) if own[-1] > high_s / 2)
    return next((it for it in covering if len(it) < _MOST_TICKS), ladders[-1])


def _apart(values: Floats, least_ratio: float) -> Floats:
    kept = list(values[:1])
    for value in values[1:]:
        if value >= kept[-1] * least_ratio:
            kept.append(value)
    return np.array(kept)


def with_lengths_of_time(figure: go.Figure) -> go.Figure:
    """Each panel's x becomes logarithmic, with ticks for the range of its own traces."""
    reached: dict[str, list[Floats]] = {}
    for trace in figure.data:
        x, whiskers = np.asarray(trace.x, float), trace.error_x
        own = reached.setdefault(f"xaxis{(trace.xaxis or 'x')[1:]}", [])
        own += [x] if whiskers.array is None else [x - whiskers.arrayminus, x, x + whiskers.array]
    for axis, parts in reached.items():
        seconds = np.concatenate(parts)
        if len(seconds := seconds[np.isfinite(seconds) & (seconds > 0)]):
            low_s, high_s = seconds.min() / 1.02, seconds.max() * 1.02
            pixels = np.ptp(figure.layout[axis].domain or (0, 1)) * (figure_width() - _NAMES)
            least_ratio = (high_s / low_s) ** (_TICK_ROOM / pixels)
            values_s = _apart(spread_times(low_s, high_s), least_ratio)
            figure.layout[axis].update(type="log", tickangle=0, **ticks(values_s))
    return figure
