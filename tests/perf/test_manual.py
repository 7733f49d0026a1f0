import json
import shutil
from xml.etree import ElementTree

import pytest
from conftest import ROOT


@pytest.fixture
def fill(script, stored, tmp_path):
    """Fills a copy of the pages from a run in which the orbits with J2 have these ratios."""

    def run(ratios):
        (tmp_path / "docs/pictures").mkdir(parents=True, exist_ok=True)
        for page in ("README.md", "docs/performance.md"):
            shutil.copy(ROOT / page, tmp_path / page)
        case = stored["runs"][1]["cases"][3]
        case |= {"name": "picard/ensemble/j2", "ratios": ratios}
        (tmp_path / "run.json").write_text(json.dumps(stored))
        ended = script("perf-report", "run.json", "--manual", tmp_path)
        return ended, (tmp_path / "README.md").read_text()

    return run


def test_a_headline_takes_the_fastest_peer(fill, tmp_path):
    _, readme = fill({"odeint": 100, "heyoka": 0.5})
    assert "1,024 orbits with J2 | heyoka | 250 ms | **0.500\u00d7** |" in readme
    assert "2 threads of an Example CPU" in readme
    page = (tmp_path / "docs/performance.md").read_text()
    assert "| 250 ms | heyoka 0.500\u00d7; Boost.Odeint 100\u00d7 |" in page
    chart = ElementTree.parse(tmp_path / "docs/pictures/speed.svg").getroot()
    assert "against heyoka" in "".join(chart.itertext())


def test_a_missing_peer_gives_no_headline(fill):
    ended, readme = fill({"odeint": 100})
    assert ended.returncode == 1
    assert "heyoka in picard/ensemble/j2" in ended.stderr
    assert "1,024 orbits with J2 | not measured | 250 ms |  |" in readme
    assert "\u00d7 |" not in readme  # nor does a figure of the run before remain
