"""Words for how a state turns, by the mean cosine of its turns."""

import numpy as np

WINDING = "winding"
_EDGES, _WORDS = [-0.25, 0.35, 0.75], ["doubling back", WINDING, "curving", "straight"]


def turning_in_words(cosine: float) -> str:
    return _WORDS[np.searchsorted(_EDGES, cosine)]
