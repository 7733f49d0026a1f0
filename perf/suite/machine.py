"""What the suite is running on."""

from __future__ import annotations

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

from .results import Machine

ROOT = Path(__file__).resolve().parents[2]


def output_of(*command: str) -> str:
    """Empty if the program is missing or fails."""
    if shutil.which(command[0]) is None:
        return ""
    environment = {**os.environ, "LC_ALL": "C"}
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    return done.stdout.strip() if done.returncode == 0 else ""


def cpu_threads() -> int:
    """Those that this process may use, which on a cluster can be fewer than the node has."""
    return len(os.sched_getaffinity(0))


def gpu_count() -> int:
    return len(re.findall(r"^GPU \d+:", output_of("nvidia-smi", "--list-gpus"), re.MULTILINE))


def describe(name: str | None) -> Machine:
    facts = dict(re.findall(r"^\s*([^:\n]+):[ \t]*(.*)$", output_of("lscpu"), re.MULTILINE))
    model = facts.get("Model name", platform.machine())
    # A virtual machine may name only the brand.
    family = f", family {facts['CPU family']}" if "CPU family" in facts else ""
    return Machine(
        name or model,
        model + family,
        cpu_threads(),
        os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
        f"{platform.system()} {platform.machine()}",
    )


def commit() -> str:
    if (ROOT / "COMMIT").is_file():  # in a folder that gpu-check has packed
        return (ROOT / "COMMIT").read_text(encoding="utf-8").strip()
    if not (ROOT / ".git").exists():
        return "unknown"
    described = ("describe", "--always", "--abbrev=12", "--exclude=*", "--dirty=-modified")
    return output_of("git", "-C", str(ROOT), *described) or "unknown"
