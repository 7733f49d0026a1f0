"""Builds a folder that runs on a node with no network and no development packages."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from . import build, machine
from .gpu_steps import BENCHMARKS, TESTS
from .results import SuiteError

PROGRAMS = [*TESTS, *(f"perf_{name}" for name in ("ceilings", "kernels", "shapes", *BENCHMARKS))]
SOURCE_FILES = ["LICENSE", "scripts/gpu-check", "scripts/perf-report"]

# The node's own C library must be used, as its driver is linked to that.
C_LIBRARY = re.compile(r"(ld-linux.*|lib(c|m|dl|pthread|rt|resolv|util|mvec))[.]so")
# Libraries that are left to the node, and how their functions begin. The driver is the node's, and
# cuFFT is five times the size of the folder. HDF5 needs the others, of 16 MB, only to read from S3.
FROM_THE_NODE = {
    "libcuda": "cu[A-Z]",
    "libcufft": "cufft",
    "libcurl": "curl_",
    "libcrypto": "(?:EVP_|HMAC|SHA)",
}


def tool(*command: str | Path) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except subprocess.CalledProcessError as error:
        raise SuiteError(f"{command[0]} failed: {error.stderr.strip()}") from error


def needed_by(file: Path) -> list[str]:
    return tool("patchelf", "--print-needed", file).split()


def stem(library: str) -> str:
    return library.partition(".so")[0]


def libraries_of(program: Path) -> dict[str, Path]:
    places = dict(re.findall(r"^\s*(\S+) => (/.*) \(0x", tool("ldd", program), re.M))
    found: dict[str, Path] = {}
    wanted = needed_by(program)
    while wanted:
        name = wanted.pop()
        if name in found or C_LIBRARY.match(name) or stem(name) in FROM_THE_NODE:
            continue
        if name not in places:
            raise SuiteError(f"{program.name} needs {name}, which this machine lacks")
        found[name] = Path(places[name])
        wanted += needed_by(found[name])
    return found


def write_stand_in(library: str, users: list[Path], folder: Path) -> str:
    """A library that the loader passes over for the real one, and whose calls otherwise fail.

    With it a program starts on a machine that lacks the real one, and can say what is missing.
    """
    wanted = "".join(tool("nm", "--dynamic", "--undefined-only", user) for user in users)
    calls = dict(re.findall(rf" U ({FROM_THE_NODE[stem(library)]}\w*)@?(\S*)", wanted))
    version = max(calls.values(), default="") or library  # each of these libraries has one
    name = library.replace("lib", "libwithout_", 1)
    with tempfile.TemporaryDirectory() as work:
        source, versions = Path(work, "stand_in.cpp"), Path(work, "versions")
        source.write_text("".join(f'extern "C" int {call}() {{ return -1; }}\n' for call in calls))
        versions.write_text(f"{version} {{ global: *; }};")
        options = f"-Wl,-soname={name},--auxiliary={library},--version-script={versions}"
        tool("g++", "-shared", "-fPIC", source, options, "-o", folder / name)
    return name


def copy_programs(programs: list[Path], folder: Path) -> None:
    libraries = {name: path for one in programs for name, path in libraries_of(one).items()}
    copies = {folder / "bin" / path.name: path for path in programs}
    copies |= {folder / "lib" / name: path for name, path in libraries.items()}
    users: dict[str, list[Path]] = {}
    for part in ("bin", "lib"):
        (folder / part).mkdir()
    for copy, path in copies.items():
        shutil.copyfile(path, copy)
        copy.chmod(0o755)
        tool("strip", "--strip-unneeded", copy)
        tool("patchelf", "--set-rpath", "$ORIGIN/../lib", copy)
        for needed in needed_by(copy):
            if stem(needed) in FROM_THE_NODE:
                users.setdefault(needed, []).append(copy)
    for library, files in users.items():
        stand_in = write_stand_in(library, files, folder / "lib")
        tool("patchelf", "--replace-needed", library, stand_in, *files)


def copy_sources(folder: Path) -> None:
    scripts = (path.relative_to(machine.ROOT) for path in machine.ROOT.glob("perf/**/*.py"))
    for name in [*map(Path, SOURCE_FILES), *scripts]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(machine.ROOT / name, folder / name)
    shutil.copytree(machine.ROOT / "tests/data", folder / "tests/data")
    (folder / "COMMIT").write_text(machine.commit() + "\n", encoding="utf-8")


def pack(folder: Path, architecture: str, tree: Path, options: list[str]) -> int:
    """Returns the folder's size in bytes. The folder appears whole, or not at all."""
    if folder.exists() or not folder.parent.is_dir():
        raise SuiteError(f"{folder} must be a new name in a folder that exists")
    if missing := [name for name in ("nvcc", "patchelf", "strip") if not shutil.which(name)]:
        raise SuiteError(f"packing needs {' and '.join(missing)} on PATH")
    settings = [
        *("-DKokkos_ENABLE_CUDA=ON", f"-DKokkos_ARCH_{architecture}=ON", "-DBUILD_SHARED_LIBS=ON"),
        *("-DPAIRFOLD_BUILD_CLI=ON", "-DPAIRFOLD_BUILD_TESTS=ON", "-DPAIRFOLD_MPI=OFF"),
        *("-DPAIRFOLD_NATIVE=OFF", "-DPAIRFOLD_DATA_ROOT=."),
        "-DCMAKE_CXX_FLAGS=-ffunction-sections",
        *(f"-DCMAKE_{kind}_LINKER_FLAGS=-Wl,--gc-sections" for kind in ("EXE", "SHARED")),
        *options,
    ]
    os.environ["NVCC_APPEND_FLAGS"] = "-Xfatbin=-compress-all"  # or kernels take 32 MB
    if not build.build_tree(tree, settings, [*PROGRAMS, "pairfold_cli"]):
        raise SuiteError("the build failed")
    with tempfile.TemporaryDirectory(dir=folder.parent) as work:
        staged = Path(work, "pack")
        staged.mkdir()
        copy_programs([tree / "bin" / name for name in (*PROGRAMS, "pairfold")], staged)
        copy_sources(staged)
        staged.rename(folder)
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
