import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def script(tmp_path):
    def run(name, *arguments):
        command = [sys.executable, ROOT / "scripts" / name, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


@pytest.fixture
def stored():
    """A result file of version 1, with round numbers. It must never be edited."""
    return json.loads(Path(__file__).with_name("version_1.json").read_text())
