"""Builds what this machine has, runs every benchmark, and writes one result file."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from . import build, machine
from .journal import Journal
from .process import stop_at_signals
from .programs import Launch
from .results import Results, SuiteError


def backend_list(text: str) -> list[str]:
    names = list(dict.fromkeys(text.lower().split(",")))
    if not set(names) <= set(build.BACKEND_OPTIONS):
        raise argparse.ArgumentTypeError("choose among " + ", ".join(build.BACKEND_OPTIONS))
    return names


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/perf",
        description=__doc__,
        epilog="Options of the form -DNAME=VALUE go to CMake.",
    )
    add = parser.add_argument
    add("--quick", action="store_true", help="about 3 minutes after the build, with no peers")
    add("-o", "--output", type=Path, metavar="FILE.json", help="default: perf-NAME-TIME.json")
    add("--name", help="what reports call this machine (default: its CPU)")
    add("--backends", type=backend_list, metavar="NAME,...", help="serial, openmp, cuda or sycl")
    add("--sources", type=Path, metavar="DIR", help="holds kokkos, kokkos-kernels and benchmark")
    add("--build-dir", type=Path, default=machine.ROOT / "build", metavar="DIR")
    add("--build-only", action="store_true", help="build, as on a login node, and run nothing")
    add("--programs", type=Path, action="append", metavar="DIR", help="run these; build nothing")
    add("--only", metavar="NAME,...", help="programs to run, such as ceilings,kernels")
    add("--filter", metavar="REGEX", help="cases to run within them")
    add("--python", default=os.environ.get("PAIRFOLD_PYTHON", sys.executable), help="for peers")
    add("--mpirun", default="mpirun", metavar="COMMAND", help="with its options, but for -n")
    add("-D", dest="definitions", action="append", default=[], help=argparse.SUPPRESS)
    return parser.parse_args()


def doublings(below: int, quick: bool) -> list[int]:
    """1, 2, 4 and so on. The quick mode takes every second one, on up to 16 threads."""
    counts = [1 << power for power in range(below.bit_length()) if 1 << power < below]
    return [count for count in counts[::2] if count <= 16] if quick else counts


class Session:
    def __init__(self, arguments: argparse.Namespace, journal: Journal) -> None:
        self.arguments = arguments
        self.journal = journal

    def programs_in(self, folder: Path) -> dict[str, Path]:
        found = {path.name.removeprefix("perf_"): path for path in sorted(folder.glob("perf_*"))}
        if "ceilings" not in found:
            raise SuiteError(f"{folder} holds no benchmark programs")
        wanted = self.arguments.only.split(",") if self.arguments.only else list(found)
        if unknown := set(wanted) - set(found):
            raise SuiteError(f"there is no program {min(unknown)}; there are {', '.join(found)}")
        return {name: found[name].resolve() for name in wanted}

    def launch(self, threads: int, peers: bool = False) -> Launch:
        flags = ["--quick"] if self.arguments.quick else []
        if self.arguments.filter:
            flags.append(f"--benchmark_filter={self.arguments.filter}")
        environment = {
            "OMP_NUM_THREADS": str(threads),
            "OMP_PROC_BIND": os.environ.get("OMP_PROC_BIND", "spread"),
            "OMP_PLACES": os.environ.get("OMP_PLACES", "threads"),
            "PAIRFOLD_PYTHON": self.arguments.python if peers else None,
        }
        return Launch(flags, environment)

    def launches(self, folder: Path) -> Iterator[tuple[Path, Launch]]:
        programs = self.programs_in(folder)
        ranks_program = programs.pop("ranks", None)
        backend = machine.output_of(str(folder.resolve() / "perf_ceilings"), "--backend")
        cores = int(os.environ.get("OMP_NUM_THREADS", machine.cpu_threads()))
        # Serial's baselines get one thread too, and peers, which take all cores, stay away.
        serial = backend == "Serial"
        for path in programs.values():
            yield path, self.launch(1 if serial else cores, peers=not serial)
        if backend == "OpenMP" and "kernels" in programs:
            for threads in doublings(cores, self.arguments.quick):
                launch = self.launch(threads)
                launch.flags = ["--benchmark_filter=^kernel/", *launch.flags, "--no-rivals"]
                yield programs["kernels"], launch
        mpirun = shlex.split(self.arguments.mpirun)
        if ranks_program and mpirun and shutil.which(mpirun[0]) and not serial:
            most = cores if backend == "OpenMP" else machine.gpu_count()
            for ranks in [*doublings(most, self.arguments.quick), most][1:]:
                launch = self.launch(1)
                launch.environment |= {"OMP_PROC_BIND": None, "OMP_PLACES": None}  # mpirun binds
                launch.environment["OMPI_MCA_rmaps_base_oversubscribe"] = "1"  # to count threads
                launcher = [*mpirun, "-n", str(ranks)]
                yield ranks_program, replace(launch, launcher=launcher, ranks=ranks)

    def run(self, folder: Path) -> None:
        for path, launch in self.launches(folder):
            self.journal.run(path, launch)


def run_suite(arguments: argparse.Namespace) -> int:
    here = machine.describe(arguments.name)
    now = datetime.now(timezone.utc)
    stem = re.sub(r"\W+", "-", here.name.lower()).strip("-")
    output = arguments.output or Path(f"perf-{stem}-{now:%Y%m%d-%H%M%S}.json")
    if output.is_dir() or not os.access(output.parent, os.W_OK):
        raise SuiteError(f"{output}: cannot write a file there")
    if not re.fullmatch(r"[1-9]\d*", os.environ.get("OMP_NUM_THREADS", "1")):
        raise SuiteError("OMP_NUM_THREADS must be one whole number, or unset")

    options = build.local_source_options(arguments.sources) if arguments.sources else []
    options += [f"-D{definition}" for definition in arguments.definitions]
    folders = arguments.programs or [
        build.build(backend, arguments.build_dir, options)
        for backend in arguments.backends or build.backends_here()
    ]
    if arguments.build_only:
        return 0

    mode = "quick" if arguments.quick else "full"
    journal = Journal(Results(f"{now:%Y-%m-%dT%H:%M:%SZ}", machine.commit(), mode, here), output)
    stop_at_signals()
    for folder in folders:
        Session(arguments, journal).run(folder)
    return journal.close()


def main() -> int:
    try:
        return run_suite(parse_arguments())
    except SuiteError as error:
        print(f"scripts/perf: {error}", file=sys.stderr)
        return 2
