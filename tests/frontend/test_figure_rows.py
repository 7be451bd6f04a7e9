"""A figure, its file and its table agree, and say what they show."""

import base64
import io

import numpy as np
import pandas as pd
import pytest
from django.core.files.base import ContentFile

from analysis.core.results import Contents
from analysis.sequences.selected import OutdatedError, selected_budget
from behaviour.datasets.actions import create_dataset
from behaviour.datasets.tasks import run_reading
from frontend.dashboards.selection import Selection
from tests.service import api_for, stored
from tracks import ReadOptions

# Hen a pecks for 20 of 100 s and walks for 10; b pecks for 100 of 200 s, and is hidden for 40.
BOUTS = """animal,behaviour,start,stop
a,peck,0,10
a,walk,40,50
a,peck,90,100
b,peck,0,50
b,out of sight,50,90
b,walk,140,150
b,peck,150,200
"""


def numbers(values):
    if isinstance(values, dict):
        return np.frombuffer(base64.b64decode(values["bdata"]), values["dtype"]).tolist()
    return values


@pytest.fixture
def show(lab):
    def read(**options):
        file = ContentFile(BOUTS.encode(), name="bouts.csv")
        dataset, _ = create_dataset(lab.owner, lab.project, [file], ReadOptions(**options))
        run_reading()

        def fetch(name, **query):
            url, api = f"/api/v1/datasets/{dataset.id}/figures/{name}", api_for(lab.owner)
            rows = pd.read_csv(io.BytesIO(api.get(f"{url}.csv", query).getvalue()))
            return api.get(f"{url}.json", query).json(), rows

        return fetch

    return read


def bars(figure):
    return dict(zip(figure["data"][0]["y"], numbers(figure["data"][0]["x"]), strict=True))


@pytest.mark.parametrize(
    ("options", "pecking"),
    [
        ({}, (20 / 100 + 100 / 160) / 2),
        ({"denominator": "observation"}, (20 / 100 + 100 / 200) / 2),
        ({"denominator": "coded"}, (20 / 30 + 100 / 150) / 2),
        ({"censor_at_gaps": True}, (20 / 30 + 100 / 110) / 2),
    ],
)
def test_selecting_all_the_time_changes_no_share(show, options, pecking):
    fetch = show(**options)
    whole, selected = bars(fetch("budget")[0]), bars(fetch("budget", since=0, until=200)[0])
    assert selected == pytest.approx(whole)
    assert selected["peck"] == pytest.approx(pecking)


def test_a_selection_is_in_the_figure_its_words_and_its_rows(show):
    fetch = show()
    figure, rows = fetch("budget", animal="a", since=5, until=45)
    assert bars(figure) == pytest.approx({"peck": 1 / 8, "walk": 1 / 8, "(uncoded)": 6 / 8})
    overall = rows[rows["group"] == "all"].set_index("state")["share"]
    assert overall.to_dict() == pytest.approx(bars(figure))
    assert "animal a, from 5 s, until 45 s" in figure["layout"]["title"]["text"]

    figure, rows = fetch("timeline", animal="a", since=10, until=45)
    assert rows[["state", "start_s", "duration_s"]].to_numpy().tolist() == [["walk", 40, 5]]
    assert "Not limited" in fetch("budget_by", animal="a")[0]["layout"]["title"]["text"]


def test_an_old_timeline_that_lacks_counted_time_gives_no_budget():
    timeline = pd.DataFrame(
        {"animal": "a", "state": list("xy"), "start_s": [0, 9], "duration_s": 1}
    )

    def budget(shares):
        rows = pd.DataFrame({"group": "all", "state": list(shares), "share": list(shares.values())})
        contents = Contents({}, {"budget": rows, "timeline": timeline}.get, ["budget", "timeline"])
        return selected_budget(contents, Selection(until_s=5).of)

    assert budget({"x": 0.5, "y": 0.5})["share"].head(2).tolist() == [1, 0]
    with pytest.raises(OutdatedError):
        budget({"x": 0.1, "y": 0.1, "(uncoded)": 0.8})


def test_arrows_for_many_behaviours_are_thinned_and_say_so(lab):
    codes = np.random.default_rng(1).integers(0, 40, 4000)
    lines = [f"a,{at},b{code}x" for at, code in enumerate(codes)]
    dataset = stored(lab, "\n".join(["animal,time,behaviour", *lines]))
    url = f"/api/v1/datasets/{dataset.id}/figures/transitions.json"
    figure = api_for(lab.owner).get(url, {"choice": 2}).json()
    assert len(figure["data"]) == 301
    assert "the likeliest 300 of 1," in figure["layout"]["title"]["text"]
