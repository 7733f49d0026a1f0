"""Finds the manual's snippets. As a program, it writes the C++ ones as one source file."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@dataclass
class Snippet:
    page: Path
    line: int
    code: str

    def __str__(self):
        return f"{self.page.relative_to(ROOT)}:{self.line}"


def snippets(language):
    return [
        Snippet(page, text.count("\n", 0, block.start(1)) + 1, block[1])
        for page in PAGES
        for text in [page.read_text(encoding="utf-8")]
        for block in re.finditer(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    ]


def is_excerpt(snippet):
    """The examples are built and run, so a run of their lines needs nothing more."""

    def lines(code):
        return "".join(f"\n{line.strip()}" for line in code.splitlines()) + "\n"

    examples = ROOT.glob("examples/*.cpp")
    return any(lines(snippet.code) in lines(path.read_text(encoding="utf-8")) for path in examples)


DECLARATION = re.compile(r"^using .*;$|^struct (?s:.*?)^};$", re.MULTILINE)
INCLUDE = re.compile(r"^#include .*$", re.MULTILINE)


def compilable(snippet):
    """Types go in the page's namespace, where given.hpp declares its variables, and statements in
    a function there. Errors point at the page."""

    def located(offset, code):
        line = snippet.line + snippet.code.count("\n", 0, offset)
        return f'#line {line} "{snippet.page}"\n{code}\n'

    types = "".join(
        located(found.start(), found[0]) for found in DECLARATION.finditer(snippet.code)
    )
    rest = DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), snippet.code)
    function = f"void line_{snippet.line}() {{\n{located(0, INCLUDE.sub('', rest))}}}\n"
    name = snippet.page.stem.lower().replace("-", "_")
    return f"namespace manual::{name}_page {{\n{types}{function}}}\n"


def cpp_source():
    # The page for contributors shows parts of the library's own files.
    wanted = [s for s in snippets("cpp") if s.page.stem != "contributing" and not is_excerpt(s)]
    includes = sorted({line for snippet in wanted for line in INCLUDE.findall(snippet.code)})
    return "\n".join([*includes, '#include "given.hpp"', *map(compilable, wanted)])


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(cpp_source(), encoding="utf-8")
