"""Compiling numerical kernels with Numba, and the arithmetic that lets their loops vectorise."""

import math
from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from analysis.inference.disk_cache import DiskCache
from analysis.inference.fingerprints import fingerprint
from analysis.inference.numba_internals import BaseContext, Intrinsic, set_cache

Function = TypeVar("Function", bound=Callable[..., object])

_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_LOG_SERIES = tuple(2 / power for power in range(21, 0, -2))
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and let other chains' threads run meanwhile."""
    jitted = numba.njit(function, nogil=True, fastmath={"contract", "reassoc"}, error_model="numpy")
    # Not yet: the kernels that this one calls may be defined further down.
    set_cache(jitted, DiskCache(function.__name__, lambda: fingerprint(jitted)))
    return cast(Function, jitted)


def start_numba() -> None:
    """Does now what would delay the first kernel."""
    numba.njit(lambda: None)()


def inlined(function: Function) -> Function:
    # No "reassoc" here: reordering would undo the two-part reduction by ln 2.
    return cast(
        Function, numba.njit(forceinline=True, fastmath={"contract"}, error_model="numpy")(function)
    )


def _reinterpreting(source: numba.types.Type, target: numba.types.Type) -> Intrinsic:
    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: object, arguments: list[ir.Value]
    ) -> ir.Value:
        return builder.bitcast(arguments[0], context.get_value_type(target))

    return intrinsic(lambda typing_context, value: (target(source), generate))


_bits_of = _reinterpreting(numba.float64, numba.int64)
_float_of = _reinterpreting(numba.int64, numba.float64)


@inlined
def vector_exp(x: float) -> float:
    """exp(x) = 2^n exp(r), with x held to ±700. A call to the C library stops vectorising."""
    x = -700.0 if x < -700.0 else x
    x = 700.0 if x > 700.0 else x
    n = np.floor(x * (1 / math.log(2)) + 0.5)
    rest = x - n * _LN2_HIGH - n * _LN2_LOW
    series = 0.0
    for coefficient in _EXP_SERIES:
        series = series * rest + coefficient
    # Adding 2^52 leaves the whole number in the low bits, from where it shifts to the exponent.
    return float(series * _float_of(_bits_of(n + (1023 + 2.0**52)) << 52))


@inlined
def vector_log(x: float) -> float:
    """log(x) = n log 2 + 2 artanh((m - 1) / (m + 1)), for a positive, normal x = m 2^n."""
    bits = _bits_of(x)
    n = (bits - _ROOT_HALF_BITS) >> 52
    mantissa = _float_of(bits - (n << 52))
    ratio = (mantissa - 1) / (mantissa + 1)
    series = 0.0
    for coefficient in _LOG_SERIES:
        series = series * (ratio * ratio) + coefficient
    return float(np.int32(n) * math.log(2) + ratio * series)
