"""Runs the first Python snippet of each solver's guide, and draws its result in docs/pictures."""

import importlib
import re
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

DOCS = Path(__file__).resolve().parents[1]
BLUE, ORANGE, GREY = "#0072b2", "#d55e00", "#b0b0b0"


def kramers_kronig(run: SimpleNamespace, left: Any, right: Any) -> None:
    left.plot(run.x, run.true.imag, color=ORANGE)
    left.set(title="Input", xlabel="wavenumber (cm⁻¹)", ylabel="k")
    right.plot(run.x, run.true.real, color=GREY, linewidth=5, label="true")
    right.plot(run.x, run.n, color=BLUE, linewidth=1.2, label="computed")
    right.set(title="Result", xlabel="wavenumber (cm⁻¹)", ylabel="n")
    right.legend(frameon=False)


def optical_constants(run: SimpleNamespace, left: Any, right: Any) -> None:
    left.plot(run.x, run.absorbance, color=GREY, linewidth=5, label="measured")
    left.plot(run.x, run.film.predicted, color=BLUE, linewidth=1.2, label="predicted")
    left.set(title="A free-standing film", xlabel="wavenumber (cm⁻¹)", ylabel="absorbance")
    naive = run.absorbance * np.log(10) / (4 * np.pi * 4e-4 * run.x)
    right.plot(run.x, run.true.imag, color=GREY, linewidth=5, label="true")
    right.plot(run.x, naive, color=ORANGE, linewidth=1, label="Beer-Lambert")
    right.plot(run.x, run.film.k, color=BLUE, linewidth=1.2, label="computed")
    right.set(title="Result", xlabel="wavenumber (cm⁻¹)", ylabel="k")
    for axes in (left, right):
        axes.legend(frameon=False)


def registration(run: SimpleNamespace, left: Any, right: Any) -> None:
    for axes, points, title in ((left, run.moving, "Before"), (right, run.fit.moved, "After")):
        axes.plot(*run.fixed.T, "o", color=GREY, markersize=6, label="fixed")
        axes.plot(*points.T, ".", color=BLUE, markersize=3, label="moving")
        axes.set(title=title, aspect="equal", xlim=(-1.6, 2.6), ylim=(-1.4, 1.8))
    right.legend(frameon=False, loc="upper left")


def orbits(run: SimpleNamespace, left: Any, right: Any) -> None:
    track = run.orbits.samples[0] / 1000
    turn = np.linspace(0, 2 * np.pi, 100)
    for axes, up, title in ((left, 1, "From above the pole"), (right, 2, "From the side")):
        axes.fill(*run.earth.radius / 1000 * np.array([np.cos(turn), np.sin(turn)]), "#dfeaf2")
        axes.plot(track[:, 0], track[:, up], color=GREY, linewidth=0.05)
        for part, colour, label in ((track[:215], BLUE, "first"), (track[-215:], ORANGE, "last")):
            axes.plot(part[:, 0], part[:, up], color=colour, label=f"{label} revolution")
        axes.set(title=title, xlabel="x (1000 km)", ylabel=f"{'xyz'[up]} (1000 km)")
        axes.set(aspect="equal", xlim=(-18, 10), ylim=(-15, 15))
    right.legend(frameon=False, loc="upper left")


def dislocations(run: SimpleNamespace, left: Any, right: Any) -> None:
    infinite = run.pairfold.segment_stress(run.points, run.segments, **run.copper)
    for axes, stress, title in ((left, infinite, "Infinite solid"), (right, run.stress, "Film")):
        normal = stress[:, 2].reshape(run.x.shape) / 1e6
        levels = np.linspace(-190, 190, 20)
        shown = axes.contourf(run.x, run.z, normal, levels, cmap="RdBu_r", extend="both")
        axes.set(title=title, xlabel="x (nm)", ylabel="z (nm)")
    right.figure.colorbar(shown, label="normal stress zz (MPa)", ticks=[-150, 0, 150])


def beamforming(run: SimpleNamespace, left: Any, right: Any) -> None:
    records = (0, 64, 1e6 * run.t.max(), 0)
    left.imshow(abs(run.rf), cmap="gray", vmax=0.5, aspect="auto", extent=records)
    left.set(title="Records", xlabel="channel", ylabel="time (µs)", ylim=(38, 10))
    extent = 1e3 * np.array([run.x[0], run.x[-1], run.z[-1], run.z[0]])
    shown = right.imshow(run.image, cmap="gray", extent=extent)
    right.set(title="Image", xlabel="x (mm)", ylabel="z (mm)")
    right.figure.colorbar(shown, label="dB")


def main() -> None:
    pyplot = importlib.import_module("matplotlib.pyplot")
    for draw in (
        kramers_kronig,
        optical_constants,
        registration,
        orbits,
        dislocations,
        beamforming,
    ):
        name = draw.__name__.replace("_", "-")
        page = (DOCS / f"guides/{name}.md").read_text(encoding="utf-8")
        names: dict[str, Any] = {}
        exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names)
        figure, panels = pyplot.subplots(1, 2, figsize=(8, 3.1), layout="constrained")
        draw(SimpleNamespace(**names), *panels)
        figure.savefig(DOCS / f"pictures/{name}.png", dpi=100, metadata={"Software": None})


if __name__ == "__main__":
    main()
