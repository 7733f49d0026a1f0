import copy
import json
import random
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest


@pytest.fixture
def report(script, tmp_path):
    def run(*documents):
        names = [f"{n}.json" for n in range(len(documents))]
        for name, document in zip(names, documents, strict=True):
            text = document if isinstance(document, str) else json.dumps(document)
            (tmp_path / name).write_text(text)
        return script("perf-report", *names)

    return run


@pytest.fixture
def tables(report, tmp_path):
    def run(*documents):
        done = report(*documents)
        assert done.returncode == 0, done.stderr
        return (tmp_path / "perf-report.md").read_text()

    return run


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= {(name, (value or "")[:1]) for name, value in attrs}

    def handle_data(self, data):
        self.text.append(data)


def later(document, slowdown):
    changed = copy.deepcopy(document) | {"date": "2026-02-01T00:00:00Z"}
    changed["runs"][0]["cases"][-1]["seconds"] *= slowdown
    return changed


@pytest.mark.parametrize(
    "row",
    [
        "| kernel/sum/float | 600 ms | 250 ms | 2.00 ms (3.00 ms) |",
        "| multiply_add/float | 50.0 | 100 |  |",
        # 0.05 s of divisions and 0.1 s of square roots outweigh 0.1 s of multiply-adds.
        "| kernel/sum/float | 25% of division | 30% of division |  |",
        "| kernel/sum/float | loop | 4.00x | 8.00x |  |",
        "| kernel/sum/float | peer |  | **0.500x** |  |",
        "| sum/float | 1,000 | 2.00 |",
        "| sum/float | 1.90x |",
        "| ranks/sum | example: OpenMP, 1 thread, 2 ranks | 260 ms | 1.85x |",
        "| kernel/scan | example: OpenMP, 2 threads | no data |",
    ],
)
def test_version_1_opens_whole(tables, stored, row):
    assert row in tables(stored).replace("\u00d7", "x")


def test_machines_stand_side_by_side(tables, stored):
    other = later(stored, 2)
    other["machine"]["name"] = "other"
    text = tables(other, stored)
    assert "| 600 ms | 250 ms | 2.00 ms (3.00 ms) | 1.20 s | 250 ms |" in text
    assert "no two runs of one machine" in text


def test_a_later_run_is_compared_with_the_one_before(tables, stored):
    assert "| 600 ms | 900 ms | **+50%** |" in tables(later(stored, 1.5), stored)
    assert "No case is over 20% slower" in tables(stored, later(stored, 1.1))


def test_a_wrong_answer_gets_no_time(tables, stored):
    wrong = later(stored, 1)
    wrong["runs"][0]["cases"][-1] |= {"status": "failed", "note": "wrong", "seconds": None}
    text = tables(stored, wrong)
    assert "| kernel/sum/float | **failed** | 250 ms |" in text
    assert "600 ms" not in text


def test_names_stay_text_and_the_page_loads_nothing(tables, stored, tmp_path):
    name = '"><script src=x></script> | [a](b) *c*'
    stored["machine"]["name"] = name
    stored["runs"][1]["cases"][4]["name"] = f"size/{name}/100"
    assert r'"\>\<script src=x\>\</script\> \| \[a\](b) \*c\*' in tables(stored)
    page = Page((tmp_path / "perf-report.html").read_text())
    assert name in page.text
    assert "svg" in page.tags
    assert not page.tags & {"script", "link", "img", "iframe"}
    assert {pair for pair in page.attributes if pair[0] in ("src", "href")} == {("href", "#")}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not a result file"),
        ({"version": 2}, "has version 2"),
        ({"runs": [{}]}, '"threads" is missing'),
        ({"machine": 3}, '"machine" is missing'),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(report, stored, tmp_path, change, cause):
    done = report(stored, stored | change)
    assert done.returncode == 2
    assert done.stderr.startswith("scripts/perf-report: 1.json: ")
    assert cause in done.stderr
    assert not list(tmp_path.glob("*perf-report*"))


@pytest.mark.parametrize("text", ["", '{"format": ', "[" * 100_000])
def test_broken_json_is_refused(report, text):
    assert report(text).returncode == 2


def leaves(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], (dict, list)):
            yield from leaves(node[key])


@pytest.mark.parametrize("seed", range(40))
def test_any_odd_value_gives_a_report_or_a_message(report, stored, seed):
    rng = random.Random(seed)
    odd = copy.deepcopy(stored)
    node, key = rng.choice(list(leaves(odd)))
    node[key] = rng.choice([None, 0, -1, 1e-320, 1e99, float("nan"), "", "\ud800", [], {}])
    done = report(stored, odd)
    assert (done.returncode, done.stderr.count("\n")) in ((0, 0), (2, 1)), done.stderr


def test_a_file_that_an_earlier_release_stored_gives_every_case(tables):
    text = (Path(__file__).parents[1] / "data/stored/benchmarks.json").read_text()
    shown = tables(text)
    names = [case["name"] for run in json.loads(text)["runs"] for case in run["cases"]]
    assert names
    # Ceilings and the series over sizes have tables of their own.
    labels = [re.sub(r"^ceiling/|^size/(.*)/\d+$", r"\1", name) for name in names]
    assert [label for label in labels if f"| {label} |" not in shown] == []
