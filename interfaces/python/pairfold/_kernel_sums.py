from typing import NamedTuple

from ._call import Array, ArrayLike, Plan, call, call_for


class FarFieldPlan(Plan):
    """Keeps what a sum with a tolerance works out from the positions, for new weights."""

    def __init__(self) -> None:
        super().__init__("FarFieldPlan", {})


def gaussian_sum(
    targets: ArrayLike,
    sources: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    sigma: float,
    tolerance: float = 0,
    plan: FarFieldPlan | None = None,
) -> Array:
    """Returns sum_j weights[j] exp(-|targets[i] - sources[j]|^2 / (2 sigma^2)).

    Targets are N x D and sources M x D, with D up to 16. In up to three dimensions, a tolerance
    allows that share of the largest sum as an error, for a time that grows as N + M.
    """
    return call_for("sums", "gaussian_sum", locals())


def laplace_sum(
    targets: ArrayLike,
    sources: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    length: float,
    tolerance: float = 0,
    plan: FarFieldPlan | None = None,
) -> Array:
    """Returns sum_j weights[j] exp(-|targets[i] - sources[j]| / length); see `gaussian_sum`."""
    return call_for("sums", "laplace_sum", locals())


def coulomb_sum(
    targets: ArrayLike,
    sources: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    tolerance: float = 0,
    plan: FarFieldPlan | None = None,
) -> Array:
    """Returns sum_j weights[j] / |targets[i] - sources[j]|; see `gaussian_sum`.

    A source that lies on the target is left out.
    """
    return call_for("sums", "coulomb_sum", locals())


class Neighbours(NamedTuple):
    """N x k each, the nearest first."""

    indices: Array
    distances: Array


def nearest_neighbours(targets: ArrayLike, sources: ArrayLike, k: int = 1) -> Neighbours:
    """Finds each target's k nearest sources, among all pairs. The lower index wins a tie."""
    return Neighbours(**call("nearest_neighbours", locals()))
