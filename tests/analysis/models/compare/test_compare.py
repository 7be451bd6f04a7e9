import numpy as np
import pandas as pd
import pytest
import scipy.stats

import analysis
import tracks
from benchmarks.jobs.pens import HENS, RATE, compare, pens
from frontend import notebook

BOUTS = tracks.ReadOptions(layout="bouts")


@pytest.fixture
def fit(tmp_path):
    def fit(rows, treatment="diet", **settings):
        rows.to_csv(tmp_path / "study.csv", index=False)
        spec = analysis.CompareSpec(treatment=[treatment], **settings)
        return analysis.fit(tracks.read(tmp_path / "study.csv", options=BOUTS), spec)

    return fit


def watch(animal, diet, feeds_s, pecks_s=(), length_s=1800):
    """It rests, but for feeding for a minute from each of these times."""
    edges = [0, *(it for start in feeds_s for it in (start, start + 60)), length_s]
    states = [("feed" if at % 2 else "rest", *edges[at : at + 2]) for at in range(len(edges) - 1)]
    rows = pd.DataFrame(
        [*states, *(("peck", it, it) for it in pecks_s)], columns=["behaviour", "start", "end"]
    )
    return rows.assign(animal=animal, diet=diet)


def study(**changes):
    """On diet B, hen n feeds from 100 (n + 1) s and twice more, and pecks n + 4 times."""
    return pd.concat(
        [watch(f"a{n}", "A", [600 + n], [900], **changes) for n in range(3)]
        + [
            watch(f"b{n}", "B", [100 * (n + 1), 700, 1000], 20 + 50 * np.arange(n + 4))
            for n in range(3)
        ]
    )


def test_each_measure_is_as_worked_out_by_hand_and_point_events_get_rates(fit):
    means = (
        fit(study()).tables["means"].set_index(["state", "level", "measure"])["mean"].sort_index()
    )
    assert means["feed", "B"].to_dict() == pytest.approx(
        {"share": 0.1, "bouts_an_hour": 6, "bout_s": 60, "latency_s": 200}
    )
    assert means["peck", "B"].to_dict() == pytest.approx({"bouts_an_hour": 10, "latency_s": 20})
    # The rest that was under way at the start is no new bout.
    assert means["rest", "A", "bouts_an_hour"] == pytest.approx(2)


def test_a_behaviour_that_never_came_has_the_latency_of_the_shortest_watch(fit):
    rows = pd.concat([study(), watch("a9", "A", [], length_s=1500), watch("b9", "B", [1700])])
    result = fit(rows)
    values = result.tables["replicate_values"].query("state == 'feed' and measure == 'latency_s'")
    assert list(values.set_index("replicate")["value"][["a9", "b9"]]) == [1500, 1500]
    assert result.summary["latency_limit_s"] == 1500


def test_subjects_have_boris_totals_with_zeros_for_what_they_never_did(fit):
    subjects = fit(pd.concat([study(), watch("a9", "A", [])])).tables["subjects"]
    rows = subjects.set_index(["animal", "state"])[
        ["bouts", "total_s", "mean_s", "mean_interval_s"]
    ]
    assert list(rows.loc["b0", "feed"]) == [3, 180, 60, 390]
    assert list(rows.loc["a9", "feed"].fillna(-1)) == [0, 0, -1, -1]
    assert list(rows.loc["b0", "peck"].fillna(-1)) == [4, -1, -1, 50]


def test_with_one_pen_for_each_diet_nothing_is_named(fit):
    result = fit(study().assign(pen=lambda it: "pen-" + it["diet"]))
    assert not result.tables["contrasts"]["searched"].any()
    assert result.summary["effects_named"] == 0
    assert "too few pens" in " ".join(result.summary["findings"])
    assert notebook.figure(result, "means").data


def test_a_scrap_of_a_replicate_is_left_out(fit):
    result = fit(pd.concat([study(), watch("a9", "A", [10], length_s=80)]))
    assert set(result.tables["contrasts"]["replicates"]) == {"3 animals against 3"}
    assert "1 animal had under 10%" in " ".join(result.summary["notes"])


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({}, "holds the treatment"),
        ({"treatment": ["colour"]}, "colour"),
        ({"effect": ["0"]}, "percent"),
    ],
)
def test_what_cannot_be_compared_is_refused(tmp_path, settings, complaint):
    study().to_csv(tmp_path / "study.csv", index=False)
    with pytest.raises(tracks.InputError, match=complaint):
        analysis.fit(
            tracks.read(tmp_path / "study.csv", options=BOUTS),
            analysis.parse_spec({"model": "compare", **settings}),
        )


def test_a_real_effect_is_clear_and_its_power_is_that_of_resampled_pens():
    tables = compare(pens(40, 4), HENS, seed=1, has_effect=True)
    assert tables["contrasts"].query(RATE)["clear"].all()
    values = tables["replicate_values"].query(f"{RATE} and state == 'rest'")
    relative = values["value"] / values.groupby("level")["value"].transform("mean")
    sides = np.random.default_rng(0).choice(relative, (2, 5000, 8))
    found = (scipy.stats.ttest_ind(sides[0], 1.25 * sides[1], axis=1).pvalue < 0.05).mean()
    power = tables["power"].query(f"{RATE} and state == 'rest' and effect_percent == 25")
    by_animals = power[power["units"] == 8].set_index("animals_each")["power"]
    assert by_animals[4] == pytest.approx(found, abs=0.05)
    assert by_animals[2] < by_animals[4] < by_animals[8]


@pytest.mark.xdist_group("three_states")
def test_tracks_are_compared_on_their_states(three_states):
    spec = analysis.CompareSpec(treatment=["herd"])
    result = analysis.fit(three_states.dataset, spec, earlier=three_states.result.model)
    means = result.tables["means"].pivot_table("mean", ["level", "state"], "measure")
    assert list(means["share"].groupby("level").sum()) == pytest.approx([1, 1, 1])
    implied = means["bouts_an_hour"] * means["bout_s"] / 3600
    assert list(implied) == pytest.approx(list(means["share"]), rel=0.25)
    assert notebook.findings(result)


def pecks(counts, seed=0, **columns):
    """Hen n is on diet A or B by turns, and pecks at random for half an hour."""
    rng = np.random.default_rng(seed)
    hens = [
        pd.DataFrame({"start": np.sort(rng.uniform(0, 1800, count)).round(2)}).assign(
            end=lambda it: it["start"], behaviour="peck", animal=f"h{n}", diet="AB"[n % 2]
        )
        for n, count in enumerate(counts)
    ]
    return pd.concat(hens).assign(**columns)


@pytest.mark.parametrize("name", ["Total length", "Observation duration", "total_length_s"])
def test_point_events_alone_are_counted_over_the_stated_length(fit, name):
    rows = pecks([2, 8] * 4, **{name: 1800})
    means = fit(rows).tables["means"].set_index(["measure", "level"])["mean"]
    assert means["bouts_an_hour"].to_dict() == pytest.approx({"A": 4, "B": 16})
    firsts_s = rows.groupby(["diet", "animal"])["start"].min().groupby("diet").mean()
    assert means["latency_s"].to_dict() == pytest.approx(firsts_s.to_dict())


def test_with_no_stated_length_many_point_events_get_rates_and_few_are_refused(fit):
    means = fit(pecks([12, 40] * 60)).tables["means"]
    assert list(means["measure"]) == ["bouts_an_hour"] * 2
    assert list(means["mean"]) == pytest.approx([24, 80], rel=0.06)
    with pytest.raises(tracks.InputError, match="too few to show how long they lasted"):
        fit(pecks([2, 8] * 4))


@pytest.mark.parametrize(("column", "named"), [("period", []), ("week", ["week"])])
def test_a_crossover_in_an_uneven_order_holds_its_periods_equal(fit, column, named):
    """Hens feed three times as often the second time, whatever the diet."""
    rng = np.random.default_rng(0)
    rows = pd.concat(
        watch(
            f"h{n}", "AB"[(n < 4) ^ second], 90 * np.arange(1, rng.integers(3, 6) + 8 * second)
        ).assign(observation=f"h{n} {second}", **{column: second + 1})
        for n in range(24)
        for second in (0, 1)
    )
    result = fit(rows, grouped_by=named)
    rate = result.tables["contrasts"].query("state == 'feed' and measure == 'bouts_an_hour'")
    assert rate["lower"].item() < 0 < rate["upper"].item() < 3
    assert f"The levels of diet are compared at equal {column}." in result.summary["notes"]


def test_a_behaviour_that_one_level_never_showed_is_named_and_so_is_the_cut_off(fit):
    fed = [watch(f"b{n}", "B", [100 + n, 700, 1000, 1200][: 3 + n % 2]) for n in range(6)]
    unfed = [watch(f"a{n}", "A", []) for n in range(6)]
    result = fit(pd.concat([*fed, *unfed, watch("a6", "A", [], length_s=600)]))
    assert "No animal was seen in feed where diet is A." in result.summary["findings"]
    [note] = [it for it in result.summary["notes"] if it.startswith("Latencies")]
    assert "cut off at 30 min" in note
    assert "(1 of 13)" in note
    assert not notebook.figures(result)["means"][0].startswith("latency")
