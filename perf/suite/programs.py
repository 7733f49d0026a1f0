"""Runs one benchmark program, and reads Google Benchmark's account of it."""

from __future__ import annotations

import json
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .results import Case, Run

# The keys that Google Benchmark gives every case. The other numbers are counters.
OWN_KEYS = {
    *("family_index", "per_family_instance_index", "repetitions", "repetition_index"),
    *("threads", "iterations", "real_time", "cpu_time"),
}


@dataclass
class Launch:
    flags: list[str]
    environment: dict[str, str | None]  # None takes a variable away
    launcher: list[str] = field(default_factory=list)
    ranks: int = 1


def case_from(record: dict[str, Any], prefix: str) -> Case:
    name = prefix + record["name"].split("/iterations:")[0]
    if record.get("error_occurred"):
        message = record["error_message"]
        status = "skipped" if message.startswith("skipped: ") else "failed"
        return Case(name, status, message.removeprefix("skipped: "))
    counters = {
        key: value
        for key, value in record.items()
        if key not in OWN_KEYS and isinstance(value, float) and math.isfinite(value)
    }
    if "error" not in counters:
        return Case(name, "failed", "it did not check its answer")

    def take(start: str) -> dict[str, float]:
        keys = [key for key in counters if key.startswith(start)]
        return {key.removeprefix(start): counters.pop(key) for key in keys}

    seconds = record["real_time"] / 1000
    transfers = counters.pop("transfer_seconds", None)
    with_transfers = None if transfers is None else seconds + transfers
    note = record.get("label", "")
    return Case(name, "ok", note, seconds, with_transfers, take("x_"), take("needs/"), counters)


def run_from(account: dict[str, Any], program: str, ranks: int) -> Run:
    context = account["context"]
    named_by_case = program in ("ceilings", "kernels")
    return Run(
        context["backend"],
        int(context["threads"]),
        ranks,
        context["gpu"],
        context["compiler"],
        context["vector_unit"],
        context["kokkos"],
        context["pairfold"],
        [case_from(case, "" if named_by_case else f"{program}/") for case in account["benchmarks"]],
    )


def run_program(path: Path, launch: Launch) -> Run | Case | None:
    """A failed Case if the program dies, and None if the filter leaves it nothing to run."""
    program = path.name.removeprefix("perf_")
    settings = {**os.environ, **launch.environment}
    environment = {name: value for name, value in settings.items() if value is not None}
    # Beside the programs, since the first rank may start on another node.
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        account = Path(folder, "account.json")
        account.touch()
        command = [*launch.launcher, str(path), *launch.flags, f"--benchmark_out={account}"]
        status = subprocess.run(command, stdout=sys.stderr, env=environment, check=False).returncode
        text = account.read_text(encoding="utf-8")
    if status == 0 and not text:
        return None
    try:
        return run_from(json.loads(text), program, launch.ranks)
    except ValueError:
        return Case(program, "failed", f"the program ended with status {status}")
