"""Conjugate gradients for (alpha I + K) a = b, and the gradients of their solution."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ._expression import SOURCE, TARGET, Node, combined, transposed
from ._lazy_operations import array_of
from ._libraries import Arrays, Differentiable, Library, type_name
from ._pair_sum import PairSum, summed_to
from ._reductions import Bound
from ._verdict import present


def _conjugate_gradients(
    library: Library, times: Callable[[Any], Any], b: Any, eps: float, most_steps: int
) -> tuple[Any, Any]:
    """Each column by itself. Also returns the largest residual, as a share of its column of b."""
    xp = library.xp

    def inner(u: Any, v: Any) -> Any:
        return xp.sum(xp.real(xp.conj(u) * v), axis=1, keepdims=True)

    def quotient(top: Any, bottom: Any, wanted: Any) -> Any:
        return xp.where(wanted, top / xp.where(wanted, bottom, 1), 0)

    # At this size, squares stay in the range of float.
    size = xp.sum(xp.abs(b), axis=1, keepdims=True)
    b = quotient(b, size, size != 0)
    start = inner(b, b)

    def step(state: Any) -> Any:
        a, residual, direction, square, count = state
        image = times(direction)
        curvature = inner(direction, image)
        active = (square > eps**2 * start) & (curvature > 0)
        length = quotient(square, curvature, active)
        residual = residual - length * image
        after = xp.where(active, inner(residual, residual), 0)
        turned = residual + quotient(after, square, active) * direction
        return a + length * direction, residual, turned, after, count + 1

    def goes_on(state: Any) -> Any:
        return xp.any(state[3] > eps**2 * start) & (state[4] < most_steps)

    # It starts from a product so that JAX sees whether the matrix is known yet.
    zeros = times(xp.zeros_like(b))
    a = library.repeat(goes_on, step, (zeros, b, b, start, 0))[0]
    miss = b - times(a)
    return size * a, xp.sqrt(xp.max(quotient(inner(miss, miss), start, start != 0)))


def _advice(miss: float, dtype: str) -> str:
    if math.isnan(miss):
        return "pairfold.LazyTensor.solve: the matrix, alpha or the right side is not finite"
    return (
        f"pairfold.LazyTensor.solve: the residual is {miss:.2g} of the right side. The matrix must "
        "be symmetric and positive definite; raise alpha or max_iterations"
        + (", or use float64" if dtype in ("float32", "complex64") else "")
    )


@dataclass(frozen=True)
class _System:
    """Its arrays are those of the product, whose last is b, and then alpha."""

    library: Library
    product: PairSum
    eps: float
    most_steps: int

    def solution(self, arrays: Arrays) -> Any:
        return self.library.apply(Differentiable(self._forward, self._backward, True), arrays)

    def _transposed(self) -> _System:
        other = {TARGET: SOURCE, SOURCE: TARGET}
        axes = (*(other.get(axis, axis) for axis in self.product.axes[:-1]), SOURCE)
        options = {name: value for name, value in self.product.options.items() if name != "plan"}
        return replace(self, product=replace(self.product, axes=axes, options=options))

    def _forward(self, arrays: Arrays) -> Any:
        *matrix, b, alpha = arrays
        library = self.library

        def times(v: Any) -> Any:
            return library.run(self.product, [*matrix, v])["values"] + alpha * v

        a, miss = _conjugate_gradients(library, times, b, self.eps, self.most_steps)
        wrong_above, doubtful_above = max(1e-2, 10 * self.eps), max(1e-3, 10 * self.eps)
        if not library.is_known(miss):
            return library.xp.where(miss <= wrong_above, a, math.nan)
        if not float(miss) <= doubtful_above:
            reason = _advice(float(miss), type_name(b))
            is_wrong = not float(miss) <= wrong_above
            present({"failures": [reason] * is_wrong, "doubts": [reason] * (not is_wrong)}, a)
        return a

    def _backward(self, arrays: Arrays, a: Any, cotangent: Any, needed: Sequence[bool]) -> Arrays:
        *matrix, _, alpha = arrays
        xp = self.library.xp
        # A matrix that is only nearly Hermitian is solved too, and needs its true adjoint.
        adjoint = xp.conj(self._transposed().solution([*matrix, xp.conj(cotangent), alpha]))
        of_matrix = self.product.gradients(
            self.library, [*matrix, a], None, -adjoint, [*needed[:-2], False]
        )
        of_alpha = summed_to(xp, -xp.real(xp.conj(adjoint) * a), alpha.shape)
        return [*of_matrix[:-1], adjoint, of_alpha]


def solved(
    matrix: Node,
    right: Node,
    alpha: Any,
    eps: float,
    max_iterations: int | None,
    options: Mapping[str, Any],
    *arguments: Any,
) -> Any:
    if right.axis not in (TARGET, SOURCE) or matrix.width not in (1, right.width):
        raise ValueError("pairfold.LazyTensor.solve: b must be an array with a row for each point")
    if not 0 <= eps < 1 or (max_iterations is not None and max_iterations < 1):
        raise ValueError(
            "pairfold.LazyTensor.solve: eps must be from 0 to below 1, and max_iterations positive"
        )
    # A variable of its own, even if the matrix reads b too.
    unknown = transposed(right) if right.axis == TARGET else replace(right)
    alpha = array_of(alpha)
    bound = Bound(combined("{} * {}", matrix, unknown), arguments, options, alpha)
    library, xp = bound.library, bound.library.xp
    product = bound.pair_sum(TARGET, "sum")
    *arrays, b = bound.arrays
    shape = product.result_shape(bound.arrays)
    if shape[1] != b.shape[1]:
        raise ValueError(
            f"pairfold.LazyTensor.solve: the matrix is {shape[1]} x {b.shape[1]}, not square"
        )
    b = xp.broadcast_to(library.converted(b, library.type_for([b], product.is_complex)), shape)
    lengths = [length for length in alpha.shape if length != 1]
    if lengths not in ([], [shape[1]]) or "complex" in type_name(alpha):
        raise ValueError(
            "pairfold.LazyTensor.solve: alpha must be a real number, or one for each point"
        )
    ridge = xp.reshape(library.converted(alpha, library.type_for([b], False)), (1, -1, 1))
    if 0 in shape:
        return bound.unfolded(b)
    system = _System(library, product, eps, max_iterations or 10 * shape[1] + 100)
    return bound.unfolded(system.solution([*arrays, b, ridge]))
