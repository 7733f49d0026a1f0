"""A LazyTensor's components as vectors, matrices and tensors, and their derivatives."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from ._call import Array
from ._expression import Node, in_order
from ._lazy_operations import Operations, node_of

Self = TypeVar("Self", bound="Algebra")
Axes = int | Sequence[int]


def _require_width(what: str, value: Any, width: int) -> None:
    if (found := node_of(value).width) != width:
        raise ValueError(f"pairfold.LazyTensor: {what} needs {width} components, not {found}")


def _other_side(matrix: Any, vector: Any) -> int:
    size, depth = node_of(matrix).width, node_of(vector).width
    if size % depth:
        raise ValueError(
            f"pairfold.LazyTensor: a matrix of {size} components does not fit a vector of {depth}"
        )
    return size // depth


def _listed(axes: Axes) -> list[int]:
    return [int(axis) for axis in np.ravel(axes)]


def _places(tensor: Any, shape: Axes, last: Axes) -> Array:
    """The numbers of a tensor's components, with these axes moved to the end."""
    shape, last = _listed(shape), _listed(last)
    _require_width(f"a tensor of shape {tuple(shape)}", tensor, math.prod(shape))
    return np.moveaxis(np.arange(math.prod(shape)).reshape(shape), last, range(-len(last), 0))


def _variable(value: Any) -> Node:
    leaf = node_of(value)
    if leaf.axis is None:
        raise ValueError("pairfold.LazyTensor: a derivative is taken in a variable")
    return leaf


class Algebra(Operations):
    __slots__ = ()

    def __or__(self: Self, other: Any) -> Self:
        """The dot product of real vectors."""
        _require_width("the dot product", other, self._node.width)
        return self._made("dot({0}, {1})", self, other, width=1)

    __ror__ = __or__

    def cross(self: Self, other: Any) -> Self:
        """The cross product."""
        for vector in (self, other):
            _require_width("the cross product", vector, 3)
        return self._made("cross({0}, {1})", self, other)

    def weightedsqnorm(self: Self, weights: Any) -> Self:
        """x^T W x, where W is a number, a diagonal, or a matrix row by row."""
        matrix, width = node_of(weights), self._node.width
        if self._node.is_complex:
            raise ValueError("pairfold.LazyTensor: a weighted norm takes a real vector")
        if matrix.width not in (1, width, width**2):
            raise ValueError(
                f"pairfold.LazyTensor: the weights have {matrix.width} components, but must have "
                f"1, {width} or {width**2}"
            )
        forms = {width**2: "dot({0}, matvec({1}, {0}))", width: "sum({1} * {0} ^ 2)"}
        template = "{1} * sqnorm({0})" if matrix.width == 1 else forms[matrix.width]
        return self._made(template, self, matrix, width=1)

    def weightedsqdist(self: Self, other: Any, weights: Any) -> Self:
        """The `weightedsqnorm` of the difference."""
        return self._made("{0} - {1}", self, other).weightedsqnorm(weights)

    def matvecmult(self: Self, vector: Any) -> Self:
        """This matrix, row by row, times a vector."""
        width = _other_side(self, vector)
        return self._made("matvec({0}, {1})", self, vector, width=width)

    def vecmatmult(self: Self, matrix: Any) -> Self:
        """This vector times a matrix that is given row by row."""
        width = _other_side(matrix, self)
        return self._made("vecmat({0}, {1})", self, matrix, width=width)

    def tensorprod(self: Self, other: Any) -> Self:
        """The outer product, row by row."""
        width = self._node.width * node_of(other).width
        return self._made("outer({0}, {1})", self, other, width=width)

    def keops_tensordot(
        self: Self,
        other: Any,
        shape: Axes,
        other_shape: Axes,
        axes: Axes,
        other_axes: Axes,
        order: Axes | None = None,
    ) -> Self:
        """NumPy's `tensordot` of tensors of these shapes. Axis n then moves to `order[n]`."""
        left, right = _places(self, shape, axes), _places(other, other_shape, other_axes)
        kept, other_kept = left.ndim - np.size(axes), right.ndim - np.size(other_axes)
        if left.shape[kept:] != right.shape[other_kept:]:
            raise ValueError(
                f"pairfold.LazyTensor: axes of lengths {left.shape[kept:]} cannot be summed with "
                f"axes of lengths {right.shape[other_kept:]}"
            )
        matrix = self._of(node_of(other))._picked(right)
        rows = left.reshape(math.prod(left.shape[:kept]), -1)
        product = self.concatenate([matrix.matvecmult(self._picked(row)) for row in rows])
        if order is None:
            return product
        places = _places(product, left.shape[:kept] + right.shape[:other_kept], ())
        return product._picked(np.moveaxis(places, range(places.ndim), _listed(order)))

    def keops_kron(self: Self, other: Any, shape: Axes, other_shape: Axes) -> Self:
        """NumPy's `kron` of two tensors of these shapes."""
        if np.size(shape) != np.size(other_shape):
            raise ValueError("pairfold.LazyTensor: the two shapes must have as many axes")
        count = 2 * np.size(shape)
        order = [*range(0, count, 2), *range(1, count, 2)]
        return self.keops_tensordot(other, shape, other_shape, (), (), order)

    def _picked(self: Self, places: Array) -> Self:
        parts = ", ".join(f"{{0}}[{place}]" for place in places.flat)
        return self._made(f"[{parts}]", self, width=places.size)

    def grad(self: Self, variable: Any, cotangent: Any = 1) -> Self:
        """For each pair, the gradient of `(self * cotangent).sum(-1)` in one variable."""
        leaf = _variable(variable)
        if node_of(cotangent).width != 1:
            _require_width("the cotangent", cotangent, self._node.width)
        # Vi(x) is one variable, however often it is written.
        same = [node for node in in_order(self._node) if node.is_same_variable(leaf)] or [leaf]
        template = " + ".join(f"grad({{0}}, {{{2 + n}}}, {{1}})" for n in range(len(same)))
        shape = {"width": leaf.width, "is_complex": leaf.is_complex}
        return self._made(template, self, cotangent, *same, **shape)

    def grad_matrix(self: Self, variable: Any) -> Self:
        """The Jacobian matrix of a real formula, with a row for each of its components."""
        if self._node.is_complex or _variable(variable).is_complex:
            raise ValueError("pairfold.LazyTensor: this derivative takes only real numbers")
        return self.concatenate([self[c].grad(variable) for c in range(self._node.width)])

    def diff(self: Self, variable: Any, direction: Any) -> Self:
        """The derivative along a direction of one variable."""
        _require_width("the direction", direction, _variable(variable).width)
        return self.grad_matrix(variable).matvecmult(direction)

    def divergence(self: Self, variable: Any) -> Self:
        """The trace of the Jacobian matrix."""
        width = _variable(variable).width
        _require_width("the divergence", self, width)
        diagonal = self.grad_matrix(variable)._picked(np.arange(width) * (width + 1))
        return self._made("sum({0})", diagonal, width=1)

    def laplacian(self: Self, variable: Any) -> Self:
        """The sum of the second derivatives, for each component."""
        rows = (self[c].grad_matrix(variable) for c in range(self._node.width))
        return self.concatenate([row.divergence(variable) for row in rows])
