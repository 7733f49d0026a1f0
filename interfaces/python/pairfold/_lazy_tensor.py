"""LazyTensor: its shape, and the reductions that turn it into arrays."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

import numpy as np

from ._expression import PARAMETER, SOURCE, TARGET, Node, combined, in_order
from ._lazy_algebra import Algebra
from ._lazy_operations import array_of, node_of
from ._libraries import library_of
from ._reductions import (
    checked_options,
    deciding_precision,
    log_sum_exp,
    selected,
    softmax_sum,
    summed,
)
from ._solve import solved


def _selection(reduction: str, wants: str, doc: str) -> Callable[..., Any]:
    """Over the last axis, the function of the same name chooses among the components."""

    def method(self: LazyTensor, axis: int = -1, dim: int | None = None, **options: Any) -> Any:
        axis = axis if dim is None else dim
        if wants != "both" and self._is_last(axis):
            return self._made("arg" * (wants == "indices") + reduction + "({0})", self, width=1)
        return self._reduced(partial(selected, self._node, reduction, 1, wants), axis, options)

    method.__doc__ = doc
    return method


def _smallest(wants: str, doc: str) -> Callable[..., Any]:
    def method(
        self: LazyTensor, K: int, axis: int | None = None, dim: int | None = None, **options: Any
    ) -> Any:
        search = partial(selected, self._node, "k_smallest", K, wants)
        return self._reduced(search, axis if dim is None else dim, options)

    method.__doc__ = doc
    return method


def _flipped(matrices: Any) -> Any:
    return matrices.swapaxes(-1, -2) if hasattr(matrices, "swapaxes") else matrices.mT


def _columns(given: Any, axis: int) -> tuple[Node, bool]:
    """A variable with a row for each point, and whether it was given as a vector."""
    if isinstance(given, LazyTensor):
        return given._node, False
    array = array_of(given)
    is_vector = len(array.shape) == 1
    return node_of(array[:, None] if is_vector else array, axis), is_vector


def _run(
    work: Callable[..., Any], nodes: list[Node], options: dict[str, Any], as_vector: bool = False
) -> Any:
    """At once, unless it is asked for as a function or some arrays are still to come."""
    at_once = options.pop("call", True)

    def function(*arrays: Any, **later: Any) -> Any:
        given = checked_options(options | later)
        if "positions" in given:
            given["positions"] = list(map(node_of, given["positions"]))
        result = work(given, *map(array_of, arrays))
        return result[..., 0] if as_vector else result

    waits = any(node.argument is not None for root in nodes for node in in_order(root))
    return function() if at_once and not waits else function


class LazyTensor(Algebra):
    """A number or a short vector for each pair of a target and a source, none of which is stored.

    It is made from an array of NumPy, PyTorch, JAX or another library with DLPack, of the shape
    (..., N, 1, D) for the targets, (..., 1, M, D) for the sources, or (D,) for a parameter. An
    N x D array needs an `axis` of 0 or 1. Leading axes are a batch, and broadcast.

    Operations build a formula. A reduction over the targets' or the sources' axis computes it, and
    returns an array of the same library, through which gradients flow. Each reduction takes the
    keywords `cutoff` and `positions`, and a sum takes `tolerance`, `period` and `plan`, as
    `reduce` does.
    With `call=False`, it returns a function that computes it.
    """

    __slots__ = ("backend",)  # which scripts for KeOps may set

    def __init__(self, x: Any, axis: int | None = None) -> None:
        self._node = node_of(x, axis)

    @property
    def shape(self) -> tuple[int, ...]:
        """The batch, the targets, the sources and, if there are several, the components."""
        return self._shape if self._node.width > 1 else self._shape[:-1]

    @property
    def _shape(self) -> tuple[int, ...]:
        """Always with the components. Scripts for KeOps read it."""
        counts = (1 if count is None else count for count in self._node.counts)
        return (*self._node.batch, *counts, self._node.width)

    @property
    def ndim(self) -> int:
        """The number of components, as in KeOps."""
        return self._node.width

    @property
    def nbatchdims(self) -> int:
        """The number of batch axes."""
        return len(self._node.batch)

    def dim(self) -> int:
        """The number of axes, with that of the components."""
        return len(self._shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        """That of its sums."""
        nodes = [node for node in in_order(self._node) if node.array is not None]
        data = deciding_precision(nodes)
        return np.dtype(library_of(data).type_for(data, self._node.is_complex))

    def __repr__(self) -> str:
        return f"LazyTensor of shape {self.shape}: {self._node!r}".rstrip("; ")

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("pairfold.LazyTensor: it is not an array until it is reduced, as by `sum`")

    def _reduced(
        self, work: Callable[..., Any], axis: int | None, options: dict[str, Any], *others: Node
    ) -> Any:
        first = len(combined("", self._node, *others, width=1).batch)
        if axis not in (first, first + 1):
            raise ValueError(
                f"pairfold.LazyTensor: the axis is {axis}, but must be {first} for the targets or "
                f"{first + 1} for the sources"
            )
        return _run(
            partial(work, SOURCE if axis == first else TARGET), [self._node, *others], options
        )

    def sum(self, axis: int = -1, dim: int | None = None, **options: Any) -> Any:
        """Over the components, which gives a LazyTensor; or over the targets or the sources."""
        axis = axis if dim is None else dim
        if self._is_last(axis):
            return self._made("sum({0})", self, width=1)
        return self._reduced(partial(summed, self._node), axis, options)

    def logsumexp(
        self, axis: int | None = None, dim: int | None = None, weight: Any = None, **options: Any
    ) -> Any:
        """ln sum exp(self) weight, with no overflow or underflow."""
        factors = [] if weight is None else [node_of(weight)]
        work = partial(log_sum_exp, self._node, factors)
        return self._reduced(work, axis if dim is None else dim, options, *factors)

    def sumsoftmaxweight(
        self, weight: Any, axis: int | None = None, dim: int | None = None, **options: Any
    ) -> Any:
        """sum exp(self) weight / sum exp(self), with no overflow or underflow."""
        values = node_of(weight)
        work = partial(softmax_sum, self._node, values)
        return self._reduced(work, axis if dim is None else dim, options, values)

    min = _selection("min", "values", "The least value over an axis.")
    max = _selection("max", "values", "The greatest value over an axis.")
    argmin = _selection("min", "indices", "Where the least value is. The first wins a tie.")
    argmax = _selection("max", "indices", "Where the greatest value is. The first wins a tie.")
    min_argmin = _selection("min", "both", "The least value, and where it is.")
    max_argmax = _selection("max", "both", "The greatest value, and where it is.")
    Kmin = _smallest("values", "The K least values, in rising order.")
    argKmin = _smallest("indices", "Where the K least values are.")
    Kmin_argKmin = _smallest("both", "The K least values, and where they are.")

    sum_reduction = sum
    logsumexp_reduction = logsumexp
    sumsoftmaxweight_reduction = sumsoftmaxweight
    min_reduction, argmin_reduction, min_argmin_reduction = min, argmin, min_argmin
    max_reduction, argmax_reduction, max_argmax_reduction = max, argmax, max_argmax
    Kmin_reduction, argKmin_reduction, Kmin_argKmin_reduction = Kmin, argKmin, Kmin_argKmin

    def matvec(self, v: Any, **options: Any) -> Any:
        """The product with M numbers, or with M x C, which `@` gives too."""
        if self._node.width != 1:
            raise ValueError(f"pairfold.LazyTensor: one of shape {self.shape} is not a matrix")
        if isinstance(v, LazyTensor):
            raise TypeError("pairfold.LazyTensor: `@` takes an array; use `*` and `sum` instead")
        columns, is_vector = _columns(v, SOURCE)
        product = combined("{0} * {1}", self._node, columns)
        return _run(partial(summed, product, TARGET), [product], options, is_vector)

    __matmul__ = matvec

    def __rmatmul__(self, v: Any) -> Any:
        """The product of N numbers, or of C x N, with this matrix."""
        rows = array_of(v)
        if len(rows.shape) < 2:
            return self.t().matvec(rows)
        return _flipped(self.t().matvec(_flipped(rows)))

    def rmatvec(self, v: Any) -> Any:
        """The product of the conjugate transpose, as SciPy's LinearOperator asks."""
        return self.t().conj().matvec(v)

    def solve(
        self,
        other: Any,
        *,
        alpha: Any = 1e-10,
        eps: float = 1e-6,
        max_iterations: int | None = None,
        **options: Any,
    ) -> Any:
        """Solves (alpha I + K) a = other by conjugate gradients, for a positive definite K.

        `other` has N or N x C numbers. `alpha` is a number, or one for each point. The iteration
        stops when each column's residual is `eps` of its right side, or after 10 N + 100 steps. If
        the true residual is then above a hundredth, it raises WrongResultError; under `jax.jit` the
        result is NaN.
        """
        right, is_vector = _columns(other, TARGET)
        work = partial(solved, self._node, right, alpha, eps, max_iterations)
        return _run(work, [self._node, right], options, is_vector)


def Vi(array_or_argument: Any, components: int | None = None) -> LazyTensor:
    """The targets' variable of an N x D array; or that argument of a later call."""
    return _variable(array_or_argument, components, TARGET)


def Vj(array_or_argument: Any, components: int | None = None) -> LazyTensor:
    """The same as `Vi` for the sources."""
    return _variable(array_or_argument, components, SOURCE)


def Pm(array_or_argument: Any, components: int | None = None) -> LazyTensor:
    """The same as `Vi` for a parameter."""
    return _variable(array_or_argument, components, PARAMETER)


def _variable(given: Any, components: int | None, axis: int) -> LazyTensor:
    return LazyTensor(given if components is None else (given, components, axis), axis)
