"""Runs one benchmark program, and reads Google Benchmark's account of it."""

from __future__ import annotations

import contextlib
import json
import math
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .process import run_process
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
    limit: float | None = None  # in seconds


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


def parsed(text: str, program: str, ranks: int) -> Run | None:
    """The account of a program that was cut off lacks its closing brackets."""
    for ending in ("", "]}"):
        with contextlib.suppress(ValueError):
            return run_from(json.loads(text + ending), program, ranks)
    return None


def run_program(path: Path, launch: Launch) -> tuple[Run | None, Case | None]:
    """The cases that it finished, if any, and a case that says why, if it ended early."""
    program = path.name.removeprefix("perf_")
    # Beside the programs, since the first rank may start on another node.
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        account = Path(folder, "account.json")
        account.touch()
        command = [*launch.launcher, str(path), *launch.flags, f"--benchmark_out={account}"]
        ending = run_process(command, launch.environment, launch.limit, keep_output=False)
        text = account.read_text(encoding="utf-8")
    run = parsed(text, program, launch.ranks)
    wrong_answer = ending.status == 1 and run and any(c.status == "failed" for c in run.cases)
    if wrong_answer or (ending.status == 0 and (run or not text)):
        return run, None
    return run, Case(program, "skipped" if ending.status is None else "failed", ending.account())
