"""A hook for MkDocs, which ends each page of the reference with what the source says."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

BUILD = Path(__file__).resolve().parents[2] / "build"


def help_of(*command: str) -> str:
    return subprocess.check_output([BUILD / "openmp/bin/pairfold", *command, "--help"], text=True)


def commands() -> Iterator[str]:
    overview = help_of()
    yield f"```text\n{overview}```"
    for name in re.findall(r"^  ([a-z]\S*)", overview.split("Subcommands:")[1], re.MULTILINE):
        yield f"## pairfold {name}\n\n```text\n{help_of(name)}```"


def cpp() -> Iterator[str]:
    """Links to Doxygen's pages, which also bring the names into the site's search."""
    tags = ElementTree.parse(BUILD / "manual/names.xml")
    (namespace,) = tags.iterfind("compound[@kind='namespace'][name='pairfold']")
    types = {
        entry.findtext("name", "").removeprefix("pairfold::"): entry.findtext("filename", "")
        for entry in tags.iterfind("compound")
        if entry.get("kind") in ("class", "struct")
    }
    groups = {"Classes": types, "Functions": {}, "Other types, and constants": {}}
    for member in namespace.iterfind("member"):
        group = "Functions" if member.get("kind") == "function" else "Other types, and constants"
        place = f"{member.findtext('anchorfile')}#{member.findtext('anchor')}"
        groups[group].setdefault(member.findtext("name", ""), place)
    for title, places in groups.items():
        links = (f"[`{name}`](doxygen/{places[name]})" for name in sorted(places, key=str.lower))
        yield f"## {title}\n\n{', '.join(links)}"


def python() -> Iterator[str]:
    yield "::: pairfold"


def on_page_markdown(markdown: str, page: Any, **_: object) -> str:
    makers = {f"docs/reference/{make.__name__}.md": make for make in (commands, cpp, python)}
    make = makers.get(page.file.src_uri)
    return "\n\n".join([markdown, *make()]) if make else markdown
