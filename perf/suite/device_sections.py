"""The sections of a report that only a device has."""

from __future__ import annotations

from collections.abc import Iterator

from .compare import Column
from .document import Cell, Section, Table, duration
from .results import Case

COUNTS = {
    "launches": "Launches",
    "waits": "Waits",
    "bytes_to_device": "Bytes in",
    "bytes_to_host": "Bytes out",
    "allocations": "Allocations",
}
SHARES = {
    "compute_percent": "Compute",
    "memory_percent": "Memory",
    "occupancy_percent": "Occupancy",
}


def cases_under(columns: list[Column], start: str) -> Iterator[tuple[list[Cell], Case]]:
    for column in columns:
        for name, case in column.cases.items():
            if name.startswith(start) and case.status == "ok":
                yield [Cell(name.removeprefix(start)), Cell(column.title)], case


def narrowest(case: Case) -> Cell:
    for name, threads in case.counters.items():
        if name.startswith("narrowest/"):
            return Cell(f"{threads:,.0f} in {name.removeprefix('narrowest/')}")
    return Cell("")


def counts(columns: list[Column]) -> Section:
    rows = [
        [*place, *(Cell(f"{case.counters.get(key, 0):,.0f}") for key in COUNTS), narrowest(case)]
        for place, case in cases_under(columns, "")
        if "waits" in case.counters and not case.name.startswith(("ceiling/", "shapes/"))
    ]
    explanation = (
        "What one repeated call asks of the device. The narrowest kernel is the one with the "
        "fewest threads among those that take a twentieth of the time or more."
    )
    header = ["Case", "Where", *COUNTS.values(), "Fewest threads"]
    return Section("Counts", explanation, Table(header, rows, 2))


def checks(columns: list[Column]) -> Section:
    rows = [
        [*place, Cell(case.note), Cell(duration(case.seconds or 0))]
        for place, case in cases_under(columns, "check/")
    ]
    header = ["Check", "Where", "It said", "Time"]
    return Section("Checks that passed", "", Table(header, rows, 3))


def profiles(columns: list[Column]) -> Section:
    rows = [
        [*place, Cell(duration(case.seconds or 0))]
        + [
            Cell(f"{percent:.0f}%", bar=min(percent / 100, 1))
            for percent in (case.counters.get(key, 0) for key in SHARES)
        ]
        for place, case in cases_under(columns, "profile/")
    ]
    explanation = "Nsight Compute's shares of the peak, for the longest launch of each case."
    header = ["Case", "Where", "Time", *SHARES.values()]
    return Section("Profiles", explanation, Table(header, rows, 2))
