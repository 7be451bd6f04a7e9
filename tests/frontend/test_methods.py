import numpy as np
import pandas as pd
from django.utils.html import strip_tags

import analysis
import tracks
from frontend.dashboards.parts import Findings
from frontend.dashboards.shared.data_methods import describe_data
from frontend.exports.report import render_report
from frontend.notebook import figure


def test_the_report_has_what_was_done_to_the_data_and_the_treatments_curves(example_files):
    options = tracks.ReadOptions(
        rename=["lower_tier=tiers", "upper_tier=tiers"],
        min_bout=["3s", "nest=1min"],
        leave_out=["pen=pen-6"],
    )
    dataset = tracks.read(example_files / "hens.csv", options=options)
    spec = analysis.SurvivalSpec(
        formula="0 + transition + transition:diet", family="exponential", sampling_limit_s=1
    )
    result = analysis.fit(dataset, spec)
    page = render_report("Hens", Findings.of(result))
    methods = strip_tags(page[page.index('id="methods"') :].partition("</section>")[0])
    for words in ("lower_tier and upper_tier as tiers", "3 s and 60 s for nest", "pen=pen-6"):
        assert words in methods
    assert f"left out by pen: {dataset.dropped['left out by pen']:,}" in methods

    diets = [f"diet={it}" for it in sorted(dataset.covariates["diet"].unique())]
    assert [it.name for it in figure(result, "survival_by").data if it.showlegend] == diets
    hazards = page[page.index('id="hazards"') :].partition("</select>")[0]
    assert all(f"the population at {diet}" in hazards for diet in diets)


def test_fixes_with_no_state_are_not_counted_as_used(tmp_path):
    rng = np.random.default_rng(1)
    minutes = np.r_[np.arange(300), 1000 + 100 * np.arange(20)]
    steps = rng.normal(0, 1, (320, 2)) * np.where(minutes // 20 % 2, 2e-3, 1e-4)[:, None]
    fixes = pd.DataFrame(steps.cumsum(axis=0) + 8, columns=["lon", "lat"])
    fixes["time"] = pd.Timestamp("2024-05-01") + pd.to_timedelta(minutes, unit="min")
    fixes.to_csv(tmp_path / "walk.csv", index=False)
    spec = analysis.MovementSpec(states=2, step_s=60, sampling_limit_s=1)
    result = analysis.fit(tracks.read(tmp_path / "walk.csv"), spec)
    assert result.tables["fixes"]["state"].count() == 299
    assert "299 lay in the steps and got a state; the other 21" in describe_data(result.summary)[-1]
