"""The import's check of the CPU, and its choice among builds."""

import platform
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import pairfold
from pairfold import _core

# Where Linux has another name than the compiler.
IN_LINUX = {"SSE3": "pni", "BMI": "bmi1", "LZCNT": "abm"}


def import_among(builds, folder):
    """Imports the package's loader with made-up builds, which say when they are loaded."""
    (folder / "core").mkdir()
    shutil.copy(_core.__file__, folder / "core")
    for name, features in builds.items():
        build = folder / "core" / name
        build.mkdir()
        (build / "_cpu.py").write_text(f"def needed_features(): return {features}")
        (build / "_core.py").write_text(f"print('loaded'); version = '{name}'")
    command = [sys.executable, "-c", "import core; print(core.version)"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(("has_avx512", "expected"), [(True, "wide"), (False, "narrow")])
def test_only_the_best_build_that_can_run_is_loaded(tmp_path, has_avx512, expected):
    builds = {"any": {}, "narrow": {"AVX2": True}, "wide": {"AVX2": True, "AVX512F": has_avx512}}
    assert import_among(builds, tmp_path).stdout.split() == ["loaded", expected]


def test_missing_features_are_named_before_anything_tuned_is_loaded(tmp_path):
    narrow = {"AVX": True, "AVX2": False, "FMA": False}
    done = import_among({"narrow": narrow, "wide": narrow | {"AVX512F": False}}, tmp_path)
    error = done.stderr.splitlines()[-1]
    assert done.stdout == ""
    assert error.startswith("ImportError")
    assert "lacks: AVX2, FMA. " in error
    assert "pip install" in error


def test_a_package_without_a_build_says_so(tmp_path):
    assert "ImportError: This copy of pairfold is not compiled" in import_among({}, tmp_path).stderr


@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="needs Linux on x86-64"
)
def test_the_recorded_features_agree_with_the_solvers_and_with_linux():
    build = _core.AsyncCall.__module__.rpartition(".")[0]
    needed = import_module(f"{build}._cpu").needed_features()
    units = {"AVX512F": "AVX-512", "AVX2": "AVX2", "AVX": "AVX"}
    widest = next((unit for name, unit in units.items() if name in needed), "SSE2")
    assert widest == pairfold.build_info().vector_unit

    flags = Path("/proc/cpuinfo").read_text().replace("_", "").split()
    # Linux lists only the features that it knows, and these are the newest.
    newest = {"AVXIFMA", "AVXVNNIINT8", "AVXVNNIINT16", "AVXNECONVERT", "APX_F"}
    for name in needed.keys() - newest:
        assert IN_LINUX.get(name, name).lower().replace("_", "") in flags
