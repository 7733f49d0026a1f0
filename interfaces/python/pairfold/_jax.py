"""Pair sums under JAX's transformations."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental.buffer_callback import buffer_callback

from ._libraries import Arrays, Differentiable, Library
from ._pair_sum import PairSum


class Jax(Library):
    wide_types = frozenset(["float64", "complex128"])

    def converted(self, array: Any, name: str) -> Any:
        return jnp.asarray(array, jax.dtypes.canonicalize_dtype(name))

    def run(self, pair_sum: PairSum, arrays: Arrays) -> dict[str, Any]:
        if all(map(self.is_known, arrays)):
            return {name: jnp.from_dlpack(array) for name, array in pair_sum.call(arrays).items()}

        # Unlike JAX's other callbacks, this one leaves the arrays on their device.
        def fill(_context: object, results: dict[str, Any], *buffers: Any) -> None:
            pair_sum.call(buffers, results)

        shape = pair_sum.result_shape(arrays)
        types = {"values": self.type_for(arrays, pair_sum.is_complex)}
        types |= {"indices": "int32"} if pair_sum.selects else {}
        wanted = {name: jax.ShapeDtypeStruct(shape, dtype) for name, dtype in types.items()}
        results: dict[str, Any] = buffer_callback(fill, wanted, vmap_method="sequential")(*arrays)
        return results

    def apply(self, function: Differentiable, arrays: Arrays) -> Any:
        if all(map(self.is_known, arrays)):
            return function.forward(arrays)
        applied = jax.custom_vjp(lambda *given: function.forward(given))

        def forward(*primals: Any) -> tuple[Any, Any]:
            given = [primal.value for primal in primals]
            result = applied(*given)
            # What is kept must be arrays, so the shape of this list says which are needed.
            return result, (given, result, [() if primal.perturbed else None for primal in primals])

        def backward(kept: Any, cotangent: Any) -> tuple[Any, ...]:
            given, result, marks = kept
            if isinstance(cotangent, jax.custom_derivatives.SymbolicZero):
                return (None,) * len(given)
            # JAX's complex gradients are the conjugates of PyTorch's.
            needed = [mark is not None for mark in marks]
            gradients = function.backward(given, result, jnp.conj(cotangent), needed)
            return tuple(None if part is None else jnp.conj(part) for part in gradients)

        applied.defvjp(forward, backward, symbolic_zeros=True)
        return applied(*arrays)

    def may_differentiate(self, arrays: Arrays) -> bool:
        return not all(map(self.is_known, arrays))

    def constant(self, array: Any) -> Any:
        return jax.lax.stop_gradient(array)

    def is_known(self, array: Any) -> bool:
        return not isinstance(array, jax.core.Tracer)

    def repeat(self, goes_on: Callable[[Any], Any], step: Callable[[Any], Any], state: Any) -> Any:
        if all(map(self.is_known, state)):
            return super().repeat(goes_on, step, state)
        return jax.lax.while_loop(goes_on, step, state)


def library_for(_array: Any) -> Library:
    return Jax(jnp)
