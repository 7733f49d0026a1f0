"""Runs a program under a time limit, and keeps the end of what it prints."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

KEPT_LINES = 200
MESSAGE_LENGTH = 600


@dataclass
class Ending:
    status: int | None  # None if the time ran out
    seconds: float
    last_lines: list[str]

    def account(self, lines: Sequence[str] | None = None) -> str:
        """How it ended, in its own words too: these lines, or else its last few."""
        if self.status is None:
            return f"it was stopped after {self.seconds:.0f} s"
        how = f"status {self.status}" if self.status >= 0 else signal.Signals(-self.status).name
        message = " ".join(" ".join(lines or self.last_lines[-4:]).split())[:MESSAGE_LENGTH]
        return f"the program ended with {how}" + (f": {message}" if message else "")


def run_process(
    command: Sequence[str],
    settings: Mapping[str, str | None],
    limit: float | None = None,
    *,
    keep_output: bool = True,
) -> Ending:
    """All that it prints goes on to standard error. A setting of None takes a variable away."""
    environment = {
        key: text for key, text in {**os.environ, **settings}.items() if text is not None
    }
    started = time.monotonic()
    lines: deque[str] = deque(maxlen=KEPT_LINES)
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if keep_output else sys.stderr,
            stderr=subprocess.STDOUT if keep_output else subprocess.PIPE,
            env=environment,
            text=True,
            errors="replace",
            start_new_session=True,  # so that its peers can be stopped with it
        )
    except OSError as error:
        return Ending(127, 0, [str(error)])

    def relay() -> None:
        for line in process.stdout or process.stderr or ():
            sys.stderr.write(line)
            if line.strip():
                lines.append(line.strip())

    reader = threading.Thread(target=relay, daemon=True)
    reader.start()
    status = None
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            status = process.wait(limit)
    finally:
        # mpirun needs the first signal to end its ranks.
        for number in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(2)
        reader.join(2)
    return Ending(status, time.monotonic() - started, list(lines))


def stop_at_signals() -> None:
    """A scheduler's signal then unwinds the script, which stops the program that is running."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
