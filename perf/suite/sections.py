"""The sections of a report. One with nothing to show is left out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable

from .compare import Column, columns_of, main_columns, regressions
from .device_sections import checks, counts, profiles
from .document import Cell, Chart, Section, Table, duration, rounded
from .results import Case, Results

Lines = dict[str, list[tuple[float, float]]]


def cells(*texts: str) -> list[Cell]:
    return [Cell(text) for text in texts]


def names_in(columns: Iterable[Column], wanted: Callable[[str], bool]) -> list[str]:
    return list(dict.fromkeys(name for c in columns for name in c.cases if wanted(name)))


def is_job(name: str) -> bool:
    return not name.startswith(("ceiling/", "size/", "check/", "profile/"))


def machines(files: list[Results]) -> Section:
    rows = []
    for results in sorted(files, key=lambda results: (results.machine.name, results.date)):
        machine = results.machine
        builds = dict.fromkeys((r.gpu, r.compiler, r.vector_unit, r.kokkos) for r in results.runs)
        memory = f"{machine.memory_bytes / 2**30:.0f} GiB"
        cpu = f"{machine.cpu}; {machine.cpu_threads} threads; {memory}"
        rows += [
            cells(
                *(machine.name, cpu, gpu or "none used", f"{compiler}, {unit}", kokkos),
                *(results.commit, f"{results.date[:10]}, {results.mode}"),
            )
            for gpu, compiler, unit, kokkos in builds
        ]
    header = ["Machine", "CPU", "GPU", "Compiler", "Kokkos", "Commit", "Run"]
    return Section("Machines", "", Table(header, rows, len(header)))


def missing(columns: list[Column], status: str, title: str, explanation: str) -> Section:
    rows = [
        [*cells(case.name, column.title), Cell(case.note, loss=status == "failed")]
        for column in columns
        for case in column.cases.values()
        if case.status == status
    ]
    return Section(title, explanation, Table(["Case", "Where", "Why"], rows, 3))


def slower(columns: list[Column], threshold: float) -> Section:
    rows = [
        [
            *cells(change.name, change.column.title),
            Cell(f"{change.source.commit}, {change.source.date[:10]}"),
            Cell(duration(change.before.seconds or 0)),
            Cell(duration(change.column.cases[change.name].seconds or 0)),
            Cell(f"{change.slowdown - 1:+.0%}", loss=True),
            Cell("" if change.lost_to_rivals is None else f"{change.lost_to_rivals - 1:+.0%}"),
        ]
        for change in regressions(columns, threshold)
    ]
    rule = f"over {threshold:.0%} slower than in the run before it on the same machine and backend"
    if not any(column.earlier for column in columns):
        return Section("Regressions", "There are no two runs of one machine to compare.")
    if not rows:
        return Section("Regressions", f"No case is {rule}.")
    header = ["Case", "Where", "Since", "Before", "Now", "Time", "Beside its baselines"]
    explanation = (
        f"Each case is {rule}. If it has not also lost beside its baselines, which ran in turn "
        "with it, the machine was probably busier."
    )
    return Section("Regressions", explanation, Table(header, rows, 3))


def ceilings(columns: list[Column]) -> Section:
    def rate(column: Column, name: str) -> Cell:
        case = column.cases.get(name)
        return Cell(rounded(case.counters.get("rate", 0) / 1e9) if case and case.seconds else "")

    rows = [
        [Cell(name.removeprefix("ceiling/")), *(rate(column, name) for column in columns)]
        for name in names_in(columns, lambda name: name.startswith("ceiling/"))
    ]
    explanation = "Billions of operations, or gigabytes, a second."
    return Section("Ceilings", explanation, Table(["Ceiling", *(c.title for c in columns)], rows))


def shares(columns: list[Column]) -> Section:
    def share(column: Column, name: str) -> Cell:
        if name not in column.shares:
            return Cell("")
        value, unit = column.shares[name]
        return Cell(f"{value:.0%} of {unit}", bar=min(value, 1))

    names = dict.fromkeys(name for column in columns for name in column.shares)
    rows = [[Cell(name), *(share(column, name) for column in columns)] for name in names]
    explanation = (
        "The time that a kernel's operations need at the ceiling of its busiest unit, over the "
        "time that it takes. Square roots count with divisions."
    )
    header = ["Kernel", *(column.title for column in columns)]
    return Section("Share of the ceiling", explanation, Table(header, rows))


def time_of(case: Case | None) -> Cell:
    if case is None or case.seconds is None:
        return Cell(case.status if case else "", loss=bool(case and case.status == "failed"))
    both = case.seconds_with_transfers
    return Cell(duration(case.seconds) + (f" ({duration(both)})" if both else ""))


def times(columns: list[Column]) -> Section:
    rows = [
        [Cell(name), *(time_of(column.cases.get(name)) for column in columns)]
        for name in names_in(columns, is_job)
    ]
    explanation = "The best of several fenced runs. Each answer was checked."
    if any(case.seconds_with_transfers for column in columns for case in column.cases.values()):
        explanation += " In brackets: with inputs copied to the GPU, and outputs back."
    return Section("Times", explanation, Table(["Case", *(c.title for c in columns)], rows))


def ratios(columns: list[Column]) -> Section:
    def ratio(column: Column, name: str, rival: str) -> Cell:
        value = column.cases[name].ratios.get(rival) if name in column.cases else None
        return Cell("") if value is None else Cell(f"{rounded(value)}\u00d7", loss=value < 1)

    rows = [
        [*cells(name, rival), *(ratio(column, name, rival) for column in columns)]
        for name in names_in(columns, is_job)
        for rival in dict.fromkeys(
            rival for c in columns if name in c.cases for rival in c.cases[name].ratios
        )
    ]
    explanation = (
        "A baseline's or a peer's time over pairfold's, in the same run. Under 1 is a loss."
    )
    header = ["Case", "Against", *(column.title for column in columns)]
    return Section("Baselines and peers", explanation, Table(header, rows, 2))


def sizes(columns: list[Column]) -> Section:
    families: dict[str, Lines] = defaultdict(lambda: defaultdict(list))
    for column in columns:
        for name, case in column.cases.items():
            family, _, size = name.removeprefix("size/").rpartition("/")
            if name.startswith("size/") and size.isdecimal() and case.seconds:
                pairs = case.counters.get("pairs", 0) / 1e9
                families[family][column.title].append((float(size), pairs / case.seconds))
                if both := case.seconds_with_transfers:
                    line = f"{column.title}, with transfers"
                    families[family][line].append((float(size), pairs / both))
    charts = [
        Chart(family, "size", "billion pairs a second", lines) for family, lines in families.items()
    ]
    return Section("Scaling with size", "A level line means a full processor.", None, charts)


def threads(columns: list[Column]) -> Section:
    speed_ups: dict[str, Lines] = defaultdict(dict)
    by_machine: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        if column.run.backend == "OpenMP" and column.run.ranks == 1:
            by_machine[column.machine].append(column)
    for machine, (first, *others) in by_machine.items():
        for name, case in first.cases.items():
            points = [
                (float(c.run.threads), case.seconds / seconds)
                for c in others
                if name in c.cases and case.seconds and (seconds := c.cases[name].seconds)
            ]
            if points and name.startswith("kernel/") and first.run.threads == 1:
                speed_ups[name.removeprefix("kernel/")][machine] = [(1, 1), *points]
    counts = sorted(
        {(m, x) for lines in speed_ups.values() for m in lines for x, _ in lines[m][1:]}
    )
    rows = [
        [Cell(name)]
        + [
            Cell(f"{gain:.2f}\u00d7", bar=min(gain / count, 1))
            if (gain := dict(lines.get(machine, [])).get(count))
            else Cell("")
            for machine, count in counts
        ]
        for name, lines in speed_ups.items()
    ]
    header = ["Kernel", *(f"{machine}: {count:.0f} threads" for machine, count in counts)]
    charts = [
        Chart(name, "threads", "speed-up", lines)
        for name, lines in speed_ups.items()
        if max(map(len, lines.values())) > 2
    ]
    explanation = "OpenMP's speed-up over its own time on one thread."
    return Section("Scaling with threads", explanation, Table(header, rows), charts)


def ranks(columns: list[Column]) -> Section:
    rows = [
        [
            *cells(case.name, column.title),
            time_of(case),
            Cell(f"{gain:.2f}\u00d7", bar=min(gain / column.run.ranks, 1), loss=gain < 1),
        ]
        for column in columns
        for case in column.cases.values()
        if (gain := case.ratios.get("one_rank"))
    ]
    explanation = "MPI's speed-up over the first rank alone, in the same run."
    return Section(
        "Scaling with ranks", explanation, Table(["Case", "Where", "Time", "Speed-up"], rows, 2)
    )


def sections_of(files: list[Results], threshold: float) -> list[Section]:
    columns = columns_of(files)
    main = main_columns(columns)
    sections = [
        machines(files),
        missing(columns, "failed", "Failures", "No time is given for a wrong answer."),
        slower(columns, threshold),
        checks(columns),
        ceilings(main),
        shares(main),
        times(main),
        ratios(main),
        counts(main),
        profiles(main),
        sizes(main),
        threads(columns),
        ranks(columns),
        missing(main, "skipped", "Skipped", ""),
    ]
    return [
        section
        for section in sections
        if section.charts
        or (section.table and section.table.rows)
        or section.title == "Regressions"
    ]
