from collections.abc import Sequence
from dataclasses import dataclass

from ._call import Array, Path, call, call_for


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of numbers, and each column's name. A name may be empty."""

    names: list[str]
    values: Array


def read_table(path: Path) -> Table:
    """Reads CSV or one of its relatives, or a .npy file, as the command line does."""
    return Table(**call("read_table", locals()))


def read_spectrum(path: Path, columns: Sequence[str] | None = None) -> Table:
    """Reads x and its values from a table, a JCAMP-DX file or a refractiveindex.info file.

    `columns` holds names, or numbers from 1 as text.
    """
    return Table(**call("read_spectrum", locals()))


def read_point_cloud(path: Path) -> Array:
    """Reads N x D points from a .ply file or a table."""
    return call_for("values", "read_point_cloud", locals())
