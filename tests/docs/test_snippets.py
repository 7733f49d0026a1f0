import json
import re
from pathlib import Path

import pytest
from conftest import OCTAVE
from snippets import ROOT, is_excerpt, snippets

SHELL = snippets("sh")
# The command's own tests run the demo, which is long.
COMMANDS = [s for s in SHELL if re.search(r"^(mpirun .*)?pairfold (?!demo)", s.code, re.MULTILINE)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("snippet", snippets("python"), ids=str)
def test_python_runs_without_a_warning(snippet, run):
    exec(compile("\n" * (snippet.line - 1) + snippet.code, snippet.page, "exec"), {})


@pytest.mark.parametrize("snippet", snippets("matlab"), ids=str)
def test_matlab_runs(snippet, run):
    run(*OCTAVE, "--eval", snippet.code)


@pytest.mark.parametrize("snippet", COMMANDS, ids=str)
def test_commands_write_their_outputs(snippet, run):
    run("bash", "-ec", snippet.code)
    for name in re.findall(r"(?:-o|--plot|--samples|--save-transform) (\S+)", snippet.code):
        assert Path(name).stat().st_size > 0


@pytest.mark.parametrize("snippet", [s for s in SHELL if s not in COMMANDS], ids=str)
def test_long_commands_name_what_exists(snippet, run):
    """These build, measure or need a GPU, so they are only read."""
    run("bash", "-nc", snippet.code)
    for script in re.findall(r"\bscripts/[\w-]+", snippet.code):
        assert (ROOT / script).is_file()
    for example in re.findall(r"\bexample_(\w+)", snippet.code):
        assert (ROOT / f"examples/{example}.cpp").is_file()
    presets = json.loads((ROOT / "CMakePresets.json").read_text())
    names = {p["name"] for kind in ("configurePresets", "testPresets") for p in presets[kind]}
    assert set(re.findall(r"--preset (\w+)", snippet.code)) <= names


def test_the_tutorial_shows_the_program_that_it_builds():
    shown = [snippet for snippet in snippets("cpp") if snippet.page.stem == "tutorial"]
    assert shown
    assert [str(snippet) for snippet in shown if not is_excerpt(snippet)] == []
