from dataclasses import dataclass
from typing import Literal

from ._call import Array, ArrayLike, Path, call, call_for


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
    """The moved points, and the transform that moved them. Check `converged`."""

    moved: Array
    transform: Transform
    sigma2: float
    iterations: int
    converged: bool
    fixed_matches: Matches | None = None
    moving_matches: Matches | None = None


def register_points(
    fixed: ArrayLike,
    moving: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    motion: Literal["rigid", "affine", "nonrigid"] = "rigid",
    scale: bool = True,
    outliers: float = 0,
    normalize: bool = True,
    beta: float = 2,
    lambda_: float = 2,
    max_iterations: int = 500,
    stop: float | None = None,
    tolerance: float = 0,
    float_pairs: bool = False,
    start: Transform | None = None,
    sigma2: float = 0,
    rotations: int = 1,
    landmarks: ArrayLike | None = None,
    landmark_error: float = 1e-3,
    matches: bool = False,
) -> Registration:
    """Coherent Point Drift: finds the motion that takes M x D moving points onto N x D fixed ones.

    `weights` belong to the fixed points, and `outliers` is the share of them that match nothing.
    `beta` and `lambda_` are the width and stiffness of a non-rigid motion. It stops when an
    iteration gains less than `stop`; with 0 it runs `max_iterations`. A `tolerance` of 1e-4 is far
    quicker on large sets. `landmarks` has rows of a fixed and a moving index that correspond.
    """
    found = call("register_points", locals())
    found["transform"] = Transform(**found["transform"][0])
    for name in found.keys() & {"fixed_matches", "moving_matches"}:
        found[name] = Matches(**found[name][0])
    return Registration(**found)


def transform_points(transform: Transform, points: ArrayLike) -> Array:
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


def cpd_estep(
    fixed: ArrayLike,
    moving: ArrayLike,
    sigma2: float,
    weights: ArrayLike | None = None,
    *,
    outliers: float = 0,
    tolerance: float = 0,
) -> EStep:
    """One expectation step of Coherent Point Drift. A tolerance is relative, in p1 and pt1."""
    return EStep(**call("cpd_estep", locals()))


def read_transform(path: Path) -> Transform:
    """Reads what `write_transform` or `pairfold register --transform` wrote."""
    return Transform(**call("read_transform", locals())["transform"][0])


def write_transform(path: Path, transform: Transform) -> None:
    """Writes JSON, whole or not at all."""
    call("write_transform", locals())
