"""How well a fit foretold its own end."""

import numpy as np

# Pages and the terminal round up to this.
_LEAST_SHOWN_S = 5


def judge_progress(told):
    """`told` has pairs of a time and a `Progress`, between two that mark the start and the end."""
    (began, _), *reports, (ended, _) = told
    times = np.array([time for time, _ in reports])
    if np.any(np.diff([it.fraction for _, it in reports]) < 0):
        return "PROGRESS RAN BACKWARDS"
    moments = np.linspace(began + (ended - began) / 4, ended, 200)
    shown = [reports[at][1].seconds_left for at in np.searchsorted(times, moments) - 1]
    ratios = np.maximum(np.array(shown, float), _LEAST_SHOWN_S) / np.maximum(
        ended - moments, _LEAST_SHOWN_S
    )
    within = np.mean((ratios >= 0.5) & (ratios <= 2))
    return (
        f"estimate {ratios.min():.2f} to {ratios.max():.2f} of the time left, {within:.0%} within 2"
    )
