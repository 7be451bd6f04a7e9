"""Names for the kinds of array that the models pass around."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
# From a vector to a log density and its gradient.
LogDensity = Callable[[Floats], tuple[float, Floats]]
