"""A segment is a row of start, end and Burgers vector. A stress is xx, yy, zz, xy, yz, xz."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._call import Array, ArrayLike, Fields, Path, Plan, call, call_for, call_into
from ._keywords import takes_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


@dataclass(frozen=True, eq=False)
class Network:
    """M x 9 segments, a file's box as two corners, and the axes along which it repeats.

    `nodes` is K x 3, and `links` has the two nodes of each segment.
    Give a call the Network itself as its `segments`, so that it knows of the box.
    """

    segments: Array
    box: Array
    warnings: list[str]
    periodic: Array | None = None
    nodes: Array | None = None
    links: Array | None = None


def _network(found: dict[str, Any]) -> Network:
    (cell,) = found.pop("cell", [{"box": np.zeros((0, 3))}])
    return Network(**found, **cell)


def read_network(
    path: Path,
    periodic: tuple[bool, bool, bool] = (True, True, True),
    *,
    nodes: Path | None = None,
    period: ArrayLike | None = None,
) -> Network:
    """Reads a ParaDiS .data file, an ExaDiS restart file, or a table of 9 or 11 columns.

    With `nodes`, a table of them, `path` is a table of links. Those are taken the shorter way round
    the three lengths of `period`.
    """
    return call("read_network", locals(), _network)


def _with_cell(arguments: dict[str, Any]) -> dict[str, Any]:
    network = arguments["segments"]
    if not isinstance(network, Network):
        return arguments
    cell = Fields(box=network.box, periodic=network.periodic) if network.box.size else None
    return arguments | {"segments": network.segments, "cell": cell}


def _refuse_mask(subset: ArrayLike | None) -> None:
    """The library would get it as the rows 0 and 1."""
    if subset is not None and np.asarray(subset).dtype == bool:
        raise ValueError("pairfold: subset must be the numbers of rows, not a mask")


@takes_options("segment_stress")
def segment_stress(
    points: ArrayLike,
    segments: ArrayLike | Network,
    **options: Unpack[_options.SegmentStressOptions],
) -> Array:
    """Returns N x 6 (xx, yy, zz, xy, yz, xz) at N x 3 points, in an infinite medium.

    `segments` is M x 9: start, end and Burgers vector. Sizes repeat them along x, y and z.
    """
    return call_for("stress", "segment_stress", _with_cell(locals()))


@takes_options("segment_forces")
def segment_forces(
    segments: ArrayLike | Network, **options: Unpack[_options.SegmentForcesOptions]
) -> Array:
    """Returns M x 6 Peach-Koehler forces, on each segment's start and then on its end."""
    _refuse_mask(options.get("subset"))
    return call_for("forces", "segment_forces", _with_cell(locals()))


@takes_options("node_forces")
def node_forces(
    forces: ArrayLike, links: ArrayLike, **options: Unpack[_options.NodeForcesOptions]
) -> Array:
    """Returns K x 3: M x 6 forces, added up at the nodes that the M x 2 `links` name."""
    return call_for("sums", "node_forces", locals())


@takes_options("film_tractions")
def film_tractions(
    segments: ArrayLike | Network,
    virtual_segments: ArrayLike | None = None,
    **options: Unpack[_options.FilmTractionsOptions],
) -> tuple[Array, Array]:
    """Returns the tractions on a film's top and bottom, nx x ny x 3 each, less their means."""
    return call(
        "film_tractions", _with_cell(locals()), lambda found: (found["top"], found["bottom"])
    )


@takes_options("cut_to_film")
def cut_to_film(
    segments: ArrayLike | Network, **options: Unpack[_options.CutToFilmOptions]
) -> tuple[Array, Array]:
    """Returns the segments cut at a film's faces, and virtual ones that go on outside."""
    return call(
        "cut_to_film",
        _with_cell(locals()),
        lambda cut: (cut["inside"], cut["virtual_segments"][: cut["count"]]),
    )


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

    @takes_options("FreeFilm")
    def __init__(self, **options: Unpack[_options.FreeFilmOptions]) -> None:
        """The film spans 0 to size_x and 0 to size_y."""
        Plan.__init__(self, "FreeFilm", locals())

    @takes_options("FreeFilm/solve")
    def solve(
        self,
        segments: ArrayLike | Network,
        virtual_segments: ArrayLike | None = None,
        **options: Unpack[_options.FreeFilmSolveOptions],
    ) -> FilmReport:
        """Takes the segments, and finds the image stress that frees the faces.

        A grid that is too coarse to free them raises WrongResultError.
        """
        return call_into(FilmReport, "FreeFilm/solve", _with_cell(locals()))

    @takes_options("FreeFilm/stress")
    def stress(self, points: ArrayLike, **options: Unpack[_options.FreeFilmStressOptions]) -> Array:
        """Returns N x 6 at N x 3 points in the film."""
        return call_for("stress", "FreeFilm/stress", locals())

    @takes_options("FreeFilm/stress_on_plane")
    def stress_on_plane(
        self, z: float, **options: Unpack[_options.FreeFilmStressOnPlaneOptions]
    ) -> Array:
        """Returns nx x ny x 6 at the grid's nodes, moved to the height z."""
        return call_for("stress", "FreeFilm/stress_on_plane", locals())

    @takes_options("FreeFilm/forces")
    def forces(
        self, applied: ArrayLike | None = None, **options: Unpack[_options.FreeFilmForcesOptions]
    ) -> Array:
        """As `segment_forces`, with the virtual segments and the image stress too."""
        _refuse_mask(options.get("subset"))
        return call_for("forces", "FreeFilm/forces", locals())
