from __future__ import annotations

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ._call import Array, ArrayLike, Date, Fields, Path, call, call_into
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
        """The Earth as a sphere, in km and s, which a run without an epoch takes by default."""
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
    """Reads an ICGEM .gfc file or GMAT's .cof, in km and s."""
    return call_into(Gravity, "read_gravity_field", locals())


@dataclass(frozen=True, eq=False)
class Burn:
    """A change of velocity in km/s, at a time in seconds or at a date.

    In the frame "rtn" its components are radial, transverse and normal to the orbit; in "vnb" they
    are along the velocity, normal to the orbit, and along the cross product of those. With a
    `duration` it is spread evenly over that many seconds.
    """

    time: float | Date
    delta_v: ArrayLike
    frame: Literal["inertial", "rtn", "vnb"]
    duration: float = 0


@dataclass(frozen=True, eq=False)
class Atmosphere:
    """Densities in kg/m^3 at rising heights in km, and exponential between them.

    With `bulge_densities`, those hold under the daily bulge, and `densities` opposite it.
    """

    heights: ArrayLike
    densities: ArrayLike
    bulge_densities: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class States:
    """N x 6 states, with whatever else their file says. `propagate` obeys all of it.

    `times` are in seconds, after `epoch` if there is one. `drag` and `radiation` are in m^2/kg, and
    `covariance` is N x 6 x 6. `awaits_epoch` says that the file has something, such as dates, that
    counts only if it is read with an epoch.
    """

    states: Array
    times: Array | None = None
    epoch: str | None = None
    ids: Sequence[str] | None = None
    names: Sequence[str] | None = None
    drag: Array | None = None
    radiation: Array | None = None
    covariance: Array | None = None
    burns: Sequence[Burn] | None = None
    awaits_epoch: bool = False


def _states(found: dict[str, Any]) -> States:
    if "burns" in found:
        found["burns"] = [Burn(**burn) for burn in found["burns"]]
    return States(**found)


def read_states(path: Path, mu: float | None = None, epoch: Date | None = None) -> States:
    """Reads a table of states or of Keplerian elements, or a CCSDS OPM or OEM.

    The states are in km and km/s if the file has units. Elements are converted with `mu`, which is
    the Earth's by default. Times count from `epoch`, if it is given.
    """
    return call("read_states", locals(), _states)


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

    The fields that may be None are there if the run has them. `transitions` and `covariances` are
    N x 6 x 6, and those of the samples N x K x 6 x 6. `burn_times` are when burns start and end.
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
    epoch: str | None = None
    ids: list[str] | None = None
    names: list[str] | None = None
    burn_times: Array | None = None
    transitions: Array | None = None
    sample_transitions: Array | None = None
    covariances: Array | None = None
    sample_covariances: Array | None = None


def with_status_names(found: dict[str, Any]) -> dict[str, Any]:
    names = found.pop("status_names")
    return found | {"status": [names[code] for code in found["status"].tolist()]}


def _has_date(interval: object) -> bool:
    kinds = str | datetime.date | np.datetime64
    return isinstance(interval, tuple | list) and any(isinstance(end, kinds) for end in interval)


@takes_options("propagate")
def propagate(
    gravity: Gravity | None,
    interval: tuple[float | Date, float | Date],
    start: ArrayLike | States,
    *,
    start_times: ArrayLike | None = None,
    **options: Unpack[_options.PropagateOptions],
) -> Trajectories:
    """Propagates N x 6 positions and velocities from one time to another, by Picard iteration.

    `start_times`, or the times in what `read_states` gave, give each member a start of its own. If
    some members fail, as by an impact, it warns; if all do, it raises WrongResultError.

    With an `epoch` the run is in the real solar system, and either end of `interval` may be a date.
    A date is ISO 8601 text, a `datetime` or a `datetime64`, in UTC unless it has a zone. A
    `gravity` of None is the Earth: a sphere, or with an epoch its J2 too.
    """
    given = dict(locals())
    if _has_date(interval):
        given["interval"] = [str(end) for end in interval]
    if isinstance(start, States):
        stated = Fields(vars(start))
        given |= {"start": stated.pop("states"), "stated": stated}
    return call("propagate", given, lambda found: Trajectories(**with_status_names(found)))
