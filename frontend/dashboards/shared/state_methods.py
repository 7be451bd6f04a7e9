"""The sentences of the methods that say how fixes became steps, and how those got their states.

A result from an earlier version lacks the keys of whatever that version did not do.
"""

from collections.abc import Iterator

from analysis.core.wording import length_of_time, listed
from analysis.models.flight.states import OROGRAPHIC
from analysis.models.hidden_states.naming.names import naming_of
from analysis.models.hidden_states.summary import StatesSummary

WALK = (
    "We modelled each animal's path as a continuous-time correlated random walk (Johnson et al. "
    "2008), whose speed wandered on a log scale, and whose usual speed and persistence were "
    "partly pooled between animals. Errors of position were Student's t with 3 degrees of freedom. "
    "Their scale came from each fix's ellipse, stated error or Argos class, times an estimated "
    "factor of at least 1. GPS errors had their tails cut off, and wild GPS fixes were set aside."
)


def describe_states(summary: StatesSummary) -> list[str]:
    if "gap_steps" not in summary:
        return []
    is_flight = summary.get("decoded_by", summary["model"]) == "flight"
    return [*_steps(summary), *(_flight if is_flight else _movement)(summary)]


def _steps(summary: StatesSummary) -> Iterator[str]:
    step = length_of_time(summary["step_s"], 4)
    if paths := summary.get("drawn_paths"):
        yield (
            f"{WALK} We drew {paths} paths from its posterior, and took each fix's place from "
            "each of them in turn. The model of states was chosen and sampled on the first; its "
            "posterior was moved to the mode of each other one, and all were decoded and pooled "
            "(multiple imputation; McClintock 2017)."
        )
    if summary.get("on_real_fixes"):
        yield (
            f"Steps ran from one fix to another, about {step} later, and their lengths were scaled "
            "to that time. A longer interval was cut into parts of about one step, whose states "
            "were informed by the distance between its two fixes."
        )
    elif "on_real_fixes" in summary:
        yield (
            f"We placed the fixes on regular steps of {step}, and took interpolated points as "
            "measured."
        )
    else:
        yield f"We placed the fixes on regular steps of {step}."
    unless = (
        ", unless the tag was on a slower schedule or fell silent because the animal stayed put"
        if summary.get("follows_tag")
        else ""
    )
    yield f"We split tracks at gaps of over {summary['gap_steps']:g} steps{unless}."
    yield (
        f"We kept segments of at least {summary['min_steps']} steps, which gave "
        f"{summary['steps']:,} steps in {summary['segments']:,} "
        f"segment{'s' if summary['segments'] > 1 else ''}."
    )


def _flight(summary: StatesSummary) -> Iterator[str]:
    modes, priors = naming_of(summary).own, summary["priors"]
    # Only a model that chose its modes allows for wild altitudes, and an applied one has no preset.
    chose = priors.get("wild_share") or (
        "on_real_fixes" in summary and summary["spec"].get("preset") == "scaled"
    )
    error = (
        "the altitude error that the tag gave for each fix"
        if priors.get("use_tags_errors")
        else f"an altitude error of {priors['altitude_error_m']:.3g} m"
    )
    has_terrain = OROGRAPHIC in modes or (
        chose and summary["fixes_without_terrain"] < summary["account"]["kept"]
    )
    yield (
        f"We assigned them to {len(modes)} modes ({', '.join(modes)}) with "
        f"{'an extension of ' if chose else ''}the state-space model of Pirotta et al. (2018): "
        f"Weibull step lengths, wrapped Cauchy turns{', normal terrain' if has_terrain else ''} "
        f"and normal climbs, with {error}."
    )
    if chose:
        yield (
            "To the paper's modes we added flapping and slow movement, and then kept only those "
            "that improved the BIC and showed their mark: sustained climbing for thermals, and "
            "higher terrain for orographic flight. Any circling within a step, and any speed that "
            "the tag gave, also informed the modes. Where the ground was known, it was the "
            "altitudes' floor."
        )
    if isinstance(wild := priors.get("wild_share"), float) and wild:
        yield (
            f"We allowed for far larger errors in {wild:.1%} of the altitudes, by a mixture of "
            "normals whose weights were fixed before sampling."
        )


def _movement(summary: StatesSummary) -> Iterator[str]:
    spec = summary["spec"]
    yield (
        f"We assigned them to {len(naming_of(summary).own)} states with a hidden Markov model "
        f"(Langrock et al. 2012) of {listed(summary['measures'])}."
    )
    is_own_fit = "leans" in summary and not summary["reused_a_fit"]
    if is_own_fit and not any(map(spec.get, ("states", "state_name", "anchor"))):
        yield (
            "The data chose that number: we added states for as long as each differed in kind from "
            "the others, and the model predicted the steps clearly better."
        )
    elif is_own_fit and "-" in str(spec.get("states")):
        yield (
            f"Of {str(spec['states']).replace('-', ' to ')} states, that was the fewest that "
            "predicted held-out stretches about as well as the best."
        )
    if summary.get("leans"):
        yield "Within a state, the length of a step depended on that of the last one."
    if formulas := summary.get("mean_formulas"):
        yield f"Each state's mean followed {listed(formulas)}."
    if scatter_m := summary.get("scatter_m"):
        yield f"Fixes that stayed within {scatter_m:g} m counted as the scatter of the first state."
