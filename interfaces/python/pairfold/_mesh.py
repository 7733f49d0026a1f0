from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._call import Array, ArrayLike, Fields, Path, call
from ._registration import Transform, as_transform


@dataclass(frozen=True, eq=False)
class Mesh:
    """N x D points, and all that a file has beside them. A cloud is a mesh without faces.

    Each row of `faces` has the rows of a face's corners, padded with -1. `normals` are N x D, and
    `colours` N x 3 or N x 4, from 0 to 1. `properties` and `face_properties` have a value or a row
    for each point or face. `extras` are what only the format of the mesh's own file can hold.
    """

    points: Array
    faces: Array | None = None
    normals: Array | None = None
    colours: Array | None = None
    properties: dict[str, Array] = field(default_factory=dict)
    face_properties: dict[str, Array] = field(default_factory=dict)
    extras: Mapping[str, object] | None = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class _Property:
    name: str
    type: str
    values: Array


_GROUPS = ("properties", "face_properties")


def _mesh(found: dict[str, Any]) -> Mesh:
    fields = found["mesh"][0]
    for group in _GROUPS:
        fields[group] = {p["name"]: p["values"].astype(p["type"]) for p in fields.get(group, [])}
    return Mesh(**fields | {"extras": fields["extras"][0]})


def _fields(mesh: Mesh) -> Fields:
    if not isinstance(mesh, Mesh):
        raise ValueError(f"pairfold: mesh must be a Mesh, not a {type(mesh).__name__}")
    fields = Fields(vars(mesh), extras=mesh.extras and Fields(mesh.extras))
    for group in _GROUPS:
        arrays = {name: np.asanyarray(values) for name, values in getattr(mesh, group).items()}
        fields[group] = [_Property(name, a.dtype.name, a) for name, a in arrays.items()] or None
    return fields


def read_mesh(path: Path) -> Mesh:
    """Reads a PLY, PCD, OBJ, STL, OFF, LAS, PTS or XYZ file, or a table."""
    return call("read_mesh", locals(), _mesh)


def transform_mesh(transform: Transform | ArrayLike, mesh: Mesh) -> Mesh:
    """Moves the points and turns the normals, by a Transform or a 4 x 4 matrix."""
    given = {"transform": as_transform(transform), "mesh": _fields(mesh)}
    return call("transform_mesh", given, _mesh)


def write_mesh(path: Path, mesh: Mesh) -> None:
    """Writes the format of the extension, whole or not at all, and warns of what it cannot hold."""
    call("write_mesh", {"path": path, "mesh": _fields(mesh)}, dict)
