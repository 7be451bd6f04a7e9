"""A design as a formula's random effects, and whether a typed formula allows for a design."""

from collections.abc import Collection, Iterable

from analysis.regression.formulas import Formula, Grouping, columns_of, written
from analysis.regression.study.design import StudyDesign, Treatment
from analysis.regression.study.drift import STUDY_DAY
from analysis.regression.study.partitions import Key


def written_key(key: Iterable[str]) -> str:
    """A grouping as a formula has it, such as pen:date, with backticks where a name needs them."""
    return ":".join(map(written, key))


def random_terms(design: StudyDesign) -> list[str]:
    """For a model with a predictor of its own for each state or switch."""
    terms = [f"(1|{written_key(key)})" for key in design.groupings]
    terms += [f"(0 + scale({written(name)})|{written_key(key)})" for name, key in design.slopes]
    if design.drifts:
        terms.append(f"drift({STUDY_DAY})")
    return terms


def fixed_columns(formula: Formula, outcomes: Collection[str] = ()) -> list[str]:
    """Those whose effects a formula asks for. `outcomes` name what is modelled, not a cause."""
    return [name for name in columns_of(formula.terms) if name not in outcomes]


def allows_for(
    formula: Formula, design: StudyDesign, treatment: Treatment, outcomes: Collection[str] = ()
) -> bool:
    """Whether a formula judges a treatment against the variation of its own level.

    Where its effect may differ between `outcomes`, such as transitions, so must that level's.
    """
    if treatment.drifts and not any(smooth.is_drift for smooth in formula.smooths):
        return False
    with_it = [term for term in formula.terms if treatment.name in columns_of([term])]
    partners = set(columns_of(with_it)).intersection(outcomes)

    def serves(grouping: Grouping, level: Key) -> bool:
        by, slopes = columns_of([grouping.by]), columns_of(grouping.terms)
        own = {*by, *slopes}.intersection(outcomes)
        if partners and "transition" not in own and not own.issuperset(partners):
            return False
        key = tuple(name for name in by if name not in outcomes)
        responds = treatment.name in slopes
        if treatment.is_number:
            is_fixed = design.partitions.fixes(level, (treatment.name,))
            return design.partitions.same(key, level) and (responds or is_fixed)
        return design.partitions.same((*key, treatment.name) if responds else key, level)

    # A level with one row to a unit has no variation but that of the rows themselves.
    rows = len(design.partitions.columns)
    if not treatment.levels or design.partitions.count(treatment.levels[0]) > rows / 2:
        return True
    return any(serves(each, level) for each in formula.groupings for level in treatment.levels)
