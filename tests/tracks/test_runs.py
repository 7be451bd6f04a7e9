import numpy as np
import pandas as pd

from tracks.runs import run_numbers, run_starts


def test_a_run_begins_wherever_any_key_changes():
    states, others = np.array([0, 0, 1, 1, 1, 0]), pd.DataFrame({"animal": list("aaaabb")})
    assert list(run_starts(states, others)) == [0, 2, 4, 5]
    assert list(run_numbers(states, others)) == [0, 0, 1, 1, 2, 3]


def test_missing_values_make_one_run():
    assert list(run_starts(pd.Series(["a", None, None, "a"]))) == [0, 1, 3]
    assert list(run_starts(np.array([np.nan, np.nan, 1.0]))) == [0, 2]


def test_no_rows_have_no_runs():
    assert len(run_starts(np.array([], int))) == len(run_numbers(pd.Series([], dtype=str))) == 0
