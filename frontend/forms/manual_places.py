"""Where the manual explains each setting."""

from django import forms

_OF_ANY = {
    "files.md#any-table": "kind",
    "files.md#kinds-of-columns": "column_kind",
    "files.md#times": "time_unit date_order decimal_mark timezone file_timezone frame_rate",
    "files.md#wild-dates": "keep_wild_dates",
    "files.md#choosing-rows": "only_animal since until leave_out window",
    "files.md#gps-tracks": "crs hemisphere height_datum max_speed",
    "files.md#ethograms": "layout rename min_bout out_of_sight point_event behaviour_column rater "
    "denominator keep_reentries split_modifiers first_stays_whole channel",
    "files.md#uncoded-time": "uncoded_as censor_at_gaps join_within max_stay",
    "acceleration.md#formats": "sample_rate epoch acc_scale acc_zero",
    "acceleration.md#labels-from-an-ethogram": "label_offset label_options",
    "flight.md#terrain": "download_terrain",
    "flight.md#priors": "preset",
    "trips.md#homes": "home",
    "trips.md#trips": "home_radius min_trip away_only budget_by",
    "wind-farms.md": "height_band",
    "steps.md#the-step": "step_s gap_steps min_steps",
    "judging.md#did-the-calculation-settle": "sampling_limit_s seed",
    "movement.md": "state_name family turn_family stream prior",
    "movement.md#how-many-states": "states",
    "movement.md#steps-that-lean-and-means-that-differ": "mean lean own_means",
    "movement.md#what-drives-switching": "switching_by daily_cycle own_switching formula",
    "movement.md#how-long-stays-last": "dwell",
    "movement.md#labels": "anchor match_label",
    "movement.md#choosing": "candidate",
    "movement.md#using-a-fit-again": "sequences",
    "path.md#states-from-noisy-fixes": "drawn_paths",
    "classifier.md": "ignore_column ignore_label",
    "comparing.md#the-next-study": "effect",
    "comparing.md#bout-criteria": "bout_criterion",
}
# These come before those, for one analysis.
_OF_ONE = {
    "flight": {"flight.md#priors": "prior"},
    "path": {"path.md": "step_s"},
    "survival": {
        "survival.md": "family add_transition drop_transition",
        "survival.md#without-a-formula": "treatment grouped_by own_choices memory",
        "survival.md#formulas": "formula shape_formula",
        "survival.md#priors": "prior",
        "survival.md#answers": "at hazard_ratio",
        "survival.md#checks": "candidate",
        "survival.md#departures-from-the-paper": "scheme",
    },
    "budget": {
        "budgets.md#compare-groups": "treatment grouped_by formula without candidate sd_scale"
    },
    "compare": {"comparing.md": "treatment", "comparing.md#the-method": "grouped_by"},
}


def places_for(model: str = "") -> dict[str, str]:
    """Each setting's page and heading. A plug-in's own settings have none."""
    pairs = [*_OF_ANY.items(), *_OF_ONE.get(model, {}).items()]
    return {name: place for place, names in pairs for name in names.split()}


def link_to_the_manual(form: forms.Form, model: str = "") -> None:
    for name, place in places_for(model).items():
        if name in form.fields:
            form.fields[name].manual = place  # type: ignore[attr-defined]
