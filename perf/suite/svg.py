"""Draws a chart as inline SVG."""

from __future__ import annotations

import math
from html import escape

from .document import Chart, rounded

WIDTH, HEIGHT = 360, 240
LEFT, RIGHT, TOP, BOTTOM = 56, 20, 10, 40
# Okabe and Ito's colours, which readers who are colour-blind can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7f7f7f"]
DASHES = ["", "6 3", "2 3"]


class LogAxis:
    def __init__(self, values: list[float], start: float, end: float) -> None:
        self.low = math.log10(min(values)) - 0.08
        self.high = math.log10(max(values)) + 0.08
        self.start, self.end = start, end

    def place(self, value: float) -> float:
        share = (math.log10(value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[float]:
        """The coarsest round steps that give three or more."""
        decades = range(math.floor(self.low), math.ceil(self.high) + 1)
        for digits in ([1], [1, 2, 5], [1, 1.5, 2, 3, 5, 7], [n / 5 for n in range(5, 50)]):
            values = [digit * 10.0**decade for decade in decades for digit in digits]
            ticks = [value for value in values if self.low <= math.log10(value) <= self.high]
            if len(ticks) >= 3:
                break
        return ticks[:: math.ceil(len(ticks) / 7)]


def stroke(number: int) -> str:
    dashes = DASHES[number // len(COLOURS) % len(DASHES)]
    return f'stroke="{COLOURS[number % len(COLOURS)]}" stroke-dasharray="{dashes}"'


def legend(names: list[str]) -> str:
    sample = '<svg width="24" height="10"><path class="line" d="M0 5H24" {}/></svg>'
    items = (f"<li>{sample.format(stroke(n))} {escape(name)}</li>" for n, name in enumerate(names))
    return f'<ul class="legend">{"".join(items)}</ul>'


def draw(chart: Chart, names: list[str]) -> str:
    """A line's place in `names` gives it its colour."""
    lines = {
        name: sorted(point for point in line if min(point) > 0 and max(point) < 1e100)
        for name, line in chart.lines.items()
    }
    points = [point for line in lines.values() for point in line]
    if not points:
        return ""
    x = LogAxis([point[0] for point in points], LEFT, WIDTH - RIGHT)
    y = LogAxis([point[1] for point in points], HEIGHT - BOTTOM, TOP)

    def text(at_x: float, at_y: float, words: str, anchor: str = "middle", more: str = "") -> str:
        return f'<text x="{at_x}" y="{at_y}" text-anchor="{anchor}"{more}>{escape(words)}</text>'

    parts = [
        text((x.start + x.end) / 2, HEIGHT - 4, chart.x_label),
        text(-(y.start + y.end) / 2, 12, chart.y_label, more=' transform="rotate(-90)"'),
    ]
    for tick in x.ticks():
        parts.append(f'<path class="grid" d="M{x.place(tick)} {y.start}V{y.end}"/>')
        parts.append(text(x.place(tick), y.start + 15, f"{tick:,g}"))
    for tick in y.ticks():
        parts.append(f'<path class="grid" d="M{x.start} {y.place(tick)}H{x.end}"/>')
        parts.append(text(x.start - 5, y.place(tick) + 4, f"{tick:,g}", "end"))
    for name, line in lines.items():
        number = names.index(name)
        path = " ".join(f"{x.place(a)},{y.place(b)}" for a, b in line)
        parts.append(f'<polyline class="line" points="{path}" {stroke(number)}/>')
        parts += [
            f'<circle cx="{x.place(a)}" cy="{y.place(b)}" r="3" '
            f'fill="{COLOURS[number % len(COLOURS)]}">'
            f"<title>{escape(name)}: {rounded(b)} at {a:,g}</title></circle>"
            for a, b in line
        ]
    title = escape(chart.title)
    return (
        f"<figure><figcaption>{title}</figcaption>"
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{title}">'
        f"{''.join(parts)}</svg></figure>"
    )


def speed_ups(bars: dict[str, float]) -> str:
    """A file of its own, with bars that start at 1 on a logarithmic axis."""
    bottom = 26 * len(bars) + 8
    x = LogAxis([0.5, 2, *bars.values()], 470, 750)
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for tick in x.ticks():
        parts.append(f'<path d="M{x.place(tick)} 8V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x.place(tick) - 6}" y="{bottom + 16}">{tick:,g}\u00d7</text>')
    for row, (name, ratio) in enumerate(bars.items()):
        y, colour = 26 * row + 21, COLOURS[ratio < 1]
        parts += [
            f'<text x="460" y="{y + 4}" text-anchor="end">{escape(name)}</text>',
            f'<path d="M{x.place(1)} {y}H{x.place(ratio)}" stroke="{colour}" stroke-width="16"/>',
            f'<text x="{x.place(max(ratio, 1)) + 5:.1f}" y="{y + 4}">{rounded(ratio)}\u00d7</text>',
        ]
    size = f'width="800" height="{bottom + 26}" viewBox="0 0 800 {bottom + 26}"'
    font = 'font-family="sans-serif" font-size="12"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
    return "\n".join([start, *parts, "</svg>\n"])
