"""A study's design in plain words."""

import numpy as np

from analysis.regression.study.design import ANIMAL, FEWEST_LEVELS, StudyDesign, Treatment
from analysis.regression.study.partitions import Key
from analysis.regression.variables import in_natural_order
from tracks.errors import quoted
from tracks.reading.names import words

_NUMBERING = ("id", "no", "nr", "num", "number", "name", "code")
_MOST_LEVELS_LISTED = 6


def noun(key: Key, count: int = 2) -> str:
    """What a grouping's levels are called: pens for `PenID`, and days for a track's dates."""
    name = "_".join(part for part in words(key[0]) if part not in _NUMBERING) if key else "spell"
    if key[1:] == ("date",):
        name = "day"
    if not (name.isascii() and name.isalpha()):
        return f"{'level' if count == 1 else 'levels'} of '{key[0]}'"
    if count == 1:
        return name
    if name.endswith("y") and name[-2:-1] not in "aeiou":
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")


def counted(key: Key, count: int) -> str:
    """A number of a grouping's levels in words, such as "1 pen" or "6 pens"."""
    return f"{count:,} {noun(key, count)}"


def describe(design: StudyDesign) -> list[str]:
    """Such as: 48 animals in 6 pens; diet varies between pens, so there are 3 replicates."""
    parts, watch = design.partitions, (design.observation,)
    opening = counted(ANIMAL, parts.count(ANIMAL))
    units = [
        each.unit
        for each in design.treatments.values()
        if each.unit not in ((), ANIMAL) and parts.count((each.name,)) > 1
    ]
    pens = parts.distinct([key for key in design.enclosures + units if parts.fixes(ANIMAL, key)])
    # Pens that are numbered afresh are counted once, as combinations.
    pens = [key for key in pens if not any(len(it) > len(key) and it[0] == key[0] for it in pens)]
    if pens:
        opening += " in " + " and ".join(counted(key, _count_known(design, key)) for key in pens)
    others = [key for key in design.groupings if len(key) == 1 and not parts.fixes(ANIMAL, key)]
    if others := sorted(others, key=lambda key: key != watch):
        opening += ", with " + " and ".join(counted(key, parts.count(key)) for key in others)
    first, *rest = [_replication(design, each) for each in design.treatments.values()] or [""]
    sentences = [f"{opening}; {first}." if first else f"{opening}.", *(f"And {it}." for it in rest)]
    if ANIMAL[0] in design.treatments:
        sentences.append("The comparisons are of these very animals, and of no others.")
    elif parts.count(ANIMAL) < FEWEST_LEVELS:
        sentences.append(
            "That is too few to learn how animals differ, so the answers are about "
            f"{'this animal' if parts.count(ANIMAL) == 1 else 'these animals'} alone."
        )
    for each in design.treatments.values():
        if each.drifts:
            sentences.append(
                f"As {each.name} changes slowly over the study, it is judged against slow changes "
                "of behaviour that have other causes."
            )
        sentences += _about_the_unit(design, each)
    return sentences + confounded(design)


def _count_known(design: StudyDesign, key: Key) -> int:
    return len(np.unique(design.partitions.codes(key)[design.partitions.known(key)]))


def _about_the_unit(design: StudyDesign, treatment: Treatment) -> list[str]:
    parts, unit, sentences = design.partitions, treatment.unit, []
    known = parts.known(unit)
    labels = len(np.unique(parts.codes(unit[:1])[known]))
    if parts.fixes(ANIMAL, unit) and _count_known(design, unit) > labels:
        sentences.append(
            f"The same {unit[0]} appears with several values of {unit[1]}. Whether {noun(unit)} "
            f"are numbered afresh or hold them all, each combination counts as one {noun(unit, 1)}."
        )
    if lacking := len(np.unique(parts.codes(ANIMAL)[~known])):
        sentences.append(
            f"The {unit[0]} is blank for {counted(ANIMAL, lacking)}, and is not counted."
        )
    return sentences


def confounded(design: StudyDesign) -> list[str]:
    """A sentence for each replicated treatment with which another column changes exactly."""
    return [
        f"{quoted(each.twins)} changes exactly with {each.name}, so an effect of one is equally "
        "an effect of the other."
        for each in design.treatments.values()
        if each.twins and each.replicated()
    ]


def _replication(design: StudyDesign, treatment: Treatment) -> str:
    name, unit = treatment.name, treatment.unit
    if design.partitions.count((name,)) == 1:
        return f"{name} does not vary"
    if unit and design.partitions.same(unit, (name,)) and unit[0] == name:
        return f"each {noun(unit, 1)} is its own only replicate"
    is_fixed = bool(unit) and design.partitions.fixes(unit, (name,))
    where = f"between {noun(unit)}" if is_fixed else f"within {noun(unit or ANIMAL)}"
    if not unit:
        where += ", in spells"
    counts = treatment.replicates
    if treatment.is_number:
        return f"{name} varies {where}, so there are {counts['']:,} replicates"
    fewest, most = min(counts.values()), max(counts.values())
    if fewest == most:
        amount = "is 1 replicate" if most == 1 else f"are {most:,} replicates"
        return f"{name} varies {where}, so there {amount} of each"
    if len(counts) > _MOST_LEVELS_LISTED:
        return f"{name} varies {where}, so there are {fewest:,} to {most:,} replicates of each"
    listed = ", ".join(f"{counts[level]:,} of {level}" for level in in_natural_order(counts))
    return f"{name} varies {where}, so its replicates are {listed}"


def replicates_of(design: StudyDesign, treatment: Treatment, level: str, versus: str) -> str:
    """What a contrast rests on, such as: 3 pens against 3."""
    if treatment.is_number:
        return counted(treatment.unit, treatment.replicates[""])
    own, other = (treatment.replicates.get(each, 0) for each in (level, versus))
    is_paired = treatment.unit and not design.partitions.fixes(treatment.unit, (treatment.name,))
    if is_paired and own == other:
        return f"{counted(treatment.unit, own)} with both"
    return f"{counted(treatment.unit, own)} against {other:,}"


def unreplicated(treatment: Treatment) -> str:
    """Why nothing is said of a treatment that lacks replicates."""
    name, units = treatment.name, noun(treatment.unit)
    if len(treatment.replicates) == 1 and not treatment.is_number:
        return f"Nothing can be said about {name}: it has only one value in these data."
    if treatment.unit == (name,):
        return (
            f"No difference between {units} is named: each is one unit, with no replicate. If "
            f"{name} names a treatment, correct its kind to category."
        )
    return (
        f"Nothing can be said about {name}: it has too few {units} for each value, so its effect "
        f"cannot be told from the ordinary differences between {units}."
    )


def ignored(treatment: Treatment) -> str:
    """Why a typed formula names no effect of a treatment."""
    lack = f"the variation between {noun(treatment.unit)}, which are its replicates"
    if treatment.drifts:
        lack += ", or for slow changes over the study"
    return (
        f"No effect of {treatment.name} is named, because the formula does not allow in full for "
        f"{lack}. Its intervals may be too narrow. Name it as the treatment, with no formula."
    )
