import numpy as np


def assert_gradient(function, point, nudge=1e-6):
    """`function` gives a value and its gradient, which central differences must confirm."""
    differences = [
        (function(point + step)[0] - function(point - step)[0]) / (2 * nudge)
        for step in np.eye(len(point)) * nudge
    ]
    np.testing.assert_allclose(function(point)[1], differences, rtol=1e-5, atol=1e-4)
