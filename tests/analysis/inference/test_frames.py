import numpy as np
import pytest
import scipy.optimize

from analysis.inference.frames import learn_frame


def learned(seed, size, draws):
    """A random normal's density, and the frame that some of its draws teach."""
    rng = np.random.default_rng(seed)
    root = np.eye(size) + rng.normal(size=(size, size)) / np.sqrt(8 * size)
    root *= np.exp(rng.normal(size=(size, 1)) / 2)
    centre, precision = rng.normal(size=size), np.linalg.inv(root @ root.T)

    def log_density(position):
        gradient = precision @ (centre - position)
        return gradient @ (position - centre) / 2, gradient

    positions = centre + rng.normal(size=(draws, size)) @ root.T
    return log_density, learn_frame(positions, (centre - positions) @ precision)


@pytest.mark.parametrize("seed", range(5))
def test_a_normal_becomes_the_standard_one(seed):
    log_density, frame = learned(seed, size=6, draws=300)
    y = np.random.default_rng(seed).normal(size=6)
    assert frame.of(log_density)(y)[1] == pytest.approx(-y, abs=0.15)
    assert frame.strain == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("draws", [8, 100], ids=["some coupled", "all coupled"])
def test_positions_and_gradients_go_there_and_back(draws):
    log_density, frame = learned(0, size=10, draws=draws)
    y, in_frame = np.random.default_rng(1).normal(size=10), frame.of(log_density)
    position, gradient = frame.position(y), in_frame(y)[1]
    assert frame.coordinates(position) == pytest.approx(y)
    assert frame.gradient_by_position(gradient[None])[0] == pytest.approx(log_density(position)[1])
    by_differences = scipy.optimize.approx_fprime(y, lambda at: in_frame(at)[0])
    assert gradient == pytest.approx(by_differences, abs=1e-4)
