"""scripts/perf, on stand-ins for the benchmark programs."""

import json
import sys

import pytest

PROGRAM = """#!{python}
import json, os, sys
if "--backend" in sys.argv:
    sys.exit(print("OpenMP"))
context = dict.fromkeys(["gpu", "compiler", "vector_unit", "kokkos", "pairfold"], "")
context |= dict(backend="OpenMP", threads=os.environ["OMP_NUM_THREADS"])
with open(sys.argv[-1].removeprefix("--benchmark_out="), "w") as file:
    json.dump(dict(context=context, benchmarks={cases}), file)
"""
TIMED = {"name": "a/iterations:1/manual_time", "real_time": 250.0, "error": 0.0}


@pytest.fixture
def suite(script, tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "6")

    def run(**programs):
        for name, cases in ({"ceilings": []} | programs).items():
            path = tmp_path / f"perf_{name}"
            crash = "#!/bin/sh\necho a table\necho found no GPU >&2\nexit 7\n"
            text = crash if cases is None else PROGRAM.format(python=sys.executable, cases=cases)
            path.write_text(text)
            path.chmod(0o755)
        done = script("perf", "--programs", ".", "--name", "here", "-o", "out.json")
        return done, json.loads((tmp_path / "out.json").read_text())

    return run


def test_counters_become_ratios_needs_and_transfers(suite):
    counters = {"x_peer": 3.0, "needs/division/float": 8.0, "transfer_seconds": 0.5}
    done, results = suite(solver=[TIMED | counters])
    assert done.returncode == 0, done.stderr
    assert (results["format"], results["version"]) == ("pairfold-benchmarks", 1)
    assert results["runs"][0]["cases"] == [
        {
            "name": "solver/a",
            "status": "ok",
            "note": "",
            "seconds": 0.25,
            "seconds_with_transfers": 0.75,
            "ratios": {"peer": 3.0},
            "needs": {"division/float": 8.0},
            "counters": {"error": 0.0},
        }
    ]


def test_kernels_run_again_on_fewer_threads(suite):
    _, results = suite(kernels=[TIMED])
    assert [run["threads"] for run in results["runs"]] == [6, 1, 2, 4]


@pytest.mark.parametrize(
    ("cases", "note"),
    [
        (None, "the program ended with status 7: found no GPU"),
        ([{"name": "a", "real_time": 1.0}], "it did not check its answer"),
        ([{"name": "a", "error_occurred": True, "error_message": "wrong"}], "wrong"),
    ],
)
def test_a_failure_is_recorded_and_the_rest_still_run(suite, cases, note):
    done, results = suite(first=cases, second=[TIMED])
    assert done.returncode == 1
    outcomes = [(case["status"], case["note"]) for case in results["runs"][0]["cases"]]
    assert outcomes == [("failed", note), ("ok", "")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--backends", "hip"], "choose among"),
        (["--sources", "."], "must hold the unpacked folders"),
        (["--programs", "."], "holds no benchmark programs"),
        (["-o", "absent/out.json"], "cannot write"),
    ],
)
def test_bad_options_are_refused_before_any_build(script, arguments, cause):
    done = script("perf", *arguments)
    assert done.returncode == 2
    assert cause in done.stderr
