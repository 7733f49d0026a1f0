"""The installed wheel of scripts/wheel: its libraries, its licences, and other CPUs."""

import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest

WHEEL = distribution("pairfold")
FILES = [Path(file.locate()).resolve() for file in WHEEL.files or []]
# Of what manylinux promises, the part that pairfold uses.
BASE = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+|z))\.so")


def every_solver(folder, *emulator):
    script, out = Path(__file__).with_name("every_solver.py"), folder / "results.npz"
    subprocess.run([*emulator, sys.executable, script, out], check=True, timeout=500)
    return dict(np.load(out))


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    return every_solver(tmp_path_factory.mktemp("native"))


def foreign(libraries):
    paths = {Path(library).resolve() for library in libraries}
    return {path for path in paths if path not in FILES and not BASE.match(path.name)}


def test_only_its_own_libraries_and_the_base_are_loaded(native):
    assert any("libfftw3" in library for library in native["libraries"])
    # Python loads its own extensions as they are imported.
    assert foreign(name for name in native["libraries"] if "/lib-dynload/" not in name) == set()


def test_both_builds_link_only_its_own_libraries_and_the_base():
    """The test above cannot see a library that Python had loaded already."""
    modules = [file for file in FILES if file.match("_core/*/*.so")]
    assert len(modules) == 4
    listing = subprocess.check_output(["ldd", *modules], text=True)
    assert foreign(re.findall(r"=> (.+?)(?: \(0x|$)", listing, re.MULTILINE)) == set()


def test_the_widest_vectors_of_this_cpu_are_used(native):
    has_avx512 = "avx512vl" in Path("/proc/cpuinfo").read_text().split()
    assert native["vector_unit"] == ("AVX-512" if has_avx512 else "AVX2")


def test_haswell_gives_the_same_results(native, tmp_path):
    emulated = every_solver(tmp_path, "qemu-x86_64", "-cpu", "Haswell")
    assert emulated["vector_unit"] == "AVX2"
    for name in native.keys() - {"libraries", "vector_unit"}:
        limit = 1e-4 if name.endswith("float32") else 1e-10
        peak = np.abs(native[name]).max()
        assert np.abs(emulated[name] - native[name]).max() < limit * peak, name


def test_a_cpu_without_avx2_is_refused():
    command = ["qemu-x86_64", "-cpu", "SandyBridge", sys.executable, "-c", "import pairfold"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert re.search(r"ImportError: .* lacks: .*AVX2", done.stderr)


def test_each_part_has_its_licence():
    packages = [file.parent.name for file in FILES if file.name == "copyright"]
    assert "nlohmann-json3-dev" in packages
    assert all(f"\n{package} " in WHEEL.read_text("licenses/NOTICE") for package in packages)
    listing = subprocess.check_output(["dpkg-query", "--listfiles", *packages], text=True)
    bundled = [file.name for file in FILES if file.parent.name == "pairfold.libs"]
    originals = {re.sub(r"-[0-9a-f]{8}\.", ".", name) for name in bundled}
    assert originals
    assert originals <= {Path(line).name for line in listing.splitlines()}
    for part in (".", "Kokkos", "KokkosKernels", "nanobind", "robin-map"):
        assert "copyright" in WHEEL.read_text(f"licenses/{part}/LICENSE").lower()
    assert "Version 3" in WHEEL.read_text("licenses/common-licenses/GPL-3")
    assert WHEEL.metadata["License"].startswith("GPL-3.0")
