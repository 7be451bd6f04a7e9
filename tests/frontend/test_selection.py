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
