"""Gathers cases in a result file, and saves it after each, so that a job cut off loses little."""

from __future__ import annotations

import shlex
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from .programs import Launch, run_program
from .results import Case, Results, Run, SuiteError, save


@dataclass
class Journal:
    results: Results
    output: Path
    failures: list[Case] = field(default_factory=list)
    # The run that further cases join. Until a program has described one, it has no names.
    current: Run = field(default_factory=lambda: Run("no backend", 1, 1, "", "", "", "", ""))

    def keep(self, cases: list[Case]) -> None:
        """A case replaces an earlier one of its name."""
        self.failures += [case for case in cases if case.status == "failed"]
        runs = self.results.runs
        run = next((run for run in runs if replace(run, cases=[]) == self.current), None)
        if run is None:
            runs.append(run := replace(self.current))
        run.cases = list({case.name: case for case in [*run.cases, *cases]}.values())
        save(self.results, self.output)

    def run(self, path: Path, launch: Launch) -> None:
        print(f"\n=== {shlex.join([*launch.launcher, str(path)])}", file=sys.stderr)
        run, early_end = run_program(path, launch)
        if run:
            self.current = replace(run, cases=[])
            self.keep(run.cases)
        if early_end:
            self.keep([early_end])

    def close(self) -> int:
        """Returns the exit status."""
        for case in self.failures:
            print(f"FAILED {case.name}: {case.note}", file=sys.stderr)
        if not self.results.runs:
            raise SuiteError("no case has run")
        name = shlex.quote(str(self.output))
        print(f"\nWrote {self.output}. For a report: scripts/perf-report {name}")
        return 1 if self.failures else 0
