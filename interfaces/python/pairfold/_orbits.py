from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._call import Array, ArrayLike, Path, call, call_into
from ._keywords import takes_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


@dataclass(frozen=True, eq=False)
class Gravity:
    """A body's field, in any consistent units.

    `c` and `s` are fully normalised, with (n, m) at n (n + 1) / 2 + m. The body has turned about z
    by rotation_angle + rotation_rate t.
    """

    mu: float
    radius: float
    c: Array
    s: Array
    rotation_rate: float = 0
    rotation_angle: float = 0

    @staticmethod
    def earth() -> Gravity:
        """The Earth as a sphere, in km and s, which is what the command takes by default."""
        return call_into(Gravity, "gravity", {})

    @staticmethod
    def two_body(mu: float, radius: float | None = None) -> Gravity:
        """A point mass, or a sphere on which orbits end."""
        return call_into(Gravity, "gravity", locals())

    @staticmethod
    def zonal(mu: float, radius: float, j: ArrayLike) -> Gravity:
        """A body of revolution, with `j` holding J2, J3 and so on."""
        return call_into(Gravity, "gravity", locals())


@takes_options("read_gravity_field")
def read_gravity_field(
    path: Path, degree: int | None = None, **options: Unpack[_options.ReadGravityFieldOptions]
) -> Gravity:
    """Reads an ICGEM .gfc file, in km and s."""
    return call_into(Gravity, "read_gravity_field", locals())


@dataclass(frozen=True, eq=False)
class States:
    """N x 6 states, and each one's time in seconds if the file has a column of those."""

    states: Array
    times: Array | None = None


def read_states(path: Path, mu: float) -> States:
    """Reads states or Keplerian elements, in km and km/s if the header has units.

    Elements are converted with `mu`.
    """
    return call_into(States, "read_states", locals())


@dataclass(frozen=True)
class FixedSegments:
    """Equal segments, each iterated until the velocity changes by less than `limit`."""

    count: int
    limit: float | None = None


@dataclass(frozen=True, eq=False)
class Trajectories:
    """Each member's state at the `time` that it reached, and why it ended there.

    `samples` is N x K x 6, `crossing_times` and `crossing_outward` are N x max_crossings, and
    `crossing_states` is that x 6. NaN fills any gaps.
    """

    states: Array
    status: list[str]
    succeeded: Array
    time: Array
    segments: Array
    samples: Array
    crossings: Array
    crossing_times: Array
    crossing_states: Array
    crossing_outward: Array
    sample_times: Array
    iterations: Array


def _trajectories(found: dict[str, Any]) -> Trajectories:
    names = found.pop("status_names")
    found["status"] = [names[code] for code in found["status"].tolist()]
    return Trajectories(**found)


@takes_options("propagate")
def propagate(
    gravity: Gravity,
    interval: tuple[float, float],
    start: ArrayLike | States,
    *,
    start_times: ArrayLike | None = None,
    **options: Unpack[_options.PropagateOptions],
) -> Trajectories:
    """Propagates N x 6 positions and velocities from one time to another, by Picard iteration.

    `start_times`, or the times in what `read_states` gave, give each member a start of its own. If
    some members fail, as by an impact, it warns; if all do, it raises WrongResultError.
    """
    if isinstance(start, States):
        start_times = start.times if start_times is None else start_times
        start = start.states
    return call("propagate", locals(), _trajectories)
