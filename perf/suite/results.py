"""The result file: what one run of the suite measured on one machine."""

from __future__ import annotations

import json
import math
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT = "pairfold-benchmarks"
VERSION = 1
MOST_FILE_BYTES = 64 << 20


class SuiteError(Exception):
    """Its message is for the user."""


@dataclass
class Case:
    name: str
    status: str  # ok, skipped or failed
    note: str = ""
    seconds: float | None = None
    seconds_with_transfers: float | None = None
    ratios: dict[str, float] = field(default_factory=dict)  # a rival's time over pairfold's
    needs: dict[str, float] = field(default_factory=dict)  # operations or bytes, by ceiling
    counters: dict[str, float] = field(default_factory=dict)


@dataclass
class Run:
    """One backend, on one number of threads and ranks."""

    backend: str
    threads: int
    ranks: int
    gpu: str
    compiler: str
    vector_unit: str
    kokkos: str
    pairfold: str
    cases: list[Case] = field(default_factory=list)

    def timed(self) -> dict[str, Case]:
        return {case.name: case for case in self.cases if case.status == "ok"}

    def ceilings(self) -> dict[str, float]:
        """Operations or bytes a second."""
        return {
            name.removeprefix("ceiling/"): case.counters["rate"]
            for name, case in self.timed().items()
            if name.startswith("ceiling/") and case.counters.get("rate", 0) > 0
        }


@dataclass
class Machine:
    name: str
    cpu: str
    cpu_threads: int
    memory_bytes: int
    system: str


@dataclass
class Results:
    date: str
    commit: str
    mode: str  # quick or full
    machine: Machine
    runs: list[Run] = field(default_factory=list)


def write_whole(path: Path, text: str) -> None:
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        temporary.write_text(text, encoding="utf-8", errors="replace")
        temporary.replace(path)
    except OSError as error:
        temporary.unlink(missing_ok=True)
        raise SuiteError(f"{path}: cannot write the file: {error.strerror}") from error


def save(results: Results, path: Path) -> None:
    document = {"format": FORMAT, "version": VERSION, **asdict(results)}
    write_whole(path, json.dumps(document, indent=1, allow_nan=False) + "\n")


def member(record: object, key: str, kind: type[Any]) -> Any:
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f'"{key}" is missing, or of the wrong type')
    return value


def quantity(value: object, key: str) -> float:
    if not isinstance(value, (int, float)) or not 0 <= value <= 1e100 or math.isnan(value):
        raise ValueError(f'"{key}" is not a number from 0 to 1e100')
    return value


def read_case(record: Any) -> Case:
    def time(key: str) -> float | None:
        return None if record.get(key) is None else quantity(record[key], key)

    def table(key: str) -> dict[str, float]:
        return {name: quantity(value, name) for name, value in member(record, key, dict).items()}

    name, status, note = (member(record, key, str) for key in ("name", "status", "note"))
    if status == "ok" and (time("seconds") or 0) < 1e-12:
        raise ValueError(f"the case {name} has no time")
    times = time("seconds"), time("seconds_with_transfers")
    return Case(name, status, note, *times, table("ratios"), table("needs"), table("counters"))


def read_run(record: object) -> Run:
    threads, ranks = (member(record, key, int) for key in ("threads", "ranks"))
    if not (1 <= threads <= 1e9 and 1 <= ranks <= 1e9):
        raise ValueError("a run's threads and ranks must be from 1 to 1e9")
    return Run(
        member(record, "backend", str),
        threads,
        ranks,
        member(record, "gpu", str),
        member(record, "compiler", str),
        member(record, "vector_unit", str),
        member(record, "kokkos", str),
        member(record, "pairfold", str),
        [read_case(case) for case in member(record, "cases", list)],
    )


def read_results(document: object) -> Results:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError("this is not a result file of scripts/perf")
    version = member(document, "version", int)
    if version != VERSION:
        raise ValueError(f"its format has version {version}, and this pairfold reads {VERSION}")
    machine = member(document, "machine", dict)
    return Results(
        member(document, "date", str),
        member(document, "commit", str),
        member(document, "mode", str),
        Machine(
            member(machine, "name", str),
            member(machine, "cpu", str),
            member(machine, "cpu_threads", int),
            int(quantity(machine.get("memory_bytes"), "memory_bytes")),
            member(machine, "system", str),
        ),
        [read_run(run) for run in member(document, "runs", list)],
    )


def load(path: Path) -> Results:
    try:
        if path.stat().st_size > MOST_FILE_BYTES:
            raise ValueError("a result file has at most 64 MiB")
        return read_results(json.loads(path.read_bytes()))
    except OSError as error:
        raise SuiteError(f"{path}: cannot read the file: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise SuiteError(f"{path}: {error}") from error
