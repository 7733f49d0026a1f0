from __future__ import annotations

from dataclasses import dataclass, is_dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._call import Array, ArrayLike, Fields, Path, call, call_for, call_into
from ._keywords import takes_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


@dataclass(frozen=True, eq=False)
class Transform:
    """T(y) = A y + t + sum_k w_k exp(-|A (y - c_k)|^2 / (2 width^2)) + offset(y), for a column y.

    A is `matrix`, t `translation`, and c and w are the rows of `centres` and `coefficients`.
    The offset is interpolated between the `offsets` at the `anchors`, if there are any.
    """

    matrix: Array
    translation: Array
    centres: Array | None = None
    coefficients: Array | None = None
    width: float = 0
    anchors: Array | None = None
    offsets: Array | None = None

    @property
    def homogeneous(self) -> Array:
        """The matrix [A t; 0 1], which is 4 x 4 in 3-D. A warp has none, and raises ValueError."""
        if any(part is not None and np.size(part) > 0 for part in (self.centres, self.anchors)):
            raise ValueError("pairfold: a matrix cannot hold a warp")
        matrix = np.eye(len(self.translation) + 1)
        matrix[:-1] = np.column_stack([self.matrix, self.translation])
        return matrix


def as_transform(given: object) -> object:
    """A transform as the library takes it, from itself or from its matrix [A t; 0 1]."""
    is_matrix = given is not None and not is_dataclass(given)
    return Fields(homogeneous=given) if is_matrix else given


@dataclass(frozen=True, eq=False)
class Matches:
    """Each point's likeliest partner in the other set, or -1, and the probability of that pair."""

    index: Array
    probability: Array


@dataclass(frozen=True, eq=False)
class Registration:
    """The moved points, and the transform that moved them.

    `overlap` is the share of the better covered set that lies on the other, and `residual` the
    root-mean-square distance of those points from it.
    """

    moved: Array
    transform: Transform
    sigma2: float
    iterations: int
    converged: bool
    overlap: float
    residual: float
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
    """Finds the motion that takes M x D moving points onto N x D fixed ones, from any pose.

    `weights` belong to the fixed points. A fit that finds no alignment, or does not converge,
    raises WrongResultError.
    """
    given = {"fixed": fixed, "moving": moving, "weights": weights}
    keywords = {**options, "start": as_transform(options.get("start"))}
    return call("register_points", {**given, "options": keywords}, _registration)


@takes_options("transform_points")
def transform_points(
    transform: Transform | ArrayLike,
    points: ArrayLike,
    **options: Unpack[_options.TransformPointsOptions],
) -> Array:
    """Moves any N x D points, by a Transform or its 4 x 4 matrix. A row with a NaN stays NaN."""
    return call_for("moved", "transform_points", locals() | {"transform": as_transform(transform)})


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
    """Reads pairfold's JSON, or a 4 x 4 matrix (3 x 3 in 2-D)."""
    return call("read_transform", locals(), lambda found: Transform(**found["transform"][0]))


def write_transform(path: Path, transform: Transform | ArrayLike) -> None:
    """Writes the matrix to a .txt, .csv or .npy file, or else JSON, whole or not at all."""
    call("write_transform", {"path": path, "transform": as_transform(transform)}, dict)
