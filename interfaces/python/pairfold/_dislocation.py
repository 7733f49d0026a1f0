"""A segment is a row of start, end and Burgers vector. A stress is xx, yy, zz, xy, yz, xz."""

from dataclasses import dataclass
from typing import Literal

from ._call import Array, ArrayLike, Path, Plan, call, call_for

Part = Literal["total", "image"]


def segment_stress(
    points: ArrayLike,
    segments: ArrayLike,
    *,
    mu: float,
    nu: float,
    core: float,
    size_x: float = 0,
    size_y: float = 0,
    images: int = 0,
    tolerance: float = 0,
) -> Array:
    """Returns N x 6 (xx, yy, zz, xy, yz, xz) at N x 3 points, in an infinite medium.

    `segments` is M x 9: start, end and Burgers vector. `images` rings of copies repeat them in x
    and y. A tolerance allows that share of the largest component as an error.
    """
    return call_for("stress", "segment_stress", locals())


def segment_forces(
    segments: ArrayLike,
    *,
    mu: float,
    nu: float,
    core: float,
    applied: ArrayLike | None = None,
    size_x: float = 0,
    size_y: float = 0,
    images: int = 0,
) -> Array:
    """Returns M x 6 Peach-Koehler forces, on each segment's start and then on its end."""
    return call_for("forces", "segment_forces", locals())


def film_tractions(
    segments: ArrayLike,
    virtual_segments: ArrayLike | None = None,
    *,
    size_x: float,
    size_y: float,
    half_thickness: float,
    nx: int,
    ny: int,
    mu: float,
    nu: float,
    core: float,
    images: int = 0,
    tolerance: float = 0,
) -> tuple[Array, Array]:
    """Returns the tractions on a film's top and bottom, nx x ny x 3 each, less their means."""
    faces = call("film_tractions", locals())
    return faces["top"], faces["bottom"]


def cut_to_film(
    segments: ArrayLike, *, size_x: float, size_y: float, half_thickness: float, length: float
) -> tuple[Array, Array]:
    """Returns the segments cut at a film's faces, and virtual ones of this length that go on."""
    cut = call("cut_to_film", locals())
    return cut["inside"], cut["virtual_segments"][: cut["count"]]


@dataclass(frozen=True)
class FilmReport:
    """The largest traction on the faces before and after, and whether the grid is too coarse."""

    uncorrected_traction: float
    residual_traction: float
    mean_traction: float
    least_resolved: int
    steps_to_face: float
    grid_too_coarse: bool


class FreeFilm(Plan):
    """A film with free faces that repeats in x and y, with a grid of nx x ny on each face."""

    def __init__(
        self,
        *,
        size_x: float,
        size_y: float,
        half_thickness: float,
        nx: int,
        ny: int,
        mu: float,
        nu: float,
        core: float,
        images: int = 4,
        may_twist: bool = False,
    ) -> None:
        Plan.__init__(self, "FreeFilm", locals())

    def solve(
        self,
        segments: ArrayLike,
        virtual_segments: ArrayLike | None = None,
        *,
        tolerance: float = 0,
    ) -> FilmReport:
        """Takes the segments, and finds the image stress that frees the faces."""
        return FilmReport(**call("FreeFilm/solve", locals()))

    def stress(self, points: ArrayLike, *, part: Part = "total", tolerance: float = 0) -> Array:
        """Returns N x 6 at N x 3 points in the film."""
        return call_for("stress", "FreeFilm/stress", locals())

    def stress_on_plane(self, z: float, *, part: Part = "total", tolerance: float = 0) -> Array:
        """Returns nx x ny x 6 at the grid's nodes, moved to the height z."""
        return call_for("stress", "FreeFilm/stress_on_plane", locals())

    def forces(self, applied: ArrayLike | None = None) -> Array:
        """As `segment_forces`, with the virtual segments and the image stress too."""
        return call_for("forces", "FreeFilm/forces", locals())


@dataclass(frozen=True, eq=False)
class Network:
    """M x 9 segments, and a ParaDiS file's box as two corners."""

    segments: Array
    box: Array
    warnings: list[str]


def read_network(path: Path, periodic: tuple[bool, bool, bool] = (True, True, True)) -> Network:
    """Reads a ParaDiS .data file, or a table of 9 or 11 columns."""
    return Network(**call("read_network", locals()))
