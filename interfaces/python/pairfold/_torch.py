"""Pair sums under PyTorch's autograd."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch

from ._libraries import Arrays, Differentiable, Library
from ._pair_sum import PairSum


class _Apply(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, function: Differentiable, *arrays: Any) -> Any:
        result = function.forward(arrays)
        context.function = function
        # A result that is not kept may be changed in place.
        context.save_for_backward(result if function.reads_result else None, *arrays)
        return result

    @staticmethod
    def backward(context: Any, cotangent: Any) -> tuple[Any, ...]:
        result, *arrays = context.saved_tensors
        needed = context.needs_input_grad[1:]
        return None, *context.function.backward(arrays, result, cotangent, needed)


class Torch(Library):
    wide_types = frozenset(["float64", "complex128"])

    def __init__(self, device: Any) -> None:
        super().__init__(torch)
        self.device = device

    def converted(self, array: Any, name: str) -> Any:
        if isinstance(array, np.ndarray):
            array = np.array(array)  # which may be read-only or reversed
        return torch.as_tensor(array, dtype=getattr(torch, name), device=self.device)

    def run(self, pair_sum: PairSum, arrays: Arrays) -> dict[str, Any]:
        plain = [array.detach().resolve_conj().resolve_neg() for array in arrays]
        return {name: torch.as_tensor(array) for name, array in pair_sum.call(plain).items()}

    def apply(self, function: Differentiable, arrays: Arrays) -> Any:
        return _Apply.apply(function, *arrays)

    def may_differentiate(self, arrays: Arrays) -> bool:
        return torch.is_grad_enabled() and any(array.requires_grad for array in arrays)

    def constant(self, array: Any) -> Any:
        return array.detach()


def library_for(array: Any) -> Library:
    return Torch(array.device)
