"""A report as one HTML page, which loads nothing and runs no script."""

from __future__ import annotations

from html import escape

from . import svg
from .document import Cell, Section, Table

STYLE = """
:root { color-scheme: light dark; --rule: #8884; --loss: #d1382c; }
body { font: 15px/1.45 system-ui, sans-serif; }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2.2rem 0 .3rem; }
p { margin: .3rem 0 .8rem; }
nav, .legend { display: flex; flex-wrap: wrap; gap: .2rem 1.2rem; padding: 0; list-style: none; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .7rem; border-bottom: 1px solid var(--rule); text-align: left; }
th { vertical-align: bottom; max-width: 11rem; }
tbody tr:hover { background: #8882; }
.number { text-align: right; }
td.number { white-space: nowrap; min-width: 7rem; }
.bar { background: linear-gradient(#0072b240 0 0) 0 / var(--share) 70% no-repeat; }
.loss { color: var(--loss); font-weight: 600; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(19rem, 1fr)); gap: 1rem; }
figure { margin: 0; }
figcaption { font-weight: 600; text-align: center; }
svg text { font-size: 11px; fill: currentColor; }
.grid { stroke: var(--rule); }
.line { fill: none; stroke-width: 2; }
"""


def cell_of(tag: str, cell: Cell, is_number: bool) -> str:
    flags = {"number": is_number, "bar": cell.bar is not None, "loss": cell.loss}
    classes = " ".join(name for name, on in flags.items() if on)
    attributes = f' class="{classes}"' if classes else ""
    if cell.bar is not None:
        attributes += f' style="--share: {cell.bar:.0%}"'
    return f"<{tag}{attributes}>{escape(cell.text)}</{tag}>"


def table_of(table: Table) -> str:
    def row_of(tag: str, row: list[Cell]) -> str:
        parts = (cell_of(tag, cell, n >= table.text_columns) for n, cell in enumerate(row))
        return f"<tr>{''.join(parts)}</tr>\n"

    head = row_of("th", [Cell(text) for text in table.header])
    body = "".join(row_of("td", row) for row in table.rows)
    return f'<div class="wide"><table><thead>{head}</thead><tbody>\n{body}</tbody></table></div>'


def anchor(section: Section) -> str:
    return section.title.lower().replace(" ", "-")


def section_of(section: Section) -> str:
    parts = [f'<h2 id="{anchor(section)}">{section.title}</h2>']
    if section.explanation:
        parts.append(f"<p>{escape(section.explanation)}</p>")
    if section.table:
        parts.append(table_of(section.table))
    if section.charts:
        names = list(dict.fromkeys(name for chart in section.charts for name in chart.lines))
        charts = "\n".join(svg.draw(chart, names) for chart in section.charts)
        parts += [svg.legend(names), f'<div class="charts">{charts}</div>']
    return "\n".join(parts)


def page_of(sections: list[Section]) -> str:
    links = "".join(f'<a href="#{anchor(section)}">{section.title}</a>' for section in sections)
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>pairfold's benchmarks</title>\n<style>{STYLE}</style>",
            f"<h1>pairfold's benchmarks</h1>\n<nav>{links}</nav>",
            *map(section_of, sections),
            "</html>\n",
        ]
    )
