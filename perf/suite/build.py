"""Builds the benchmark programs, in a tree for each backend."""

from __future__ import annotations

import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from . import machine
from .results import SuiteError

BACKEND_OPTIONS = {
    "serial": ["-DKokkos_ENABLE_SERIAL=ON", "-DKokkos_ENABLE_OPENMP=OFF"],
    "openmp": ["-DKokkos_ENABLE_OPENMP=ON"],
    "cuda": ["-DKokkos_ENABLE_CUDA=ON"],
    "sycl": ["-DKokkos_ENABLE_SYCL=ON"],
}
SOURCE_FOLDERS = {"kokkos": "KOKKOS", "kokkos-kernels": "KOKKOSKERNELS", "benchmark": "BENCHMARK"}


def backends_here() -> list[str]:
    if machine.gpu_count() == 0:
        return ["serial", "openmp"]
    if shutil.which("nvcc") is None:
        print("There is a GPU, but no nvcc on PATH: leaving CUDA out.", file=sys.stderr)
        return ["serial", "openmp"]
    return ["serial", "openmp", "cuda"]


def local_source_options(folder: Path) -> list[str]:
    found = {name for name in SOURCE_FOLDERS if (folder / name / "CMakeLists.txt").is_file()}
    if not found >= {"kokkos", "kokkos-kernels"}:
        raise SuiteError(f"{folder} must hold the unpacked folders kokkos and kokkos-kernels")
    return ["-DPAIRFOLD_KOKKOS=upstream"] + [
        f"-DFETCHCONTENT_SOURCE_DIR_{SOURCE_FOLDERS[name]}={(folder / name).resolve()}"
        for name in sorted(found)
    ]


def build_tree(tree: Path, options: list[str], targets: Sequence[str] = ()) -> bool:
    """Configures and builds, and says whether both went well."""
    if shutil.which("cmake") is None:
        raise SuiteError("there is no cmake on PATH")
    fresh = not (tree / "CMakeCache.txt").exists()
    configure = [
        *("cmake", "-S", str(machine.ROOT), "-B", str(tree), "-DCMAKE_BUILD_TYPE=Release"),
        *(["-GNinja"] if fresh and shutil.which("ninja") else []),
        "-DPAIRFOLD_BUILD_PERF=ON",
        *(f"-DPAIRFOLD_BUILD_{part}=OFF" for part in ("CLI", "TESTS", "EXAMPLES")),
        *options,
    ]
    # A compiler can take 2 GB for one file.
    jobs = max(1, min(machine.cpu_threads(), machine.describe(None).memory_bytes >> 31))
    make = ["cmake", "--build", str(tree), "--parallel", str(jobs)]
    return all(
        subprocess.run(command, stdout=sys.stderr, check=False).returncode == 0
        for command in (configure, [*make, *(["--target", *targets] if targets else [])])
    )


def build(backend: str, folder: Path, options: list[str]) -> Path:
    """Returns the folder of the programs."""
    tree = folder / f"perf-{backend}"
    if not build_tree(tree, [*BACKEND_OPTIONS[backend], *options]):
        raise SuiteError(f"the {backend} build failed; --backends can leave it out")
    return tree / "bin"
