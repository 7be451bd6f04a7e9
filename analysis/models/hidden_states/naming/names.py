"""Which names a result's states have, which they may have, and what a summary says of them."""

from collections.abc import Mapping
from typing import TypeVar, cast

from analysis.core.results import Contents
from analysis.core.saved_models import Reusable, damaged_model, is_classifier
from analysis.core.summaries import Summary
from analysis.core.wording import listed
from analysis.models.hidden_states.naming.relabelling import relabel_remarks
from analysis.models.hidden_states.summary import StatesSummary
from analysis.sequences.naming import Naming, check_state_names
from tracks import InputError
from tracks.errors import quoted

Saved = TypeVar("Saved", bound=Reusable)


def has_own_states(summary: Summary) -> bool:
    """Whether it is of a flight or movement fit, applied or not, and so can be given names."""
    return summary["model"] in ("flight", "movement")


def naming_of(summary: Summary) -> Naming:
    """As the states of any result are called now."""
    own = cast(StatesSummary, summary).get("own_states", summary["states"])
    return Naming(tuple(own), tuple(cast(StatesSummary, summary).get("state_names", own)))


def saved_naming(saved: Reusable) -> Naming | None:
    """The names that go with a saved model, if it was given any."""
    if is_classifier(saved) or "names" not in saved:
        return None
    try:
        return checked(Naming.from_pairs(saved["names"]))
    except InputError as error:
        raise damaged_model("names") from error


def with_names(saved: Saved, naming: Naming | None) -> Saved:
    """The saved model with these names, in place of any that it had."""
    model: dict[str, object] = {key: it for key, it in saved.items() if key != "names"}
    if naming and naming.renames:
        model["names"] = naming.as_pairs()
    return cast(Saved, model)


def suggested_names(contents: Contents) -> dict[str, str]:
    """For each of the model's own states, where the result has any."""
    if not contents.has("state_profiles"):
        return {}
    own = {label: state for state, label in naming_of(contents.summary).labels.items()}
    profiles = contents.table("state_profiles")
    return {own.get(row.state, row.state): row.suggested_name for row in profiles.itertuples()}


def wanted_naming(
    contents: Contents, names: Mapping[str, str], *, suggested: bool, reset: bool
) -> Naming:
    """See `name_states`. Raises `InputError` for names that cannot be given."""
    now = naming_of(contents.summary)
    if (names or suggested) and not has_own_states(contents.summary):
        raise InputError(
            "Only the states of a flight or movement fit can be named. Name them there, and then "
            "go on from that fit."
        )
    if unknown := [state for state in names if state not in now.own]:
        raise InputError(
            f"The model has no state {quoted(unknown)}. Its own are {quoted(now.own)}."
        )
    if suggested and not suggested_names(contents):
        raise InputError("This fit has no suggested names. Give your own.")
    wanted = {} if reset else now.names
    wanted |= suggested_names(contents) if suggested else {}
    wanted |= {state: name.strip() for state, name in names.items()}
    return checked(Naming(now.own, tuple(wanted.get(state) or state for state in now.own)))


def checked(naming: Naming) -> Naming:
    """The model's own names pass as they are, since they may have come from labels."""
    if not naming.renames:
        return naming
    try:
        check_state_names([name for name in naming.states if name not in naming.own])
    except ValueError as error:
        raise InputError(f"{error} To merge states, give them the very same name.") from error
    shown = {*naming.states, *naming.labels.values()}
    parts = [label for state, label in naming.labels.items() if label != naming.names[state]]
    if len({name.casefold() for name in shown}) < len(naming.states) + len(parts):
        raise InputError(f"The names {quoted(sorted(shown))} are too alike to tell apart.")
    if len(naming.states) < 2:
        raise InputError("That would merge all the states into one. Keep at least two names.")
    return naming


def named_summary(summary: StatesSummary, naming: Naming) -> StatesSummary:
    """From that of the model's own states. A merged state lacks support if all its parts do."""
    unsupported = set(summary.get("unsupported_states", []))
    remarks = cast(StatesSummary, relabel_remarks(summary, naming.labels))
    remarks["notes"] += [
        f"'{name}' merges {listed(parts)}. What is said of a part of it, "
        "such as a parameter or a check, holds for that part alone."
        for name in naming.states
        if len(parts := naming.parts_of(name)) > 1
    ]
    return {
        **summary,
        **remarks,
        "states": list(naming.states),
        "palette": list(naming.states),
        "own_states": list(naming.own),
        "state_names": list(naming.given),
        "unsupported_states": [
            name for name in naming.states if unsupported.issuperset(naming.parts_of(name))
        ],
    }
