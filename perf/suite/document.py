"""What a report is made of, in HTML and in Markdown alike. All strings are plain text."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Cell:
    text: str
    bar: float | None = None  # from 0 to 1
    loss: bool = False


@dataclass
class Table:
    header: list[str]
    rows: list[list[Cell]]
    text_columns: int = 1  # the others hold numbers


@dataclass
class Chart:
    """Lines on logarithmic axes."""

    title: str
    x_label: str
    y_label: str
    lines: dict[str, list[tuple[float, float]]]


@dataclass
class Section:
    title: str
    explanation: str
    table: Table | None = None
    charts: list[Chart] = field(default_factory=list)


def rounded(value: float) -> str:
    """Three digits, with no exponent in the usual range."""
    return f"{value:,.0f}" if 99.95 <= value < 1e9 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    if seconds >= 0.9995:
        return f"{rounded(seconds)} s"
    return f"{rounded(1e3 * seconds)} ms" if seconds >= 9.995e-4 else f"{rounded(1e6 * seconds)} µs"
