"""Judging a model on data that it was not given. Each fold is fitted at its mode, not sampled."""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.core.cores import in_threads
from analysis.hmm.estimation.modes import LaplaceApproximation
from analysis.hmm.likelihood import Likelihood
from analysis.hmm.streams import select

_FOLDS, _SETS = 5, 40
_SHORTEST_PIECE, _LONGEST_PIECE = 10, 500


def held_out_scores(laplace: LaplaceApproximation) -> Floats:
    """The log-likelihood of up to 40 sets of stretches, each under a fit that left it out."""
    setup = laplace.setup
    pieces = setup.pieces(int(np.clip(len(setup.steps) // _SETS, _SHORTEST_PIECE, _LONGEST_PIECE)))
    sets = pieces % _SETS
    kept = (np.where(sets % _FOLDS == fold, -1, pieces) for fold in range(_FOLDS))
    fits = in_threads(laplace.refit, (select(setup.streams, own) for own in kept if own.max() >= 0))
    return np.array(
        [
            Likelihood(setup, select(setup.streams, np.where(sets == at, pieces, -1)))(
                fits[at % _FOLDS]
            )[0]
            for at in range(sets.max() + 1)
        ]
    )


def held_out_states(laplace: LaplaceApproximation, labelled: pd.Series) -> tuple[Floats, str]:
    """Each labelled step's chance of each state with its label hidden, and what was hidden."""
    setup = laplace.setup
    animals = pd.factorize(setup.steps["animal"].where(labelled))[0]
    by_animal = animals.max() >= 2
    folds = (
        animals % _FOLDS
        if by_animal
        else ((labelled.cumsum() - 1) * _FOLDS // labelled.sum()).to_numpy()
    )
    states = np.zeros((len(folds), setup.switching.states))
    for fold in np.unique(folds[labelled]):
        streams = setup.streams._replace(hints=np.where(folds == fold, 0.0, setup.streams.hints))
        probabilities = Likelihood(setup, streams).probabilities(laplace.refit(streams))
        states[folds == fold] = probabilities.T[folds == fold]
    return states, "animals" if by_animal else "stretches"
