"""The pixels of an ultrasound image, in metres and radians."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._beamforming import Acquisition
from ._call import Array, ArrayLike, call, call_for


@dataclass(frozen=True, eq=False)
class Sector:
    """A polar grid about `apex`, which is (x, z). Its angles run from +z towards +x."""

    ranges: ArrayLike
    angles: ArrayLike
    apex: ArrayLike = (0, 0)

    @property
    def shape(self) -> tuple[int, int]:
        """(ranges, angles), to which an image of its `pixels` reshapes."""
        return int(np.size(self.ranges)), int(np.size(self.angles))

    @property
    def pixels(self) -> Array:
        """Rows (x, z), for a BeamformingPlan."""
        return call_for("pixels", "sector_pixels", {"sector": self})


@dataclass(frozen=True, eq=False)
class ImageGrid:
    """The axes of an image. With a `sector`, they are those of the rectangle around it."""

    x: Array
    z: Array
    sector: Sector | None = None


def _grid(found: dict[str, Any]) -> ImageGrid:
    sector = Sector(**found["sector"][0]) if "sector" in found else None
    return ImageGrid(found["x"], found["z"], sector)


def image_grid(
    acquisition: Acquisition,
    *,
    ranges: ArrayLike | None = None,
    angles: ArrayLike | None = None,
    apex: ArrayLike | None = None,
) -> ImageGrid:
    """Chooses a grid from the probe, the waves and the record.

    A convex array, or waves that fan out, get a sector. Any keyword asks for one too.
    """
    return call("image_grid", locals(), _grid)


def scan_convert(
    image: ArrayLike, sector: Sector, x: ArrayLike, z: ArrayLike, *, fill: float = 0
) -> Array:
    """Returns [z, x, ...] from a real image as [range, angle, ...], with `fill` outside it."""
    return call_for("image", "scan_convert", locals())
