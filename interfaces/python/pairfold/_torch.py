"""Pair sums under PyTorch's autograd."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from ._libraries import Arrays, Differentiable, Library
from ._pair_sum import PairSum


def _called(pair_sum: PairSum, arrays: Arrays) -> dict[str, Any]:
    plain = [array.detach().resolve_conj().resolve_neg() for array in arrays]
    return {name: torch.as_tensor(array) for name, array in pair_sum.call(plain).items()}


def _members(count: int, axes: Sequence[int | None], arrays: Arrays) -> Iterator[Arrays]:
    """The arrays of each call that `torch.vmap` stands for."""
    for member in range(count):
        yield [
            array if axis is None else array.select(axis, member)
            for array, axis in zip(arrays, axes, strict=True)
        ]


class _Apply(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(function: Differentiable, *arrays: Any) -> Any:
        return function.forward(arrays)

    @staticmethod
    def setup_context(context: Any, inputs: Sequence[Any], result: Any) -> None:
        context.function, *arrays = inputs
        # A result that is not kept may be changed in place.
        context.save_for_backward(result if context.function.reads_result else None, *arrays)

    @staticmethod
    def backward(context: Any, cotangent: Any) -> tuple[Any, ...]:
        result, *arrays = context.saved_tensors
        needed = context.needs_input_grad[1:]
        return None, *context.function.backward(arrays, result, cotangent, needed)

    @staticmethod
    def vmap(info: Any, axes: Sequence[int | None], function: Differentiable, *arrays: Any) -> Any:
        members = _members(info.batch_size, axes[1:], arrays)
        return torch.stack([_Apply.apply(function, *member) for member in members]), 0


class _Select(torch.autograd.Function):  # type: ignore[misc]
    """It has no gradient, but under `torch.func` only a Function is given the plain tensors."""

    @staticmethod
    def forward(search: PairSum, *arrays: Any) -> tuple[Any, Any]:
        results = _called(search, arrays)
        return results["values"], results["indices"]

    @staticmethod
    def setup_context(context: Any, _inputs: Sequence[Any], results: tuple[Any, Any]) -> None:
        context.mark_non_differentiable(*results)

    @staticmethod
    def vmap(info: Any, axes: Sequence[int | None], search: PairSum, *arrays: Any) -> Any:
        members = _members(info.batch_size, axes[1:], arrays)
        results = zip(*(_Select.apply(search, *member) for member in members), strict=True)
        return tuple(map(torch.stack, results)), (0, 0)


class Torch(Library):
    wide_types = frozenset(["float64", "complex128"])

    def converted(self, array: Any, name: str) -> Any:
        if isinstance(array, np.ndarray):
            array = np.array(array)  # which may be read-only or reversed
        return torch.as_tensor(array, dtype=getattr(torch, name), device=self.device)

    def run(self, pair_sum: PairSum, arrays: Arrays) -> dict[str, Any]:
        if not pair_sum.selects:
            return _called(pair_sum, arrays)
        values, indices = _Select.apply(pair_sum, *arrays)
        return {"values": values, "indices": indices}

    def apply(self, function: Differentiable, arrays: Arrays) -> Any:
        return _Apply.apply(function, *arrays)

    def may_differentiate(self, arrays: Arrays) -> bool:
        # Under `torch.vmap`, a tensor does not tell whether it requires a gradient.
        is_wrapped = torch._C._functorch.is_functorch_wrapped_tensor
        return torch.is_grad_enabled() and any(a.requires_grad or is_wrapped(a) for a in arrays)

    def constant(self, array: Any) -> Any:
        return array.detach()


def library_for(array: Any) -> Library:
    return Torch(torch, array.device)
