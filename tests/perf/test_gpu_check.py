"""scripts/gpu-check, on stand-ins for the programs and for NVIDIA's tools."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from conftest import ROOT

sys.path.insert(0, str(ROOT / "perf"))
from suite import gpu_steps, pack
from suite.programs import Launch, run_program

BENCHMARK = """
if "--backend" in sys.argv:
    sys.exit(print("Cuda"))
context = dict.fromkeys(["compiler", "vector_unit", "kokkos", "pairfold"], "")
context |= dict(backend="Cuda", threads="1", gpu="A stand-in")
case = dict(name="kernel/a", real_time=2.0, error=0.0, launches=2.0, waits=0.0)
case["narrowest/pairfold::reduce"] = 4096.0
with open(sys.argv[-1].removeprefix("--benchmark_out="), "w") as file:
    file.write(json.dumps(dict(context=context, benchmarks=[case]))[:-2])
    file.flush()
    time.sleep(float(os.environ.get("STALL", 0)))
    file.write("]}")
"""
NCU = """
metrics = sys.argv[sys.argv.index("--metrics") + 1].split(",")
rows = ['==PROF== Connected', '"ID","Kernel Name","Metric Name","Metric Unit","Metric Value"']
for launch, values in enumerate([("900", 1, 2, 3), ("1,500,000", 81.5, 7, 50)]):
    rows += [f'"{launch}","k<a, b>","{name}","","{value}"' for name, value in zip(metrics, values)]
open(sys.argv[sys.argv.index("--log-file") + 1], "w").write("\\n".join(rows))
"""
SANITIZER = """
print("========= SUMMARY:", "1 hazard" if "racecheck" in sys.argv else "0 errors")
sys.exit(9 if "racecheck" in sys.argv else 0)
"""


@pytest.fixture
def program(tmp_path, monkeypatch):
    def write(name, body):
        path = tmp_path / name
        path.write_text(f"#!{sys.executable} -S\nimport json, os, sys, time\n{body}")
        path.chmod(0o755)
        return path

    for name in pack.PROGRAMS:
        write(name, BENCHMARK if name.startswith("perf_") else "print('[  PASSED  ] 3 tests.')")
    write("pairfold", "print('pairfold 0.1 on Cuda')")
    write("ncu", NCU)
    write("compute-sanitizer", SANITIZER)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return write


def cases_in(folder):
    (run,) = json.loads((folder / "gpu-check.json").read_text())["runs"]
    return {case["name"]: case for case in run["cases"]}


def test_the_steps_keep_to_their_times():
    seconds = [limit for _, limit in gpu_steps.STEPS.values()]
    assert max(seconds) < 540
    assert sum(seconds) <= 24 * 60


def test_every_step_reaches_the_report(program, script, tmp_path):
    program("picard_tests", "print('[  FAILED  ] Orbits.Close'); sys.exit(1)")
    assert script("gpu-check", "--programs", ".").returncode == 1
    cases = cases_in(tmp_path)
    assert cases["check/tests/core_tests"]["note"] == "[  PASSED  ] 3 tests."
    assert "Orbits.Close" in cases["check/tests/picard_tests"]["note"]
    assert cases["check/memcheck/core_tests"]["status"] == "ok"
    assert "1 hazard" in cases["check/racecheck/core_tests"]["note"]
    assert cases["profile/gaussian/float"]["seconds"] == 1.5e-3
    assert script("perf-report", "gpu-check.json").returncode == 0
    report = (tmp_path / "perf-report.md").read_text()
    for text in ("Checks that passed", "82%", "4,096 in pairfold", "1 hazard"):
        assert text in report


def test_steps_that_run_apart_share_the_file(program, script, tmp_path):
    for step in ("demo", "tests", "demo"):
        assert script("gpu-check", "--programs", ".", step).returncode == 0
    assert {"check/demo", "check/tests/core_tests"} <= set(cases_in(tmp_path))
    assert "another commit" in script("gpu-check", "--programs", ".", "--name", "other").stderr


def test_without_a_gpu_it_says_so_and_stops(program, script, tmp_path):
    program("perf_ceilings", "print('Cuda') if len(sys.argv) == 2 else sys.exit('found no GPU')")
    assert script("gpu-check", "--programs", ".").returncode == 1
    (case,) = cases_in(tmp_path).values()
    assert case["note"] == "the program ended with status 1: found no GPU"


def test_a_program_that_runs_out_of_time_keeps_its_finished_cases(program, tmp_path):
    run, early_end = run_program(tmp_path / "perf_kernels", Launch([], {"STALL": "60"}, limit=2))
    assert [case.name for case in run.cases] == ["kernel/a"]
    assert early_end.status == "skipped"


def test_a_signal_stops_the_program_and_leaves_the_results(program, tmp_path):
    mark = tmp_path / "pid"
    program("pairfold", f"os.symlink(str(os.getpid()), {str(mark)!r}); time.sleep(60)")
    command = [sys.executable, ROOT / "scripts/gpu-check", "--programs", "."]
    with subprocess.Popen(command, cwd=tmp_path) as check:
        while not mark.is_symlink() and check.poll() is None:
            time.sleep(0.02)
        check.send_signal(signal.SIGTERM)
    assert "check/tests/far_field_tests" in cases_in(tmp_path)
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.readlink().name), 0)


def test_a_stand_in_gives_way_to_the_real_library(tmp_path):
    (tmp_path / "real.c").write_text("int cufftCreate(void) { return 7; }")
    (tmp_path / "main.c").write_text("int cufftCreate(void); int main() { return cufftCreate(); }")
    real, main = tmp_path / "libcufft.so.99", tmp_path / "main"
    versioned = f"-Wl,-soname={real.name},--default-symver"
    pack.tool("gcc", "-shared", "-fPIC", tmp_path / "real.c", versioned, "-o", real)
    pack.tool("gcc", tmp_path / "main.c", real, "-o", main)
    pack.copy_programs([main], tmp_path)
    for found_in, status in ((str(tmp_path), 7), ("", 255)):
        done = subprocess.run(
            [tmp_path / "bin/main"], env={"LD_LIBRARY_PATH": found_in}, check=False
        )
        assert done.returncode == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["tune"], "there is no step tune"),
        ([], "holds no programs"),
        (["--pack", "new"], "needs --arch"),
        (["--pack", ".", "--arch", "hopper90"], "must be a new name"),
    ],
)
def test_bad_options_are_refused(script, arguments, cause):
    done = script("gpu-check", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
