"""Checks pairfold on a GPU in under 25 minutes, or packs a folder that does so on another node."""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from datetime import datetime, timezone
from pathlib import Path

from . import build, machine
from .gpu_steps import STEPS, Node
from .journal import Journal
from .pack import pack
from .process import stop_at_signals
from .results import Results, SuiteError, load

CEILING_SECONDS = 30


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/gpu-check", description=__doc__)
    add = parser.add_argument_group("running").add_argument
    add("steps", nargs="*", metavar="STEP", help="default: " + " ".join(STEPS))
    add("-o", "--output", type=Path, default=Path("gpu-check.json"), metavar="FILE.json")
    add("--name", help="what reports call this machine (default: its CPU)")
    add("--python", default=os.environ.get("PAIRFOLD_PYTHON", sys.executable), help="for peers")
    add("--programs", type=Path, default=machine.ROOT / "bin", metavar="DIR", help="of any build")
    add = parser.add_argument_group("packing").add_argument
    add("--pack", type=Path, metavar="FOLDER", help="the new folder to make")
    add("--arch", type=str.upper, help="as Kokkos names it, such as HOPPER90")
    add("--sources", type=Path, metavar="DIR", help="holds kokkos and kokkos-kernels")
    add("--build-dir", type=Path, default=machine.ROOT / "build", metavar="DIR")
    add(
        "-D",
        dest="definitions",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="for CMake",
    )
    return parser.parse_args()


def make_pack(arguments: argparse.Namespace) -> int:
    if not re.fullmatch(r"[A-Z]+\d+", arguments.arch or ""):
        raise SuiteError("--pack needs --arch, such as AMPERE80 or HOPPER90")
    options = build.local_source_options(arguments.sources) if arguments.sources else []
    options += [f"-D{definition}" for definition in arguments.definitions]
    tree = arguments.build_dir / f"pack-{arguments.arch.lower()}"
    size = pack(arguments.pack, arguments.arch, tree, options)
    print(f"Packed {size / 1e6:.0f} MB. On the node, run {arguments.pack}/scripts/gpu-check")
    return 0


def results_to_extend(output: Path, name: str | None) -> Results:
    """Steps that run as separate commands share one file."""
    now = f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}"
    fresh = Results(now, machine.commit(), "full", machine.describe(name))
    if not output.exists():
        return fresh
    earlier = load(output)
    if (earlier.commit, earlier.machine.name) != (fresh.commit, fresh.machine.name):
        raise SuiteError(f"{output} is of another commit or machine; name a new file with -o")
    return earlier


def offer_cufft_of(python: str) -> None:
    """PyTorch, JAX and CuPy bring a cuFFT, which serves on a node that has no toolkit."""
    packages = machine.output_of(
        python, "-c", "import site; print(*site.getsitepackages(), sep=':')"
    )
    found = (
        path
        for root in packages.split(":")
        for path in Path(root).glob("nvidia/*/lib/libcufft.so*")
    )
    folders = [os.environ.get("LD_LIBRARY_PATH", ""), *(str(path.parent) for path in found)]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))


def check(arguments: argparse.Namespace) -> int:
    if unknown := set(arguments.steps) - set(STEPS):
        raise SuiteError(f"there is no step {min(unknown)}; there are {', '.join(STEPS)}")
    programs, output = arguments.programs.resolve(), arguments.output.resolve()
    if not (programs / "perf_ceilings").is_file():
        raise SuiteError(
            f"{programs} holds no programs; use --pack, or name others with --programs"
        )
    journal = Journal(results_to_extend(output, arguments.name), output)
    python = os.path.abspath(arguments.python) if "/" in arguments.python else arguments.python  # noqa: PTH100
    if cases := os.environ.get("PAIRFOLD_CASES"):
        os.environ["PAIRFOLD_CASES"] = str(Path(cases).resolve())
    os.chdir(machine.ROOT)  # where a packed program finds its data
    offer_cufft_of(python)
    stop_at_signals()

    backend = machine.output_of(str(programs / "perf_ceilings"), "--backend")
    node = Node(programs, journal, python, backend)
    node.benchmark("ceilings", CEILING_SECONDS, "--quick")  # which also describes the device
    if journal.current.backend != backend:
        return journal.close()
    for name, (step, seconds) in STEPS.items():
        if name in (arguments.steps or STEPS):
            print(f"\n##### {name}, for at most {seconds} s", file=sys.stderr)
            node.deadline = time.monotonic() + seconds
            step(node)
    return journal.close()


def main() -> int:
    try:
        arguments = parse_arguments()
        return make_pack(arguments) if arguments.pack else check(arguments)
    except SuiteError as error:
        print(f"scripts/gpu-check: {error}", file=sys.stderr)
        return 2
