"""GPS tracks as behaviour: their states, decoded for another analysis, and as an ethogram."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.core.progress import Report
from analysis.core.results import Result
from analysis.core.suitability import Check, checks_in, summarise_checks
from analysis.hmm.decoder import Decoded
from analysis.models.hidden_states.base_specs import Decoding
from analysis.models.hidden_states.checking.checks import predictive_checks
from analysis.models.hidden_states.inputs.preparation import advise
from analysis.models.hidden_states.reporting import describe, in_zones
from analysis.models.hidden_states.saved.choices import choices_for
from analysis.models.hidden_states.saved.reuse import Saved, decode_with
from analysis.models.hidden_states.spec import FlightSpec, MovementSpec
from analysis.sequences.timeline_table import seconds_of
from tracks import Bouts, Dataset, InputError

_SHARED = {"step_s", "gap_steps", "min_steps", "states"}
# A state's stays are modelled if every drawn sequence has this many whole ones.
_FEWEST_STAYS = 3
# The share of the progress that decoding takes.
DECODING_SHARE = 0.4


class States(NamedTuple):
    decoded: Decoded
    facts: dict[str, Any]
    model: Saved
    checks: list[Check]
    # What the earlier fit was asked for: the time in its band, and columns to give budgets by.
    tables: dict[str, pd.DataFrame]
    budget_by: tuple[str, ...]

    def beneath(self, result: Result, tables: dict[str, pd.DataFrame]) -> Result:
        """A result that rests on these states, and is no surer than they are."""
        reasons = [f"In the model of the states: {it}" for it in self.model["diagnosis"]["reasons"]]
        summary = self.facts | result.summary
        summary |= {
            "states": self.facts["states"],
            "notes": self.facts["notes"] + result.summary["notes"],
        }
        inherited = [
            Check(
                f"{it.name} (hidden states)", it.suits, f"In the model of the states: {it.sentence}"
            )
            for it in self.checks
        ]
        summary |= summarise_checks(checks_in(result.summary) + inherited)
        if reasons:
            summary |= {"verdict": "doubtful", "reasons": reasons + summary["reasons"]}
        return Result(
            summary, self.tables | result.tables | tables, result.posterior, dict(self.model)
        )


def find_states(dataset: Dataset, spec: Decoding, saved: Saved | None, report: Report) -> States:
    """By an earlier fit or, without one, by a new fit of the model that suits the tracks."""
    settings, notes = spec.model_dump(include=_SHARED, exclude_none=True), []
    if saved and settings:
        raise InputError(
            "The earlier fit decides the step and the states. Leave those settings out."
        )
    if saved:
        decoded = decode_with(saved, dataset, spec.seed)
    else:
        from analysis.models.hidden_states.running import sample_states

        flies = not spec.states and advise(dataset, spec.step_s)["suits_flight"]
        own = (FlightSpec if flies else MovementSpec)(
            **settings, seed=spec.seed, sampling_limit_s=spec.sampling_limit_s
        )
        sampled = sample_states(
            dataset,
            own,
            lambda at: report(at._replace(fraction=at.fraction * DECODING_SHARE)),
            compare=False,
        )
        decoded, saved, notes = sampled.decoded, sampled.model, sampled.notes
    choices = choices_for(dataset, saved, spec.seed)
    facts = describe(dataset, decoded)
    facts |= {
        "notes": facts["notes"] + notes,
        "decoded_by": saved["preset"]["model"],
        "height_band": choices.reporting.height_band,
    }
    return States(
        decoded,
        facts,
        saved,
        predictive_checks(decoded, spec.seed).findings,
        in_zones(dataset, decoded, choices.reporting),
        choices.reporting.budget_by + choices.treatments,
    )


def as_ethogram(dataset: Dataset, decoded: Decoded, sequences: int, seed: int) -> Dataset:
    """Drawn sequences of states, one after another; the column `sequence` tells them apart.

    A run of n steps lasted between n - 1/2 and n + 1/2, and a shorter stay than half a step goes
    unseen. Each run's time is drawn from that range, as a constant rate of leaving would have it.
    """
    steps = decoded.setup.steps
    step_s = decoded.setup.rules.step_s
    rng = np.random.default_rng([seed, 3])
    chosen = np.linspace(0, len(decoded.paths) - 1, sequences).astype(int)
    bouts = pd.concat(
        [
            _runs(steps, decoded.paths[at]).assign(sequence=number)
            for number, at in enumerate(chosen)
        ],
        ignore_index=True,
    )
    ended = bouts["next"] >= 0
    leaving = (
        ended.groupby(bouts["state"]).transform("sum")
        / bouts.groupby("state")["steps"].transform("sum")
    ).clip(1e-6, 0.99)
    within = np.log1p(-rng.random(len(bouts)) * leaving) / np.log1p(-leaving)
    whole = (
        (ended & bouts["start_known"])
        .groupby([bouts["sequence"], bouts["state"]])
        .sum()
        .unstack(fill_value=0)
    )
    names = pd.Series(decoded.states, dtype=str)
    firsts = steps.iloc[bouts["first"]].reset_index(drop=True)
    table = pd.DataFrame(
        {
            "animal": firsts["animal"],
            "observation": firsts["animal"] + ", " + firsts["track"],
            "channel": "1",
            "kind": "state",
            "behaviour": bouts["state"].map(names),
            "start_s": seconds_of(firsts["start"]),
            "duration_s": (bouts["steps"] - 0.5 + within * ended) * step_s,
            "next": bouts["next"].map(names),
            "start_known": bouts["start_known"] & bouts["state"].map(whole.min() >= _FEWEST_STAYS),
            "sequence": bouts["sequence"],
        }
    )
    fixes = dataset.main.take(firsts["fix"])
    options = {"timezone": dataset.timezone, "min_bout": [f"{step_s / 2:f}"]}
    return dataset.with_main(
        Bouts(table, fixes.covariates, fixes.origin), layout="bouts", options=options
    )


def _runs(steps: pd.DataFrame, path: np.ndarray) -> pd.DataFrame:
    opens = (steps["segment"].diff() != 0).to_numpy()
    first = np.flatnonzero(opens | np.r_[True, path[1:] != path[:-1]])
    following = np.where(np.r_[opens[first[1:]], True], -1, np.roll(path[first], -1))
    columns = {"first": first, "steps": np.diff(first, append=len(path)), "state": path[first]}
    return pd.DataFrame(columns | {"next": following, "start_known": ~opens[first]})
