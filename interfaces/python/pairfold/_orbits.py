from dataclasses import dataclass

from ._call import Array, ArrayLike, Path, call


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
    def two_body(mu: float) -> "Gravity":
        """A point mass."""
        return Gravity(**call("gravity", locals()))

    @staticmethod
    def zonal(mu: float, radius: float, j: ArrayLike) -> "Gravity":
        """A body of revolution, with `j` holding J2, J3 and so on."""
        return Gravity(**call("gravity", locals()))


def read_gravity_field(path: Path, degree: int | None = None, *, rotation_rate: float) -> Gravity:
    """Reads an ICGEM .gfc file, in km and s. The Earth turns at 7.292115e-5 radians a second."""
    return Gravity(**call("read_gravity_field", locals()))


@dataclass(frozen=True)
class FixedSegments:
    """Equal segments, each iterated until the velocity changes by less than `limit`."""

    count: int
    limit: float = 1e-12


@dataclass(frozen=True, eq=False)
class Trajectories:
    """Each member's state at the `time` that it reached, and why it ended there. Check `succeeded`.

    `samples` is N x K x 6, and `crossing_times` N x max_crossings; NaN fills any gaps.
    """

    states: Array
    status: list[str]
    succeeded: Array
    time: Array
    segments: Array
    samples: Array
    crossings: Array
    crossing_times: Array


def propagate(
    gravity: Gravity,
    interval: tuple[float, float],
    start: ArrayLike,
    *,
    sample_times: ArrayLike | None = None,
    tolerance: float = 1e-12,
    absolute_tolerance: float = 0,
    max_step: float = 0,
    max_segments: int = 1_000_000,
    fixed: FixedSegments | None = None,
    degree: int = 23,
    max_iterations: int = 60,
    event_radius: float = 0,
    stop_at_event: bool = False,
    max_crossings: int = 0,
) -> Trajectories:
    """Propagates N x 6 positions and velocities from one time to another, by Picard iteration.

    Crossings of `event_radius` are counted, and the first `max_crossings` of them are timed.
    """
    results = call("propagate", locals())
    names = results.pop("status_names")
    results["status"] = [names[code] for code in results["status"].tolist()]
    return Trajectories(**results)
