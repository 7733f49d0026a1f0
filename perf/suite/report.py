"""Turns result files of scripts/perf into one HTML page, and the same as Markdown tables."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from .machine import ROOT
from .manual import fill_manual
from .markdown import markdown_of
from .page import page_of
from .results import SuiteError, load, write_whole
from .sections import sections_of


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/perf-report", description=__doc__)
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE.json")
    add(
        "-o",
        "--output",
        type=Path,
        default=Path("perf-report.html"),
        metavar="FILE.html",
        help="the Markdown goes beside it, as FILE.md (default: %(default)s)",
    )
    add(
        "--threshold",
        type=float,
        default=0.2,
        metavar="SHARE",
        help="the rise in time that counts as a regression (default: %(default)s)",
    )
    add(
        "--manual",
        type=Path,
        nargs="?",
        const=ROOT,
        metavar="CHECKOUT",
        help="instead, put one file's figures into docs/performance.md and the README",
    )
    return parser.parse_args()


def write_report(arguments: argparse.Namespace) -> None:
    page: Path = arguments.output
    if page.suffix.lower() != ".html":
        raise SuiteError(f"{page}: the report's name must end in .html")
    if not 0 <= arguments.threshold <= 100:
        raise SuiteError("--threshold must be from 0 to 100")
    paths = {path.resolve(): path for path in arguments.files}.values()
    sections = sections_of([load(path) for path in paths], arguments.threshold)
    tables = page.with_suffix(".md")
    for path, text in ((page, page_of(sections)), (tables, markdown_of(sections))):
        write_whole(path, text)
    print(f"Wrote {page} and {tables}")


def write_manual(arguments: argparse.Namespace) -> int:
    if len(arguments.files) > 1:
        raise SuiteError("the manual's figures come from one result file")
    gaps = fill_manual(load(arguments.files[0]), arguments.manual)
    if gaps:
        print(f"scripts/perf-report: not measured: {', '.join(gaps)}", file=sys.stderr)
    return 1 if gaps else 0


def main() -> int:
    arguments = parse_arguments()
    try:
        if arguments.manual:
            return write_manual(arguments)
        write_report(arguments)
    except SuiteError as error:
        print(f"scripts/perf-report: {error}", file=sys.stderr)
        return 2
    return 0
