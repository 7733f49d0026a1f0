from dataclasses import dataclass

from ._call import call_into


@dataclass(frozen=True)
class BuildInfo:
    """How the library was built, and what it runs on."""

    version: str
    compiler: str
    kokkos_version: str
    device_space: str
    vector_unit: str
    device_concurrency: int
    missing_device: str = ""
    """Why a build for a device runs on the host. It is empty otherwise."""


def build_info() -> BuildInfo:
    """Says which backend runs the calls, and on how many threads."""
    return call_into(BuildInfo, "build_info", {})
