"""Sentences about the hidden states of tracks."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.results import Contents
from analysis.core.suitability import checks_in
from analysis.core.wording import (
    AS_OBSERVED,
    Row,
    distance,
    estimate,
    length_of_time,
    listed,
    one_than_another,
    significant,
)
from analysis.models.hidden_states.inputs.scoring import describe_agreement
from analysis.models.hidden_states.summary import SURENESS, TracksSummary
from analysis.models.hidden_states.tables import MEAN_OF
from analysis.regression.study.design import FEWEST_LEVELS
from analysis.sequences.findings import describe_budget
from analysis.sequences.naming import STAYING_PUT
from analysis.sequences.risk.findings import describe_risk
from analysis.sequences.trip_findings import describe_trips

# Steps that double back more than this are errors of the fixes.
_WINDING_COSINES = (-0.25, 0.5)


def opening(contents: Contents) -> Iterator[str]:
    """A warning that touches all the rest, the time at risk, and where trips go."""
    for check in checks_in(contents.summary):
        if check.name == SURENESS and check.suits == "no":
            yield check.sentence
    yield from describe_risk(contents)
    yield from describe_trips(contents)
    if contents.has("trips"):
        yield from _winding(contents)


def describe(contents: Contents) -> Iterator[str]:
    """The budget, the steps' lengths and the stays, then any ranking and agreement with labels."""
    yield from describe_budget(contents)
    if missed := _missed(contents, "share"):
        yield f"The shares are as observed; the model's switching misses {listed(list(missed))}."
    yield from _steps(contents)
    if not contents.has("trips"):
        yield from _winding(contents)
    if contents.has("state_counts"):
        yield _how_many(contents.table("state_counts"))
    yield from _stays(contents)
    if (animals := contents.summary_as(TracksSummary)["animals"]) < FEWEST_LEVELS:
        these = "this animal" if animals == 1 else "these two animals"
        yield f"The answers are about {these} alone: it takes three to learn how animals differ."
    if contents.has("candidates"):
        yield from _best_model(contents.table("candidates"))
    if contents.has("agreement"):
        scores = contents.table("scores") if contents.has("scores") else None
        held_out = contents.summary_as(TracksSummary).get("held_out")
        yield from describe_agreement(contents.table("agreement"), scores, held_out)


def _steps(contents: Contents) -> Iterator[str]:
    """As they were measured or, in the results of version 0.1.0, as the model has them."""
    if contents.has("state_profiles"):
        rows = contents.table("state_profiles").dropna(subset="step_m")
        is_unnamed = rows["state"].str.fullmatch(r"state_\d")
        names = rows["state"].mask(is_unnamed, rows["state"] + " (" + rows["suggested_name"] + ")")
        means = dict(zip(names, rows["step_m"], strict=True))
    else:
        rows = contents.table("parameters").query("parameter == 'step_mean_m'")
        means = dict(zip(rows["level"], rows["median"], strict=True))
    if means:
        step = length_of_time(contents.summary_as(TracksSummary)["step_s"])
        lengths = listed([f"{distance(it)} in {state}" for state, it in means.items()])
        yield f"An average step of {step} covers {lengths}."


def winding_state(contents: Contents) -> str | None:
    """Of the states that move and wind, and have a range, the one with the most time."""
    if not (contents.has("state_profiles") and contents.has("ranges")):
        return None
    profiles, budget = contents.table("state_profiles"), contents.table("budget")
    moving = profiles[profiles["suggested_name"] != STAYING_PUT]
    winding = moving["state"][moving["straightness"].between(*_WINDING_COSINES)]
    ranged = contents.table("ranges").query("group == 'all'")["state"]
    shares = budget[(budget["group"] == "all") & budget["state"].isin(set(winding) & set(ranged))]
    return str(shares.nlargest(1, "share")["state"].item()) if len(shares) else None


def _winding(contents: Contents) -> Iterator[str]:
    if (state := winding_state(contents)) is not None:
        ranges = contents.table("ranges").query("group == 'all' and state == @state")
        core, whole = ranges.sort_values("percent")["area_km2"].map(significant)
        yield (
            f"The tracks wind in {state}, which may mean foraging, but is no proof of it. Half of "
            f"that time lies within {core} km², and 95% within {whole} km²."
        )


def _how_many(counts: pd.DataFrame) -> str:
    chosen = counts["states"][counts["chosen"]].iloc[0]
    sentence = f"The data call for no more than {chosen} states"
    if chosen > counts["states"].min():
        sentence = (
            f"The data chose {chosen} states, which differ in kind and predict the steps clearly "
            "better than fewer do"
        )
    if (more := counts[counts["states"] > chosen]).empty:
        return f"{sentence}. No more were tried."
    return f"{sentence}. With {more['states'].iloc[0]}, {more['objection'].iloc[0]}."


def _missed(contents: Contents, statistic: str) -> dict[str, float]:
    """What was observed, for each supported state in which the model misses a statistic."""
    if not contents.has("checks"):
        return {}
    rows = contents.table("checks")
    rows = rows[rows["misfit"] & (rows["statistic"] == statistic)]
    rows = rows[~rows["state"].isin(contents.summary_as(TracksSummary)["unsupported_states"])]
    return dict(zip(rows["state"], rows["observed"], strict=True))


def _stays(contents: Contents) -> Iterator[str]:
    staying = contents.table("transitions").query("`from` == to").set_index("from")["probability"]
    means = (contents.summary_as(TracksSummary)["step_s"] / (1 - staying)).drop(
        contents.summary_as(TracksSummary)["unsupported_states"]
    )
    # A check may be of only a part of a merged state.
    missed = {it: mean_s for it, mean_s in _missed(contents, "mean_s").items() if it in means}
    stays = [
        f"{length_of_time(seconds)} in {state}" + (f" {AS_OBSERVED}" if state in missed else "")
        for state, seconds in sorted((dict(means) | missed).items(), key=lambda pair: pair[1])
    ]
    if len(stays) > 2 and missed:
        yield f"An average stay lasts {listed(stays)}."
    elif len(stays) > 1:
        yield f"An average stay lasts from {stays[0]} to {stays[-1]}."
    uneven = [it for it, sd_s in _missed(contents, "sd_s").items() if sd_s > means.get(it, sd_s)]
    if len(stays) > 1 and uneven:
        yield f"In {listed(uneven)}, a few long stays make that average, and most are shorter."


def _best_model(candidates: pd.DataFrame) -> Iterator[str]:
    """Of states and stays only. A covariate may predict well merely because animals differ."""
    parts = candidates["model"].str.split(", ", n=2, expand=True)
    alike = parts[parts[2] == parts[2][candidates["shown"]].iloc[0]]
    if len(alike) > 1:
        yield f"Of the models compared, this predicts best: {', '.join(alike.iloc[0, :2])}."


def _sides(contrast: Row) -> str:
    return one_than_another(contrast["setting"], contrast["versus"])


def effects(clear: pd.DataFrame) -> Iterator[str]:
    """A sentence for each clear change in a switch's chance, a state's mean, or its long-run share.

    Of shares that change by the same amount in one contrast, as two states' must, one is told.
    """
    for row in clear[clear["quantity"] == "probability"].to_dict("records"):
        yield (
            f"Animals switch from {row['from']} to {row['to']} "
            f"{'more' if row['median'] > 0 else 'less'} readily {_sides(row)}: the chance in a "
            f"step changes by {estimate(row, factor=100)} percentage points, on "
            f"{row['replicates']}."
        )
    for row in clear[clear["quantity"].str.startswith(MEAN_OF)].to_dict("records"):
        measure, is_ratio = row["quantity"].removeprefix(MEAN_OF), row["measure"] == "ratio"
        yield (
            f"In {row['from']}, the mean {measure.removesuffix('_m')} is "
            f"{'greater' if row['median'] > is_ratio else 'smaller'} {_sides(row)}: "
            f"{'their ratio is' if is_ratio else 'it changes by'} "
            f"{estimate(row)}, on {row['replicates']}."
        )
    shares = clear[clear["quantity"] == "share"]
    # Of two states, one's gain is the other's loss, and so one effect.
    shares = shares.assign(size=shares["median"].abs().round(9))
    for row in shares.drop_duplicates(["setting", "versus", "size"]).to_dict("records"):
        yield (
            f"In the long run, {row['from']} takes {'more' if row['median'] > 0 else 'less'} of "
            f"the time {_sides(row)}: its share changes by {estimate(row, factor=100)} "
            f"percentage points, on {row['replicates']}."
        )
