import numpy as np
import pandas as pd
import pytest

from analysis.core.csv_files import to_csv
from behaviour.api.downloads import stored_csv_response
from behaviour.stored_tables import ParquetTable

ROWS = 35_000


@pytest.fixture(params=[None, 12_000])
def tables(request, settings, tmp_path):
    settings.MEDIA_ROOT, rng = tmp_path, np.random.default_rng(1)
    times = pd.Series(pd.date_range("2024-05-01", periods=ROWS, freq="s", tz="UTC"))
    times.iloc[-1] += pd.Timedelta("250ms")
    whole = pd.DataFrame(
        {
            "time": times,
            "state": pd.Categorical(rng.choice(["rest", "=fly"], ROWS)),
            "count": rng.integers(0, 50, ROWS),
            "height": np.where(rng.random(ROWS) < 0.1, np.nan, rng.random(ROWS)),
        }
    )
    whole.to_parquet(tmp_path / "table", index=False, row_group_size=request.param)
    return whole, ParquetTable("table")


def test_a_streamed_csv_is_that_of_the_whole_table(tables):
    whole, stored = tables
    text = stored_csv_response("table", stored).getvalue().decode()
    assert text == to_csv(whole)
    assert text.splitlines()[1].startswith("2024-05-01T00:00:00.000000+00:00,")
    assert text.count("\n") == ROWS + 1


@pytest.mark.parametrize("page", [slice(0, 1), slice(9_990, 12_010), slice(-3, None), slice(0, 0)])
@pytest.mark.parametrize("wanted", [{}, {"state": ["rest"], "count": list("0123456789")}])
def test_a_page_is_that_of_the_whole_table(tables, wanted, page):
    whole, stored = tables
    if wanted:
        whole = whole[(whole["state"] == "rest") & (whole["count"] < 10)]
    positions = stored.positions(wanted)
    assert len(positions) == len(whole)
    assert to_csv(stored.take(positions[page])) == to_csv(whole.iloc[page])
