"""Digests of whatever Numba bakes into compiled code, the same in every process.

They are taken from the code in memory, since its files may have changed since they were imported.
"""

import enum
import hashlib
import os
import sys
from importlib.metadata import version
from types import CodeType, FunctionType, ModuleType

import numpy as np

from analysis.inference.numba_internals import BaseTuple, Dispatcher, Intrinsic, definition_of

_LIBRARIES = ("llvmlite", "numba", "numpy", "pymc", "pytensor", "scipy")

TOOLCHAIN = (
    sys.version,
    [(name, version(name)) for name in _LIBRARIES],
    sorted(setting for setting in os.environ.items() if setting[0].startswith("NUMBA_")),
)


def digest(*parts: object) -> str:
    """The first 32 hexadecimal digits of the SHA-256 of the parts' `repr`."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def fingerprint(value: object) -> str:
    """Of a kernel, it covers the kernels and constants that it uses, in whichever file."""
    return digest(_describe(value, seen=set()))


def _describe(value: object, seen: set[FunctionType]) -> object:
    if isinstance(value, Dispatcher):
        return _describe([value.py_func, *sorted(value.targetoptions.items())], seen)
    if isinstance(value, Intrinsic):
        return _describe(definition_of(value), seen)
    if isinstance(value, FunctionType):
        return _describe_function(value, seen)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, value.co_varnames, _describe(value.co_consts, seen)
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, BaseTuple):
        # The name of a tuple's type leaves out the order of its fields.
        return _describe([getattr(value, "instance_class", None), *value.types], seen)
    if isinstance(value, enum.EnumType):
        return repr(value), list(value.__members__.items())
    if isinstance(value, type):
        return repr(value), getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", None), [_describe(item, seen) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return value.dtype.descr, value.shape, value.tobytes()
    return repr(value)


def _describe_function(function: FunctionType, seen: set[FunctionType]) -> object:
    name = function.__module__, function.__qualname__
    if function in seen or _is_library(function.__module__):
        return name
    seen.add(function)
    used = _look_up(_names_in(function.__code__), function.__globals__, searched=set())
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return name, _describe([function.__code__, function.__defaults__, enclosed, used], seen)


def _names_in(code: CodeType) -> list[str]:
    names = list(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _names_in(constant)
    return names


def _look_up(
    names: list[str], namespace: dict[str, object], searched: set[str]
) -> list[tuple[str, object]]:
    """What the names may stand for, here or as attributes of our modules."""
    found = [(name, namespace[name]) for name in names if name in namespace]
    for _, value in list(found):
        if not isinstance(value, ModuleType) or _is_library(value.__name__):
            continue
        if value.__name__ not in searched:
            searched.add(value.__name__)
            found += _look_up(names, vars(value), searched)
    return found


def _is_library(module: str) -> bool:
    """Whether its version says all about it."""
    package = module.partition(".")[0]
    return package in _LIBRARIES or package in sys.stdlib_module_names
