"""Hands a call to the compiled library, and waits for it."""

import atexit
import dataclasses
import datetime
import decimal
import itertools
import numbers
import os
import weakref
from collections.abc import Callable, Mapping
from operator import itemgetter
from typing import Any, NoReturn, TypeVar

import numpy as np
import numpy.typing as npt

from . import _core
from ._device import like_arguments
from ._keywords import check_keywords
from ._verdict import present

Array = npt.NDArray[Any]
ArrayLike = npt.ArrayLike
Path = str | os.PathLike[str]
Date = str | datetime.date | np.datetime64
Result = TypeVar("Result")

_READ_IN_PLACE = frozenset(map(np.dtype, ["i2", "f4", "f8", "c8", "c16"]))

atexit.register(_core.shut_down)


class Fields(dict[str, object]):
    """A nested record that has no class of its own."""


def _has_mask(value: object, depth: int = 4) -> bool:
    """NumPy drops the masks of arrays that are in a list."""
    if isinstance(value, list | tuple) and depth > 0:
        kinds = tuple(set(map(type, value)))
        may_have = any(issubclass(kind, list | tuple | np.ma.MaskedArray) for kind in kinds)
        return may_have and any(_has_mask(item, depth - 1) for item in value)
    return isinstance(value, np.ma.MaskedArray) and bool(np.ma.is_masked(value))


def _unboxed(objects: Array, name: str) -> Array:
    """Numbers that are Python objects, as pandas' nullable columns give them."""
    kinds = set(map(type, objects.flat))
    for kind in kinds:
        if not issubclass(kind, numbers.Number | decimal.Decimal | np.bool_):
            raise ValueError(f"pairfold: {name} must be numeric, but holds a {kind.__name__}")
    is_complex = any(issubclass(kind, complex | np.complexfloating) for kind in kinds)
    try:
        return objects.astype(complex if is_complex else float)
    except OverflowError as error:
        raise ValueError(f"pairfold: {name} has an {error}") from None


def as_array(value: object, name: str) -> Array:
    """An array that the library can read: the caller's own, if its type allows that."""
    if not isinstance(value, np.ndarray) and hasattr(value, "__dlpack__"):
        return value  # type: ignore[return-value]
    if _has_mask(value):
        raise ValueError(f"pairfold: {name} has masked elements")
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise ValueError(f"pairfold: {name} is not an array: {error}") from None
    if array.dtype.kind == "O":
        array = _unboxed(array, name)
    if array.dtype.kind not in "biufc":
        raise ValueError(f"pairfold: {name} must be numeric, not {array.dtype}")
    dtype = array.dtype.newbyteorder("=")
    if dtype not in _READ_IN_PLACE:
        dtype = np.dtype("c16" if dtype.kind == "c" else "f8")
    regular = array.flags.aligned and all(step % array.itemsize == 0 for step in array.strides)
    return array if array.dtype == dtype and regular else array.astype(dtype, order="C")


def _encoded(value: object, name: str) -> object:
    if isinstance(value, str | os.PathLike):
        return os.fsencode(value)
    if isinstance(value, datetime.date | np.datetime64):
        return str(value).encode()
    if isinstance(value, Fields):
        return [_record(value)]
    if isinstance(value, Plan):
        return np.asarray(float(value._handle))
    if dataclasses.is_dataclass(value):
        return [_record(vars(value))]
    if isinstance(value, list | tuple) and value:
        if all(isinstance(item, str) for item in value):
            return tuple(map(os.fsencode, value))
        if all(map(dataclasses.is_dataclass, value)):
            return [_record(vars(item)) for item in value]
    return as_array(value, name)


def _record(arguments: Mapping[str, object]) -> dict[str, object]:
    renamed = {"self": "handle", "lambda_": "lambda"}
    return {
        renamed.get(name, name): _encoded(value, name)
        for name, value in arguments.items()
        if value is not None
    }


def call(
    operation: str, arguments: Mapping[str, Any], shape: Callable[[dict[str, Any]], Result]
) -> Result:
    """Runs an operation, and returns its results as `shape` makes them.

    Arguments that are None are left out. Those under "options" are a function's keywords.
    """
    given = dict(arguments)
    if "options" in given:
        check_keywords(operation, given["options"])
        given |= given.pop("options")
    running = _core.AsyncCall(operation, _record(given))
    try:
        # Waiting here, and not in C++, frees the GIL and lets Ctrl-C through.
        os.read(running.descriptor(), 1)
    except BaseException:
        running.cancel()
        os.read(running.descriptor(), 1)  # as it may still be reading the caller's arrays
        raise
    nested = (value.values() for value in given.values() if isinstance(value, Fields))
    results = like_arguments(running.result(), itertools.chain(given.values(), *nested))
    verdicts = results.pop("verdict", [])
    result = shape(results)
    for verdict in verdicts:
        present(verdict, result)
    return result


def call_for(result: str, operation: str, arguments: Mapping[str, Any]) -> Array:
    """Runs an operation that has one array as its result."""
    array: Array = call(operation, arguments, itemgetter(result))
    return array


def call_into(kind: Callable[..., Result], operation: str, arguments: Mapping[str, Any]) -> Result:
    """Runs an operation whose results are the fields of a class."""
    return call(operation, arguments, lambda fields: kind(**fields))


class Plan:
    """An object of the library's, which is destroyed with this one."""

    def __init__(self, operation: str, arguments: Mapping[str, object]) -> None:
        self._handle: int = call(operation, {**arguments, "self": None}, itemgetter("handle"))
        weakref.finalize(self, _core.release_plan, self._handle)

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled; make another")
