"""The numbers of the correlated random walk's priors, and the names of its parameters."""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.inference.compiled import CompiledModel
from analysis.inference.parts import Part
from analysis.models.path.walks import Walks

ACTIVITY_SD = 1.0
# In usual intervals.
_USUAL_PERSISTENCE, _LEAST_PERSISTENCE = 3, 1 / 8
# Of the log of a squared factor less 1: what errors of one source share, and each one's own.
_SOURCE_SD, _OWN_SD = 1.5, 1.0
_SLOWEST_M_S, _CRUDE_OVER = 1e-4, 4


def compile_model(walks: Walks) -> CompiledModel:
    """Its vector has the likelihood's `Parameters`, and then what `labels` names."""
    animals, factors = len(walks.animals), walks.errors.factors
    log_usual = np.log(walks.usual_s.mean())
    constants = {
        "expected": [np.log(crude_speed(walks)), log_usual + np.log(_USUAL_PERSISTENCE)],
        "owners": walks.spell_animals.astype(int),
        "memories": walks.spell_memories,
        "precisions": 1 / (1 - walks.spell_memories**2) / ACTIVITY_SD**2,
        "shortest": np.log(walks.usual_s * _LEAST_PERSISTENCE),
        "log_usual": log_usual,
        "root": _root_of_errors(factors),
        "excess": np.log(factors["expected"] ** 2 - 1),
    }
    shapes = {
        "population": (2,),
        "own": (2, animals),
        "errors": (len(factors),),
        "activities": (len(walks.spell_memories),),
    }
    return CompiledModel([Part("analysis.models.path.graph:walk", constants, shapes)])


def labels(walks: Walks) -> pd.DataFrame:
    """Of the end of the model's vector, which has their logs."""
    names = ("usual_speed_m_s", "persistence_s")
    rows = [(name, animal) for name in names for animal in walks.animals]
    rows += [(f"population_{name}", "all") for name in names]
    rows += [("error_factor", name) for name in walks.errors.names()]
    return pd.DataFrame(rows, columns=["parameter", "level"]).assign(free=True)


def activity_precision(memories: Floats) -> Floats:
    """Of the activities' prior, as the upper bands of a tridiagonal matrix."""
    own = 1 / (1 - memories**2) / ACTIVITY_SD**2
    return np.array([-own * memories, own + np.append((own * memories**2)[1:], 0)])


def _root_of_errors(factors: pd.DataFrame) -> Floats:
    """A class with few fixes leans on the others of its source and axis."""
    kinds = factors.groupby(["source", "axis"]).ngroup().to_numpy()
    shared = _SOURCE_SD**2 * (kinds[:, None] == kinds)
    return np.asarray(np.linalg.cholesky(shared + _OWN_SD**2 * np.eye(len(kinds))))


def crude_speed(walks: Walks) -> float:
    """Over a few fixes at a time, so that their errors count for less."""
    walk, places, over = walks.walk, walks.plane.places, _CRUDE_OVER
    while over > 1 and not (walk[over:] == walk[:-over]).any():
        over -= 1
    seconds = walks.clock_s[over:] - walks.clock_s[:-over]
    usable = (walk[over:] == walk[:-over]) & (seconds > 0)
    metres = np.hypot(*(places[over:] - places[:-over]).T)
    return max(float(np.median(metres[usable] / seconds[usable])), _SLOWEST_M_S)
