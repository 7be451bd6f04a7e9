import numpy as np
import pytest

from analysis.hmm.estimation.modes import LocalMode
from analysis.inference.modes import Mode
from analysis.models.hidden_states.selection.multimodality import about_other_modes


def other(states, log_density):
    return LocalMode(Mode(np.empty(0), log_density), np.eye(3)[states].T, 20, np.empty(0), 0)


@pytest.mark.parametrize(
    ("states", "behind", "named", "doubts", "notes"),
    [
        ([0, 1, 1, 1], 2, False, 1, 0),
        ([0, 1, 1, 1], 50, False, 0, 1),
        ([1, 1, 2, 2], 2, False, 0, 0),
        ([1, 1, 2, 2], 2, True, 1, 0),
    ],
    ids=["close", "far behind", "only the empty state moves", "other flight modes"],
)
def test_only_a_close_rival_that_changes_the_states_is_doubt(states, behind, named, doubts, notes):
    best = other([0, 0, 1, 1], 0)
    rivalry = about_other_modes([best, other(states, -behind)], best.probabilities, named=named)
    assert (len(rivalry.doubts), len(rivalry.notes)) == (doubts, notes)


def test_a_rival_that_the_chains_visit_is_no_doubt():
    modes = [other([0] * 50 + [1] * 50, 0), other([0] * 42 + [1] * 58, -1)]
    both = (modes[0].probabilities + modes[1].probabilities) / 2
    assert about_other_modes(modes, modes[0].probabilities, named=False).doubts
    assert not about_other_modes(modes, both, named=False).doubts
