"""The formula that follows from answers to plain questions."""

import pandas as pd

from analysis.formulas import written
from analysis.survival.spec import SurvivalSpec

FEWEST_LEVELS = 3


def write_formula(spec: SurvivalSpec, columns: pd.DataFrame) -> str:
    """Frailties for animals and observations are added where the stays can support them."""
    animals, observations = columns["animal"].nunique(), columns["observation"].nunique()
    factors = [*spec.treatment, *["previous"] * spec.memory]
    terms = [f"transition * {written(name)}" for name in dict.fromkeys(factors)]
    terms = terms or ["0 + transition"]
    terms += [f"(1|{written(name)})" for name in spec.grouped_by if name != "animal"]
    if FEWEST_LEVELS <= animals <= len(columns) / 2:
        terms.append("(1|animal)")
        # An animal's own choices would otherwise pass for an effect of her treatment.
        between = [columns.groupby("animal")[name].nunique().max() == 1 for name in spec.treatment]
        if spec.own_choices or any(between):
            terms.append("(1|animal:transition)")
    if FEWEST_LEVELS <= observations <= len(columns) / 2 and observations > animals + 1:
        terms.append("(1|observation)")
    return " + ".join(dict.fromkeys(terms))
