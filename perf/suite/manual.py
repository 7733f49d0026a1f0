"""Puts the figures of one result file between the marks in the manual's pages."""

from __future__ import annotations

import re
from pathlib import Path

from . import svg
from .compare import columns_of, main_columns
from .document import Cell, Table, duration, rounded
from .manual_tables import HEADLINE, RIVALS, TABLES, TYPES, Row
from .markdown import plain, table_of
from .results import Case, Results, SuiteError, write_whole

PAGES = ["README.md", "docs/performance.md"]
CHART = "docs/pictures/speed.svg"
MARKS = re.compile(r"(<!-- figures: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
ABSENT = "not measured"


class Figures:
    """Those of OpenMP on the most threads. `gaps` lists what the run lacks."""

    def __init__(self, results: Results) -> None:
        self.results = results
        self.columns = [c for c in columns_of([results]) if c.run.backend == "OpenMP"]
        if not main_columns(self.columns):
            raise SuiteError("the manual needs a run of OpenMP")
        self.main = main_columns(self.columns)[0]
        self.gaps: dict[str, None] = {}
        self.bars: dict[str, float] = {}

    def case(self, name: str, rivals: str = "") -> Case:
        case = self.main.cases.get(name)
        if not case or case.status != "ok":
            self.gaps[name] = None
            return Case(name, "skipped")
        self.gaps |= {f"{r} in {name}": None for r in rivals.split() if r not in case.ratios}
        return case

    def machine(self) -> str:
        run, results = self.main.run, self.results
        return plain(
            f"Measured on {run.threads} threads of an {results.machine.cpu} ({run.vector_unit}), "
            f"with {run.compiler} and Kokkos {run.kokkos}, at commit {results.commit[:7]}, in the "
            f"suite's {results.mode} mode."
        )

    def ceilings(self) -> Table:
        def rate(name: str) -> Cell:
            value = self.case(f"ceiling/{name}").counters.get("rate")
            return Cell(rounded(value / 1e9) if value else ABSENT)

        kinds = {"multiply_add": "Multiply-adds", "division": "Divisions", "square_root": "Roots"}
        rows = [[Cell(kinds[kind]), *(rate(f"{kind}/{real}") for real in TYPES)] for kind in kinds]
        return Table(["Billions a second", "Float", "Double"], rows)

    def headline_row(self, row: Row) -> list[Cell]:
        case = self.case(row.case, row.rivals)
        if not set(row.rivals.split()) <= set(case.ratios):
            return [Cell(row.job), Cell(ABSENT), time_of(case), Cell("")]
        ratio, rival = min((case.ratios[name], name) for name in row.rivals.split())
        name = RIVALS.get(rival, rival)
        self.bars[f"{row.job}, against {name}"] = ratio
        return [Cell(row.job), Cell(name), time_of(case), Cell(times(ratio), loss=ratio < 1)]

    def row(self, row: Row) -> list[Cell]:
        case = self.case(row.case, row.rivals)
        ratios = {name: times(ratio) for name, ratio in case.ratios.items()}
        against = [f"{RIVALS.get(r, r)} {ratios.get(r, ABSENT)}" for r in row.rivals.split()]
        notes = [
            form.format(case.counters[k]) for k, form in row.notes.items() if k in case.counters
        ]
        if share := self.main.shares.get(row.case):
            notes.append(f"{share[0]:.0%} of the {share[1]} ceiling")
        return [Cell(row.job), time_of(case), Cell("; ".join(against)), Cell("; ".join(notes))]

    def scaling(self) -> Table:
        name = "kernel/stress/double"
        rows = [
            [Cell(column.setting), time_of(case)]
            for column in self.columns
            if (case := column.cases.get("ranks/stress/double" if column.run.ranks > 1 else name))
        ]
        return Table(["Segment stress in double", "Time"], rows)

    def blocks(self) -> dict[str, str]:
        headline = [self.headline_row(row) for row in HEADLINE]
        tables = {
            "headline": Table(["Job", "Fastest rival", "Time", "Speed-up"], headline, 2),
            "ceilings": self.ceilings(),
            "scaling": self.scaling(),
        }
        for name, rows in TABLES.items():
            cells = [self.row(row) for row in rows]
            kept = [n for n in range(4) if any(row[n].text for row in cells)]
            header = ["Job", "Time", "Others' time over that", "Notes"]
            tables[name] = Table(
                [header[n] for n in kept], [[r[n] for n in kept] for r in cells], 4
            )
        return {"machine": self.machine(), **{name: table_of(t) for name, t in tables.items()}}


def times(ratio: float) -> str:
    return f"{rounded(ratio)}\u00d7"


def time_of(case: Case) -> Cell:
    return Cell(duration(case.seconds) if case.seconds else ABSENT)


def fill_manual(results: Results, root: Path) -> list[str]:
    """Returns the cases and rivals that the pages had to show as not measured."""
    figures = Figures(results)
    blocks = figures.blocks()
    try:
        pages = {root / name: (root / name).read_text(encoding="utf-8") for name in PAGES}
    except OSError as error:
        raise SuiteError(f"{error.filename}: cannot read the file: {error.strerror}") from error
    for path, text in pages.items():
        write_whole(
            path, MARKS.sub(lambda mark: f"{mark[1]}\n{blocks[mark[2]]}\n\n{mark[3]}", text)
        )
    write_whole(root / CHART, svg.speed_ups(figures.bars))
    return list(figures.gaps)
