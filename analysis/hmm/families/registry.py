"""The one list of families, which specs, kernels and saved models read."""

from analysis.hmm.families.family import Family, Use
from analysis.hmm.families.gamma import GAMMA
from analysis.hmm.families.lognormal import LOGNORMAL
from analysis.hmm.families.normal import NORMAL
from analysis.hmm.families.von_mises import VON_MISES
from analysis.hmm.families.weibull import WEIBULL
from analysis.hmm.families.wrapped_cauchy import WRAPPED_CAUCHY
from tracks import InputError

FAMILIES = [NORMAL, GAMMA, WEIBULL, LOGNORMAL, VON_MISES, WRAPPED_CAUCHY]


def register(family: Family) -> None:
    """Offer a family from another package."""
    if any(known.name == family.name for known in FAMILIES):
        raise ValueError(f"There is a family named '{family.name}' already.")
    if any((use == "turn") != (family.support == "circle") for use in family.uses):
        raise ValueError("Turns need a family on the circle, and such a family suits only turns.")
    FAMILIES.append(family)


def names_for(use: Use) -> tuple[str, ...]:
    """The families that may be put to this use, by name, in the list's order."""
    return tuple(family.name for family in FAMILIES if use in family.uses)


def family_named(name: str) -> Family:
    """Raises `InputError` if no such family is listed, as when its plug-in is not loaded."""
    for family in FAMILIES:
        if family.name == name:
            return family
    raise InputError(f"There is no family '{name}' here. Load the plug-in that provides it.")
