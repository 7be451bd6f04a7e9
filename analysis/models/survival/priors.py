"""Proper priors, scaled to the data, for every parameter of a survival model."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.sparse
from pydantic import Field, PositiveFloat, ValidationError

from analysis.core.arrays import Floats
from analysis.models.survival.hazards.shapes import Shape
from analysis.models.survival.interactions import shrinking_root
from analysis.models.survival.spec import OUTCOMES
from analysis.models.survival.stays.cells import Cells
from analysis.models.survival.stays.table import Stays
from analysis.regression.mixed.predictor import Predictor
from analysis.regression.mixed.problem import MixedPriors, Variance, prior_root
from tracks import InputError
from tracks.errors import describe_invalid, quoted
from tracks.settings import Frozen

_LEAST_SPREAD = 2.5
_GUARD_SCALE, _GUARD_DEGREES = 0.05, 0.5
_SCALED, _NONE = "scaled", "none"


class _Choices(Frozen):
    """Whatever is unset is scaled to the data."""

    coefficient_mean: float | None = Field(None, title="Mean of every coefficient")
    coefficient_sd: PositiveFloat | None = Field(None, title="SD of every coefficient")
    log_shape_sd: PositiveFloat = Field(0.75, title="SD of the log shape, about 0")
    frailty_scale: PositiveFloat | None = Field(
        None, title="Scale of the half Student t on SDs; scaled, it is 1 for an intercept"
    )
    frailty_degrees: PositiveFloat = Field(3, title="Its degrees of freedom")
    correlation_eta: PositiveFloat = Field(2, title="Shape of the LKJ prior on correlations")
    sd_spread: PositiveFloat | None = Field(
        0.5,
        title="SD of the logs of one grouping's SDs for each transition; none leaves them apart",
    )
    interaction_scale: PositiveFloat | None = Field(
        0.5, title="Scale of the Student t on interactions with the transition; none for a normal"
    )


def scale_priors(
    stays: Stays, cells: Cells, shape: Shape, changes: Sequence[str]
) -> tuple[MixedPriors, pd.DataFrame]:
    """Centre each transition on the others from its state, so that rare ones lean on them.

    The table's `value` is written as a change to it would be.
    """
    exits, design = stays.transitions, cells.predictor.fixed
    chosen, own = _parse(changes, design.names)
    time_at_risk_s = exits["risk"].map(stays.table.groupby("risk")["duration_s"].sum())
    floor_s = stays.table["duration_s"].mean() * 1e-3
    crude = np.log(np.maximum(time_at_risk_s / exits["count"].clip(lower=0.5), floor_s))
    centres = crude.groupby(exits["from"]).transform("mean")
    # Below shape 1, rare exits lie further from common ones than their crude rates suggest.
    spread = max(_LEAST_SPREAD, 2 * float(np.sqrt(((crude - centres) ** 2).mean())))
    matrix = cells.by_exit.rows[:, : len(design.names)][cells.by_exit.index]
    gram = (matrix.T @ matrix).toarray()
    # Interactions start from zero, also where the data leave some of them undetermined.
    gram += np.diag(1e-6 * gram.diagonal().mean() * design.interactions())

    def project(by_transition: pd.Series) -> Floats:
        target = matrix.T @ by_transition.to_numpy()[cells.transition]
        return np.asarray(np.linalg.solve(gram, target), float)

    means = project(centres)
    sds = spread * design.leverage * np.where(design.interactions(), 0.5, 1)
    if chosen.coefficient_mean is not None:
        means[:] = chosen.coefficient_mean
    sds[:] = chosen.coefficient_sd or sds
    for name, values in own.items():
        means[design.names.index(name)], sds[design.names.index(name)] = values
    root, heavy_rows = prior_root(design, sds), list[int]()
    if own or chosen.coefficient_sd:
        root = scipy.sparse.diags_array(1 / sds)
    elif chosen.interaction_scale:
        root, heavy_rows = shrinking_root(design, sds, exits, chosen.interaction_scale)
    roots = [root, shape.prior_root(chosen.log_shape_sd)]
    variances = cells.predictor.variances(chosen.frailty_scale, OUTCOMES)
    if not chosen.frailty_scale:
        variances = _with_guards_flat(variances, cells.predictor)
    priors = MixedPriors(
        project(crude),
        np.r_[means, np.zeros(roots[1].shape[1])],
        scipy.sparse.block_diag(roots, format="csr"),
        variances + shape.variances(len(variances)),
        chosen.frailty_degrees,
        chosen.correlation_eta,
        chosen.sd_spread,
        heavy_rows,
    )
    shrunk = {design.names[at] for at in root[heavy_rows].indices} if heavy_rows else set()
    rows = []
    for name, value in chosen:
        field = _Choices.model_fields[name]
        unset = _SCALED if field.default is None else _NONE
        rows.append((name, unset if value is None else f"{value:g}", field.title))
    rows += [
        (name, f"{mean:z.4g},{sd:.3g}", "Mean and SD of this coefficient")
        for name, mean, sd in zip(design.names, means.round(9), sds, strict=True)
        if name not in shrunk
    ]
    return priors, pd.DataFrame(rows, columns=["prior", "value", "meaning"])


def _with_guards_flat(variances: list[Variance], predictor: Predictor) -> list[Variance]:
    """Drifts and responses to a number guard a contrast, and are often absent.

    A prior that is nearly flat on the SD itself would widen every interval for each of them.
    """
    guards = [it for it in predictor.curves if it.smooth.is_drift]
    names = {name for part in guards for name in part.sd_names}
    for groups in predictor.groups:
        if [[it.function for it in term] for term in groups.grouping.terms] == [["scale"]]:
            names.update(groups.sd_names)
    return [
        it._replace(scale=_GUARD_SCALE, degrees=_GUARD_DEGREES) if it.name in names else it
        for it in variances
    ]


def _parse(changes: Sequence[str], names: list[str]) -> tuple[_Choices, dict[str, list[float]]]:
    general, own = {}, {}
    for change in changes:
        name, _, text = (part.strip() for part in change.rpartition("="))
        if name in _Choices.model_fields:
            general[name] = None if text in (_SCALED, _NONE) else text
        elif name not in names:
            known = quoted([*_Choices.model_fields, *names], 20)
            raise InputError(f"There is no prior '{name}'. Use one of {known}.")
        else:
            numbers = pd.to_numeric(re.split(" *, *", text), errors="coerce")
            if len(numbers) != 2 or not (np.isfinite(numbers).all() and numbers[1] > 0):
                raise InputError(f"Give {name} a mean and a positive SD, such as {name}=0,1.")
            own[name] = list(numbers)
    try:
        return _Choices.model_validate(general), own
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from error
