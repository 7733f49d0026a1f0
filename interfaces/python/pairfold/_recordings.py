"""Ultrasound recordings in files."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ._beamforming import Acquisition, Probe, Wave
from ._call import Array, Path, call


@dataclass(frozen=True, eq=False)
class Recording:
    """Channel data, how it was acquired, and notes on what the files left unsaid.

    `frames_in_file` counts all the file's frames, however many were read.
    """

    data: Array
    acquisition: Acquisition
    notes: list[str]
    frames_in_file: int = 1


def _recording(found: dict[str, Any]) -> Recording:
    fields = found["acquisition"][0]
    fields["probe"] = Probe(**fields["probe"][0])
    fields["waves"] = [Wave(**wave) for wave in fields["waves"]]
    return Recording(found["data"], Acquisition(**fields), found["notes"], found["frames_in_file"])


def read_recording(
    path: Path,
    parameters: Path | None = None,
    variable: str | None = None,
    *,
    frames: range | None = None,
    as_stored: bool = False,
) -> Recording:
    """Reads a file of PICMUS, UFF, zea, pybf, Verasonics or MUST, or a plain array.

    `parameters` is a JSON file that adds to what the file says. Only `frames` are read, as far as
    the file has them. The data is double, or with `as_stored` the file's own int16 or float32.
    """
    arguments = locals().copy()
    if frames is not None:
        if not isinstance(frames, range) or frames.step != 1:
            raise ValueError("pairfold.read_recording: frames must be a range with a step of 1")
        arguments["frames"] = (frames.start, frames.stop)
    return call("read_recording", arguments, _recording)
