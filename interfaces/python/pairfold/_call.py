"""Hands a call to the compiled library, and waits for it."""

import atexit
import dataclasses
import os
import weakref
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
import numpy.typing as npt

from . import _core

Array = npt.NDArray[Any]
ArrayLike = npt.ArrayLike
Path = str | os.PathLike[str]

_READ_IN_PLACE = frozenset(map(np.dtype, ["i2", "f4", "f8", "c8", "c16"]))

atexit.register(_core.shut_down)


def as_array(value: object, name: str) -> Array:
    """An array that the library can read: the caller's own, if its type allows that."""
    if not isinstance(value, np.ndarray) and hasattr(value, "__dlpack__"):
        return value  # type: ignore[return-value]
    if np.ma.is_masked(value):
        raise ValueError(f"pairfold: {name} has masked elements")
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise ValueError(f"pairfold: {name} is not an array: {error}") from None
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


def call(operation: str, arguments: Mapping[str, object]) -> dict[str, Any]:
    """Runs an operation. Arguments that are None are left out."""
    job = _core.Job(operation, _record(arguments))
    try:
        # Waiting here, and not in C++, frees the GIL and lets Ctrl-C through.
        os.read(job.descriptor(), 1)
    except BaseException:
        job.cancel()
        os.read(job.descriptor(), 1)  # as it may still be reading the caller's arrays
        raise
    return job.result()


def call_for(result: str, operation: str, arguments: Mapping[str, object]) -> Array:
    """Runs an operation that has one array as its result."""
    array: Array = call(operation, arguments)[result]
    return array


class Plan:
    """An object of the library's, which is destroyed with this one."""

    def __init__(self, operation: str, arguments: Mapping[str, object]) -> None:
        self._handle: int = call(operation, {**arguments, "self": None})["handle"]
        weakref.finalize(self, _core.release_plan, self._handle)

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled; make another")
