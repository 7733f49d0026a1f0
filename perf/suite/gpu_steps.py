"""The steps of gpu-check, most valuable first. Each stops when its time is spent."""

from __future__ import annotations

import csv
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from . import machine
from .journal import Journal
from .process import Ending, run_process
from .programs import Launch
from .results import Case

Item = TypeVar("Item")

# Each test program, and its small cases for the sanitizer, which runs them up to 100 times slower.
TESTS = {
    "core_tests": "Reduce/0.*:Reduce.AFormula*:*Teams.SumEachSourceOnce/0",
    "algorithm_tests": "Conventions.KernelsAndRegions*",
    "kramers_kronig_tests": "Fft*",
    "beamforming_tests": "",
    "dislocation_tests": "",
    "picard_tests": "Events.NoRestart*",
    "registration_tests": "",
    "alignment_tests": "Alignment.OfACopy*",
    "far_field_tests": "ApproximateSum.APlanServes*",
    "formula_tests": "FormulaReductions/0.Exponentials*:FormulaReductions/0.ALongProgram*",
}
BENCHMARKS = ["phase_product", "kramers_kronig", "beamforming", "dislocation"]
BENCHMARKS += ["registration", "picard", "far_field", "formulas"]
PROFILED = ["gaussian/float", "stress/double", "estep/float", "kramers_kronig_uneven/double"]
PROFILED += ["delay_and_sum/float", "b_mode_32_frames/float", "orbits/double"]
METRICS = {
    "gpu__time_duration.sum": "nanoseconds",
    "sm__throughput.avg.pct_of_peak_sustained_elapsed": "compute_percent",
    "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed": "memory_percent",
    "sm__warps_active.avg.pct_of_peak_sustained_active": "occupancy_percent",
}


def longest_launch(log: str) -> dict[str, float]:
    """From ncu's table, which has a row for each metric of each launch."""
    launches: dict[str, dict[str, float]] = {}
    for row in csv.DictReader(line for line in log.splitlines() if line.startswith('"')):
        value = (row.get("Metric Value") or "").replace(",", "")
        if row.get("Metric Name") in METRICS and re.fullmatch(r"\d+([.]\d*)?", value):
            launches.setdefault(row["ID"], {})[METRICS[row["Metric Name"]]] = float(value)
    return max(launches.values(), key=lambda launch: launch.get("nanoseconds", 0), default={})


@dataclass
class Node:
    programs: Path
    journal: Journal
    python: str
    backend: str
    deadline: float = 0

    def in_turn(self, items: Sequence[Item]) -> Iterator[tuple[Item, float]]:
        """Each gets up to twice its share of the time that is left, so that none starves."""
        for done, item in enumerate(items):
            left = max(self.deadline - time.monotonic(), 0)
            yield item, min(left, 2 * left / (len(items) - done))

    def record(self, name: str, ending: Ending, telling: str) -> None:
        """`telling` finds the lines that sum up the outcome."""
        lines = list(dict.fromkeys(line for line in ending.last_lines if re.search(telling, line)))
        if ending.status == 0:
            case = Case(name, "ok", " ".join(lines), ending.seconds)
        else:
            case = Case(
                name, "skipped" if ending.status is None else "failed", ending.account(lines)
            )
        self.journal.keep([case])

    def has(self, tool: str, name: str) -> bool:
        if self.backend == "Cuda" and shutil.which(tool):
            return True
        self.journal.keep([Case(name, "skipped", f"it needs a CUDA build, and {tool} on PATH")])
        return False

    def benchmark(self, name: str, limit: float, *flags: str) -> None:
        settings: dict[str, str | None] = {
            "PAIRFOLD_PYTHON": self.python,
            "OMP_NUM_THREADS": str(machine.cpu_threads()),
        }
        self.journal.run(self.programs / f"perf_{name}", Launch(list(flags), settings, limit=limit))

    def tests(self) -> None:
        for name, limit in self.in_turn(list(TESTS)):
            ending = run_process([str(self.programs / name), "--gtest_brief=1"], {}, limit)
            self.record(f"check/tests/{name}", ending, r"^\[  (PASSED|FAILED)")

    def demo(self) -> None:
        for _, limit in self.in_turn(["demo"]):
            ending = run_process([str(self.programs / "pairfold"), "demo"], {}, limit)
            self.record("check/demo", ending, "^pairfold[: ]")

    def kernels(self) -> None:
        """Every kernel has its time before the peers, which are slow to start, take theirs."""
        for flags in (["--quick"], ["--benchmark_filter=^kernel/.*/float"]):
            self.benchmark("kernels", max(self.deadline - time.monotonic(), 0), *flags)

    def solvers(self) -> None:
        for name, limit in self.in_turn(BENCHMARKS):
            if (self.programs / f"perf_{name}").exists():
                self.benchmark(name, limit, "--quick")
            else:  # Some need packages that are optional.
                self.journal.keep([Case(name, "skipped", "this build does not have it")])

    def sanitize(self, check: str) -> None:
        if not self.has("compute-sanitizer", f"check/{check}"):
            return
        for name, limit in self.in_turn([name for name in TESTS if TESTS[name]]):
            command = ["compute-sanitizer", "--tool", check, "--error-exitcode", "9"]
            command += [str(self.programs / name), f"--gtest_filter={TESTS[name]}"]
            ending = run_process(command, {}, limit)
            self.record(f"check/{check}/{name}", ending, r"SUMMARY|^\[  FAILED")

    def shapes(self) -> None:
        self.benchmark("shapes", max(self.deadline - time.monotonic(), 0))

    def profiles(self) -> None:
        if not self.has("ncu", "profile"):
            return
        for name, limit in self.in_turn(PROFILED):
            with tempfile.TemporaryDirectory() as folder:
                log = Path(folder, "ncu.csv")
                log.touch()
                command = ["ncu", "--csv", "--print-units", "base", "--log-file", str(log)]
                command += ["--metrics", ",".join(METRICS), "--launch-count", "40"]
                command += [str(self.programs / "perf_kernels"), "--quick", "--no-rivals"]
                ending = run_process([*command, f"--benchmark_filter=^kernel/{name}/"], {}, limit)
                text = log.read_text(encoding="utf-8", errors="replace")
            launch = longest_launch(text)
            if seconds := launch.pop("nanoseconds", 0) / 1e9:
                case = Case(f"profile/{name}", "ok", seconds=seconds, counters=launch)
            else:  # Many nodes let only root read the counters, which is no fault of pairfold's.
                errors = [line for line in text.splitlines() if "==ERROR==" in line]
                case = Case(f"profile/{name}", "skipped", ending.account(errors))
            self.journal.keep([case])


# With the most seconds that each may take: 24 minutes in all.
STEPS: dict[str, tuple[Callable[[Node], None], int]] = {
    "tests": (Node.tests, 300),
    "demo": (Node.demo, 60),
    "kernels": (Node.kernels, 450),
    "solvers": (Node.solvers, 180),
    "memcheck": (lambda node: node.sanitize("memcheck"), 100),
    "racecheck": (lambda node: node.sanitize("racecheck"), 120),
    "shapes": (Node.shapes, 110),
    "profiles": (Node.profiles, 120),
}
