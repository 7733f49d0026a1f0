from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._call import Array, ArrayLike, Path, call, call_for, call_into
from ._keywords import takes_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


@dataclass(frozen=True, eq=False)
class Transform:
    """T(y) = A y + t + sum_k w_k exp(-|A (y - c_k)|^2 / (2 width^2)), for a column y.

    A is `matrix`, t `translation`, and c and w are the rows of `centres` and `coefficients`.
    """

    matrix: Array
    translation: Array
    centres: Array | None = None
    coefficients: Array | None = None
    width: float = 0


@dataclass(frozen=True, eq=False)
class Matches:
    """Each point's likeliest partner in the other set, or -1, and the probability of that pair."""

    index: Array
    probability: Array


@dataclass(frozen=True, eq=False)
class Registration:
    """The moved points, and the transform that moved them."""

    moved: Array
    transform: Transform
    sigma2: float
    iterations: int
    converged: bool
    fixed_matches: Matches | None = None
    moving_matches: Matches | None = None


def _registration(found: dict[str, Any]) -> Registration:
    found["transform"] = Transform(**found["transform"][0])
    for name in found.keys() & {"fixed_matches", "moving_matches"}:
        found[name] = Matches(**found[name][0])
    return Registration(**found)


@takes_options("register_points")
def register_points(
    fixed: ArrayLike,
    moving: ArrayLike,
    weights: ArrayLike | None = None,
    **options: Unpack[_options.RegisterPointsOptions],
) -> Registration:
    """Coherent Point Drift: finds the motion that takes M x D moving points onto N x D fixed ones.

    `weights` belong to the fixed points. A fit that matches nothing, or does not converge, raises
    WrongResultError.
    """
    return call("register_points", locals(), _registration)


@takes_options("transform_points")
def transform_points(
    transform: Transform, points: ArrayLike, **options: Unpack[_options.TransformPointsOptions]
) -> Array:
    """Moves any N x D points."""
    return call_for("moved", "transform_points", locals())


@dataclass(frozen=True, eq=False)
class EStep:
    """P 1, P^T 1 and P x, where P has a row for each moving point; and the energies."""

    p1: Array
    pt1: Array
    px: Array
    energy: float
    weighted_energy: float


@takes_options("cpd_estep")
def cpd_estep(
    fixed: ArrayLike,
    moving: ArrayLike,
    sigma2: float,
    weights: ArrayLike | None = None,
    **options: Unpack[_options.CpdEstepOptions],
) -> EStep:
    """One expectation step of Coherent Point Drift."""
    return call_into(EStep, "cpd_estep", locals())


def read_transform(path: Path) -> Transform:
    """Reads what `write_transform` or `pairfold register --save-transform` wrote."""
    return call("read_transform", locals(), lambda found: Transform(**found["transform"][0]))


def write_transform(path: Path, transform: Transform) -> None:
    """Writes JSON, whole or not at all."""
    call("write_transform", locals(), dict)
