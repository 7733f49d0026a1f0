"""The CCSDS's Orbit Ephemeris Messages."""

from dataclasses import dataclass

from ._call import Array, Path, call
from ._orbits import Trajectories


@dataclass(frozen=True, eq=False)
class Ephemeris:
    """One object's K x 6 `states` in the GCRF, in km and km/s, at `times` in seconds after `epoch`.

    `covariances` has a 6 x 6 matrix for each of `covariance_times`.
    """

    id: str
    name: str
    epoch: str
    times: Array
    states: Array
    covariance_times: Array
    covariances: Array


def read_oem(path: Path) -> list[Ephemeris]:
    """Reads every object of a CCSDS OEM. To start a run from one, use `read_states`."""
    return call("read_oem", locals(), lambda found: [Ephemeris(**one) for one in found["objects"]])


def write_oem(path: Path, trajectories: Trajectories) -> None:
    """Writes the samples of a run with an epoch as a CCSDS OEM, or its end if it has none.

    A message holds one object, so several members need a {} in the name, which becomes each one's
    number from 1.
    """
    wanted = ["epoch", "ids", "names", "time", "states", "covariances", "burn_times"]
    wanted += ["sample_times", "samples", "sample_covariances"]
    call("write_oem", {"path": path} | {name: getattr(trajectories, name) for name in wanted}, dict)
