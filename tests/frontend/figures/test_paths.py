import numpy as np
import pandas as pd

from frontend.figures.tracks.paths import broken_line, in_kilometres


def test_no_line_crosses_a_gap_or_another_states_step():
    x = np.array([0.0, 1, 5, 7])
    steps = pd.DataFrame({"segment": [0, 0, 1, 1], "x": x, "end_x": x + 1}, index=[0, 1, 2, 4])
    line = broken_line(steps.assign(y=0.0, z=0.0, end_y=0.0, end_z=0.0))
    np.testing.assert_array_equal(line["x"], [0, 1, 2, np.nan, 5, 6, np.nan, 7, 8, np.nan])


def test_a_step_across_the_date_line_stays_short():
    step = {"longitude": 179.995, "end_longitude": -179.995, "latitude": 0, "end_latitude": 0}
    track = pd.DataFrame([step]).assign(altitude_m=0, end_altitude_m=0)
    steps = in_kilometres(track, track)
    np.testing.assert_allclose(steps["end_x"] - steps["x"], 1.1132, rtol=1e-4)
