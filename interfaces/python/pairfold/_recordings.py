"""Ultrasound recordings in files."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ._beamforming import Acquisition, Probe, Wave
from ._call import Array, Path, call


@dataclass(frozen=True, eq=False)
class Recording:
    """Channel data, how it was acquired, and notes on what the files left unsaid."""

    data: Array
    acquisition: Acquisition
    notes: list[str]


def _recording(found: dict[str, Any]) -> Recording:
    fields = found["acquisition"][0]
    fields["probe"] = Probe(**fields["probe"][0])
    fields["waves"] = [Wave(**wave) for wave in fields["waves"]]
    return Recording(found["data"], Acquisition(**fields), found["notes"])


def read_recording(
    path: Path, parameters: Path | None = None, variable: str | None = None
) -> Recording:
    """Reads a MUST-style .mat file, or a .npy file with a JSON file of parameters."""
    return call("read_recording", locals(), _recording)
