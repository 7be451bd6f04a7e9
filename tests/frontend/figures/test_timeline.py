import numpy as np
import pandas as pd

from frontend.figures.timeline import draw_timeline

YEAR_S = 365 * 86400


def test_an_empty_year_is_skipped_and_thinning_keeps_the_order_of_states_on_both_sides():
    starts = np.r_[np.arange(4000), YEAR_S + np.arange(4000)] * 1.0
    states = np.repeat(["rest", "walk", "feed", "fly"], 2000)
    bouts = pd.DataFrame(
        {"line": "a", "animal": "a", "state": states, "start_s": starts, "duration_s": 1.0}
    )
    figure = draw_timeline(bouts, dict.fromkeys(states, "#000000"), "UTC")
    [skipped] = figure.layout.xaxis.rangebreaks
    assert skipped.bounds == ("1970-01-01T01:07:00.000", "1970-12-31T23:59:40.000")
    drawn = np.array([bar.base[0] for bar in figure.data]) / 1000
    np.testing.assert_allclose(drawn, [0, 2000, YEAR_S, YEAR_S + 2000], atol=15)
    assert "Thinned" in figure.layout.title.text


def test_thinning_keeps_the_shares_of_states_that_alternate_quickly():
    lengths = np.tile([6.0, 4.0], 5000)
    bouts = pd.DataFrame(
        {"state": ["rest", "walk"] * 5000, "start_s": lengths.cumsum() - lengths}
    ).assign(line="a", animal="a", duration_s=lengths)
    figure = draw_timeline(bouts, {"rest": "#000000", "walk": "#ffffff"})
    drawn = np.array([bar.x.sum() for bar in figure.data])
    np.testing.assert_allclose(drawn / drawn.sum(), [0.6, 0.4], atol=0.01)
