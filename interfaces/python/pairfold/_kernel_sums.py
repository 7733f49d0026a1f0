from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ._call import Array, ArrayLike, Plan, call_for, call_into
from ._keywords import takes_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


class FarFieldPlan(Plan):
    """Keeps what a sum with a tolerance works out without the weights, for the next call."""

    def __init__(self) -> None:
        super().__init__("FarFieldPlan", {})


@takes_options("gaussian_sum")
def gaussian_sum(
    targets: ArrayLike,
    sources: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    sigma: float,
    **options: Unpack[_options.GaussianSumOptions],
) -> Array:
    """Returns sum_j weights[j] exp(-|targets[i] - sources[j]|^2 / (2 sigma^2)).

    Targets are N x D and sources M x D.
    """
    return call_for("sums", "gaussian_sum", locals())


@takes_options("laplace_sum")
def laplace_sum(
    targets: ArrayLike,
    sources: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    length: float,
    **options: Unpack[_options.LaplaceSumOptions],
) -> Array:
    """Returns sum_j weights[j] exp(-|targets[i] - sources[j]| / length); see `gaussian_sum`."""
    return call_for("sums", "laplace_sum", locals())


@takes_options("coulomb_sum")
def coulomb_sum(
    targets: ArrayLike,
    sources: ArrayLike,
    weights: ArrayLike | None = None,
    **options: Unpack[_options.CoulombSumOptions],
) -> Array:
    """Returns sum_j weights[j] / |targets[i] - sources[j]|; see `gaussian_sum`.

    A source that lies on the target is left out.
    """
    return call_for("sums", "coulomb_sum", locals())


class Neighbours(NamedTuple):
    """N x k each, the nearest first."""

    indices: Array
    distances: Array


@takes_options("nearest_neighbours")
def nearest_neighbours(
    targets: ArrayLike,
    sources: ArrayLike,
    k: int = 1,
    **options: Unpack[_options.NearestNeighboursOptions],
) -> Neighbours:
    """Finds each target's k nearest sources, exactly. The lower index wins a tie."""
    return call_into(Neighbours, "nearest_neighbours", locals())
