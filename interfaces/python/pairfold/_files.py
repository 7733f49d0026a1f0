from dataclasses import dataclass

from ._call import Array, Path, call_for, call_into


@dataclass(frozen=True, eq=False)
class Table:
    """Rows of numbers, and each column's name. A name may be empty."""

    names: list[str]
    values: Array


def read_table(path: Path) -> Table:
    """Reads CSV or one of its relatives, or a .npy file, as the command line does."""
    return call_into(Table, "read_table", locals())


def read_point_cloud(path: Path) -> Array:
    """Reads N x D points from any file that `read_mesh` reads. A hole is a row of NaN."""
    return call_for("values", "read_point_cloud", locals())
