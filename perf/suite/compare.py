"""Sets result files side by side."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from .results import Case, Results, Run


@dataclass
class Column:
    """One backend on one machine. Each case has its latest time, and its time before that."""

    machine: str
    run: Run
    cases: dict[str, Case] = field(default_factory=dict)
    shares: dict[str, tuple[float, str]] = field(default_factory=dict)
    earlier: dict[str, tuple[Case, Results]] = field(default_factory=dict)
    sources: dict[str, Results] = field(default_factory=dict)

    @property
    def setting(self) -> str:
        run = self.run
        if run.gpu or run.backend == "Serial":
            setting = run.backend
        else:
            setting = f"{run.backend}, {run.threads} thread{'s' * (run.threads > 1)}"
        return setting + (f", {run.ranks} ranks" if run.ranks > 1 else "")

    @property
    def title(self) -> str:
        place = f"{self.machine}, {self.run.gpu}" if self.run.gpu else self.machine
        return f"{place}: {self.setting}"


def share_of_ceiling(case: Case, ceilings: dict[str, float]) -> tuple[float, str] | None:
    """The least time that the busiest unit needs, over the time taken; and that unit."""
    if not case.needs or not case.seconds or not set(case.needs) <= set(ceilings):
        return None
    units = {"multiply_add": "multiply-add", "division": "division", "square_root": "division"}
    busy: dict[str, float] = defaultdict(float)
    for ceiling, count in case.needs.items():
        kind = ceiling.split("/")[0]
        busy[units.get(kind, kind)] += count / ceilings[ceiling]
    unit = max(busy, key=lambda name: busy[name])
    return busy[unit] / case.seconds, unit


def columns_of(files: list[Results]) -> list[Column]:
    columns: dict[tuple[str, str, str, int, int], Column] = {}
    for results in sorted(files, key=lambda results: results.date):
        for run in results.runs:
            key = (results.machine.name, run.gpu, run.backend, run.ranks, run.threads)
            column = columns.setdefault(key, Column(results.machine.name, run))
            column.run = replace(run, cases=[])
            ceilings = run.ceilings()
            for case in run.cases:
                before = column.cases.get(case.name)
                if before and before.status == "ok":
                    if case.status == "skipped":
                        continue
                    column.earlier[case.name] = before, column.sources[case.name]
                column.cases[case.name] = case
                column.sources[case.name] = results
                column.shares.pop(case.name, None)
                if share := share_of_ceiling(case, ceilings):
                    column.shares[case.name] = share
    order = {"Serial": 0, "OpenMP": 1}
    return [
        columns[key]
        for key in sorted(columns, key=lambda key: (*key[:2], order.get(key[2], 2), *key[2:]))
    ]


def main_columns(columns: list[Column]) -> list[Column]:
    """Each backend of each machine at its most threads. The rest serve only to show scaling."""
    single = [column for column in columns if column.run.ranks == 1]
    return list({(c.machine, c.run.gpu, c.run.backend): c for c in single}.values())


@dataclass
class Change:
    column: Column
    name: str
    before: Case
    source: Results
    slowdown: float
    lost_to_rivals: float | None  # the same, in units of the baselines' times in each run


def regressions(columns: list[Column], threshold: float) -> list[Change]:
    changes = []
    for column in columns:
        for name, (before, source) in column.earlier.items():
            now = column.cases[name]
            if not now.seconds or not before.seconds or name.startswith("ceiling/"):
                continue
            losses = [
                ratio / now.ratios[rival]
                for rival, ratio in before.ratios.items()
                if now.ratios.get(rival)
            ]
            slowdown = now.seconds / before.seconds
            if slowdown > 1 + threshold:
                changes.append(
                    Change(column, name, before, source, slowdown, min(losses, default=None))
                )
    return sorted(changes, key=lambda change: -change.slowdown)
