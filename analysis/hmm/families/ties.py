"""States that are tied to the same parameters can share a kernel's costly terms."""

from analysis.core.arrays import Floats
from analysis.inference.kernels import kernel


@kernel
def first_tied(parameters: Floats, state: int) -> int:
    """The first state with the same column of `parameters`, which has shape (rows, states)."""
    for other in range(state):
        same = True
        for row in range(len(parameters)):
            same &= parameters[row, other] == parameters[row, state]
        if same:
            return other
    return state
