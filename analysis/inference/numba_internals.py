"""All that is used of Numba beyond its public API. Check each before raising its version bound."""

import builtins
import uuid
from collections.abc import Callable
from types import FunctionType

from llvmlite import ir
from numba import types
from numba.core import dispatcher, serialize
from numba.core.base import BaseContext
from numba.core.bytecode import FunctionIdentity
from numba.core.caching import FunctionCache, NullCache
from numba.core.codegen import Codegen
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.environment import Environment
from numba.core.extending import _Intrinsic as Intrinsic
from numba.core.types.containers import BaseTuple
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.extending import intrinsic

__all__ = [
    "BaseContext",
    "BaseTuple",
    "Codegen",
    "CompileResult",
    "Dispatcher",
    "Intrinsic",
    "NullCache",
    "borrowed",
    "choose_caches_by",
    "definition_of",
    "rebuild",
    "serialised",
    "set_cache",
    "tuple_setitem",
]

# Numba numbers its symbols from 1 in each process. Two functions of one name, compiled by two
# workers, could then share a symbol, and whoever loaded both would call the wrong one.
FunctionIdentity._unique_ids = iter(lambda: uuid.uuid4().int, None)


def set_cache(function: Dispatcher, cache: NullCache) -> None:
    """Replaces the object through which a compiled function loads and saves its code."""
    function._cache = cache


def choose_caches_by(choose: Callable[[FunctionType], NullCache | None]) -> None:
    """For functions that others compile with `cache=True`. None leaves one in Numba's own."""
    dispatcher.FunctionCache = lambda function: choose(function) or FunctionCache(function)


def definition_of(function: Intrinsic) -> object:
    """The Python function that an intrinsic was made from."""
    return function._defn


@intrinsic  # type: ignore[untyped-decorator]
def borrowed(typing_context: object, array: types.Array) -> tuple[object, object]:
    """In a kernel, a view whose references are not counted. It must not outlive the array."""

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: object, arguments: list[ir.Value]
    ) -> ir.Value:
        view = context.make_array(array)(context, builder, value=arguments[0])
        view.meminfo = view.meminfo.type(None)
        return view._getvalue()

    return array(array), generate


def serialised(compiled: CompileResult) -> bytes:
    """A pickle of the parts that `rebuild` takes."""
    *parts, environments = compiled._reduce()
    return bytes(serialize.dumps((*parts, tuple(map(_without_globals, environments)))))


def _without_globals(environment: Environment) -> Environment:
    """Compiled callees never read theirs, and loading them would import all of PyTensor."""
    bare = Environment(vars(builtins))
    bare.consts[:], bare.env_name = environment.consts, environment.env_name
    return bare


def rebuild(context: BaseContext, parts: tuple[object, ...]) -> CompileResult:
    """A compiled function, back from the parts to which Numba reduced it for storage."""
    return CompileResult._rebuild(context, *parts)
