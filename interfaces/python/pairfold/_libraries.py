"""What a LazyTensor needs of the library that its arrays come from."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._device import namespace_of

if TYPE_CHECKING:
    from ._pair_sum import PairSum

Arrays = Sequence[Any]


@dataclass(frozen=True)
class Differentiable:
    """A function of arrays, and its rule for gradients in PyTorch's convention.

    `backward(arrays, result, cotangent, needed)` gives one for each array that is needed. It is
    made of such functions again, which gives gradients of any order.
    """

    forward: Callable[[Arrays], Any]
    backward: Callable[[Arrays, Any, Any, Sequence[bool]], Arrays]
    reads_result: bool


def type_name(array: Any) -> str:
    """Without its package or its order of bytes."""
    return str(getattr(array.dtype, "name", array.dtype)).rpartition(".")[2]


class Library:
    """NumPy, or another that follows the array API and has no gradients."""

    wide_types = frozenset(
        ["float64", "float128", "complex128", "complex256", "int32", "uint32", "int64", "uint64"]
    )

    def __init__(self, namespace: Any, device: Any = None) -> None:
        self.xp = namespace
        self.device = device

    def type_for(self, arrays: Arrays, is_complex: bool) -> str:
        if any(type_name(array) in self.wide_types for array in arrays):
            return "complex128" if is_complex else "float64"
        return "complex64" if is_complex else "float32"

    def converted(self, array: Any, name: str) -> Any:
        """As an array of this library, of the type with this name."""
        array, dtype = self._adopted(array), getattr(self.xp, name)
        return (
            array.astype(dtype, copy=False)
            if hasattr(array, "astype")
            else self.xp.astype(array, dtype, copy=False)
        )

    def _adopted(self, array: Any) -> Any:
        """On the caller's device, which for SYCL also means the caller's queue."""
        if self.xp is np:
            return np.asarray(array)
        return self.xp.asarray(array, **({} if self.device is None else {"device": self.device}))

    def run(self, pair_sum: PairSum, arrays: Arrays) -> dict[str, Any]:
        return {name: self._adopted(array) for name, array in pair_sum.call(arrays).items()}

    def apply(self, function: Differentiable, arrays: Arrays) -> Any:
        return function.forward(arrays)

    def may_differentiate(self, arrays: Arrays) -> bool:
        return False

    def constant(self, array: Any) -> Any:
        """The same values, through which no gradient flows."""
        return array

    def is_known(self, array: Any) -> bool:
        """False for an array that stands for values that a compiled function will have."""
        return True

    def repeat(self, goes_on: Callable[[Any], Any], step: Callable[[Any], Any], state: Any) -> Any:
        while goes_on(state):
            state = step(state)
        return state


def library_of(arrays: Arrays) -> Library:
    """That of the first array that is not NumPy's. Only then is PyTorch or JAX imported."""
    foreign = next((array for array in arrays if not isinstance(array, np.ndarray)), None)
    if foreign is None:
        return Library(np)
    packages = {kind.__module__.partition(".")[0] for kind in type(foreign).__mro__}
    for package, module in {"torch": "._torch", "jax": "._jax", "jaxlib": "._jax"}.items():
        if package in packages:
            library: Library = importlib.import_module(module, __package__).library_for(foreign)
            return library
    if (namespace := namespace_of(foreign)) is None:
        raise TypeError(f"pairfold.LazyTensor: {type(foreign).__name__} has no array library")
    return Library(namespace, foreign.device if hasattr(foreign, "__array_namespace__") else None)
