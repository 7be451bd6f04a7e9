import pandas as pd
import pytest

from frontend.dashboards.selection import Selection
from tracks import InputError

BOUTS = pd.DataFrame(
    {
        "animal": list("aab"),
        "by a=b": list("xyy"),
        "start_s": [0.0, 50, 0],
        "duration_s": [50.0, 50, 90],
    }
)


@pytest.mark.parametrize(
    ("query", "durations"),
    [
        ({"animal": "a"}, [50, 50]),
        ({"group": "a=b=y"}, [50, 90]),
        ({"since": "60", "until": "1970-01-01T00:01:35"}, [35, 30]),
        ({"animal": "b", "group": "a=b=x"}, []),
    ],
)
def test_a_selection_keeps_its_part(query, durations):
    assert Selection.parse(query).of(BOUTS)["duration_s"].tolist() == durations


def test_a_bad_time_is_named():
    with pytest.raises(InputError, match="'soon' is not a time"):
        Selection.parse({"since": "soon"})


def test_a_local_hour_that_comes_twice_is_selected_whole():
    times = {"since": "2024-10-27T02:00", "until": "2024-10-27T02:59:59"}
    selection = Selection.parse(times, "Europe/Zurich")
    assert selection.until_s - selection.since_s == 2 * 3600 - 1


@pytest.mark.parametrize("time", ["0001-01-01T00:00", "9999-12-31T23:59"])
def test_a_time_beyond_any_clock_is_refused(time):
    with pytest.raises(InputError, match="not a time"):
        Selection.parse({"since": time}, "America/Lima")
