"""The names that models give to states, columns and terms, as a person would write them."""

import re
from collections.abc import Sequence

from analysis.models.flight.states import ALL_STATES

_WORDS = {
    **{mode: mode.replace("_", " ") for mode in ALL_STATES if "_" in mode},
    "any_flight": "all flight",
    "at_home": "at home",
    "day_of_year": "day of the year",
    "distance_from_home_km": "distance from home (km)",
    "height_above_ground_m": "height above the ground (m)",
    "time_of_day": "time of day",
    "climb_m": "climb",
    "climb_sd_m": "SD of the climb",
    "step_m": "step length",
    "step_mean_m": "mean step",
    "step_scale_m": "scale of the steps",
    "step_sd_m": "SD of the steps",
    "step_shape": "shape of the steps",
    "turn_concentration": "concentration of turns",
    "turn_mean_rad": "mean turn",
    "turn_rad": "turn",
}
_CODE_NAME = re.compile(rf"\b(?:{'|'.join(_WORDS)}|state_\d)\b")
_LEVEL = re.compile(r"(?:\btransition)?\[([^\]]*)\]")
# Any but that of a time of day.
_COLON = re.compile(r"(?<!\b\d\d): ?|:(?!\d\d\b) ?")


def in_words(text: str, states: Sequence[str] = ()) -> str:
    """Whatever users named themselves stays as they wrote it. Two `states` get an arrow."""
    if states and ">" in text:
        names = "|".join(map(re.escape, states))
        text = re.sub(f"({names})>(?={names})", r"\1 → ", text)
    return _CODE_NAME.sub(lambda name: _WORDS.get(name[0], name[0].replace("_", " ")), text)


def term_in_words(term: str) -> str:
    """`transition[A>C]:previous[C]` becomes `A → C, previous C`."""
    text = _COLON.sub(", ", _LEVEL.sub(r" \1", term)).replace("~", " with ")
    text = re.sub(r"(?<=\S)>(?=\S)", " → ", text).replace("Intercept", "baseline")
    return in_words(" ".join(text.split()).replace("( ", "("))
