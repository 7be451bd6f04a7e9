import math

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from analysis.inference.kernels import vector_exp, vector_log
from analysis.inference.sparse import add_transposed, multiply, to_rows


@given(st.floats(-700, 700))
def test_exp_agrees_with_the_c_library(x):
    assert vector_exp(x) == pytest.approx(math.exp(x), rel=1e-14, abs=0)


@given(st.floats(1e-300, 1e300))
def test_log_agrees_with_the_c_library(x):
    assert vector_log(x) == pytest.approx(math.log(x), rel=1e-14, abs=1e-16)


def test_exp_stays_finite_and_positive_beyond_its_range():
    assert 0 < vector_exp(-1e9) < 1e-300 < 1e300 < vector_exp(1e9) < math.inf


@given(st.integers(0, 1000))
def test_sparse_products_agree_with_scipy(seed):
    rng = np.random.default_rng(seed)
    matrix = scipy.sparse.random_array((9, 6), density=0.4, rng=rng, format="csr")
    x, y, total = rng.normal(size=6), rng.normal(size=4), np.ones(6)
    np.testing.assert_allclose(multiply(to_rows(matrix), x, 2, 6), matrix[2:6] @ x, atol=1e-14)
    add_transposed(total, to_rows(matrix), y, 2)
    np.testing.assert_allclose(total, 1 + matrix[2:6].T @ y)
