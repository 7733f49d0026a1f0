"""A report as Markdown tables."""

from __future__ import annotations

import re

from .document import Cell, Chart, Section, Table, rounded


def plain(text: str) -> str:
    """An underscore inside a word means nothing to Markdown, and case names have many."""
    special = r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])"
    return re.sub(special, r"\\\g<0>", " ".join(text.split()))


def table_of(table: Table) -> str:
    def line(texts: list[str]) -> str:
        return "| " + " | ".join(texts) + " |"

    rule = ["---" if n < table.text_columns else "--:" for n in range(len(table.header))]
    rows = [
        [f"**{plain(cell.text)}**" if cell.loss else plain(cell.text) for cell in row]
        for row in table.rows
    ]
    return "\n".join(map(line, [list(map(plain, table.header)), rule, *rows]))


def tabulated(charts: list[Chart]) -> Table:
    names = list(dict.fromkeys(name for chart in charts for name in chart.lines))
    rows = []
    for chart in charts:
        lines = [dict(chart.lines.get(name, [])) for name in names]
        for x in sorted({x for line in lines for x in line}):
            values = (Cell(rounded(line[x]) if x in line else "") for line in lines)
            rows.append([Cell(chart.title), Cell(f"{x:,g}"), *values])
    return Table([charts[0].y_label.capitalize(), charts[0].x_label.capitalize(), *names], rows)


def markdown_of(sections: list[Section]) -> str:
    parts = ["# pairfold's benchmarks"]
    for section in sections:
        parts += [f"## {section.title}", section.explanation]
        if section.table or section.charts:
            parts.append(table_of(section.table or tabulated(section.charts)))
    return "\n\n".join(filter(None, parts)) + "\n"
