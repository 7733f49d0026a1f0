"""The site as scripts/manual leaves it. MkDocs has checked its links."""

import json
import re

import pytest
from snippets import ROOT

import pairfold

SITE = ROOT / "build/manual/site"


def test_it_loads_nothing_from_the_network():
    remote = re.compile(r"""(?:\bsrc=|<link [^>]*href=|url\(|@import )["']?(?:https?:)?//[^ "']*""")
    files = [*SITE.rglob("*.html"), *SITE.rglob("*.css")]
    assert files
    assert [found for path in files for found in remote.findall(path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("page", "name"),
    [
        ("cpp", "approximate_sum"),
        ("cpp", "BeamformingPlan"),
        ("python", "read_gravity_field"),
        ("commands", "--half-thickness"),
    ],
)
def test_the_search_finds_what_the_source_documents(page, name):
    entries = json.loads((SITE / "search/search_index.json").read_text("utf-8"))["docs"]
    sections = [e for e in entries if e["location"].startswith(f"docs/reference/{page}.html#")]
    assert any(name in section["title"] + section["text"] for section in sections)


def test_the_python_reference_has_every_public_name():
    page = (SITE / "docs/reference/python.html").read_text("utf-8")
    assert [name for name in pairfold.__all__ if f'id="pairfold.{name}"' not in page] == []
