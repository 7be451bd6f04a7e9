import numpy as np
import pytest

from analysis.hmm.estimation.modes import LocalMode
from analysis.inference.modes import Mode
from analysis.models.hidden_states.selection.multimodality import about_other_modes


def other(states, log_density):
    return LocalMode(Mode(np.empty(0), log_density), np.eye(3)[states].T, 20)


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
    rivalry = about_other_modes([other([0, 0, 1, 1], 0), other(states, -behind)], named=named)
    assert (len(rivalry.doubts), len(rivalry.notes)) == (doubts, notes)
