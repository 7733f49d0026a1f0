"""Usage: every_solver.py OUT.npz

Saves a small result of each solver, the vector unit, and the libraries that pairfold loaded.
"""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np


def mapped_libraries() -> set[str]:
    lines = Path("/proc/self/maps").read_text().splitlines()
    return {line.split(maxsplit=5)[5] for line in lines if ".so" in line}


random = np.random.default_rng(1)
before = mapped_libraries()
pairfold = import_module("pairfold")
results = {}

for dtype in ("float32", "float64"):
    points = random.random((150, 3)).astype(dtype)
    axis = np.linspace(1, 3, 200)
    peak = (0.01 * np.exp(-(((axis - 2) / 0.2) ** 2))).astype(dtype)
    corners = np.array([[180, 130, 0], [220, 130, 0], [220, 170, 0], [180, 170, 0]])
    loop = np.c_[corners, np.roll(corners, -1, axis=0), np.tile([0, 0, 1], (4, 1))].astype(dtype)
    medium = {"mu": 1, "nu": 0.3, "core": 2}
    film = pairfold.FreeFilm(nx=32, ny=24, size_x=400, size_y=300, half_thickness=50, **medium)
    film.solve(loop)
    probe, waves = pairfold.Probe.linear(8, 3e-4), [pairfold.Wave.plane(0)]
    acquisition = pairfold.Acquisition(probe, waves, 400, 4e7, 5e6)
    echoes = random.normal(size=(400, 8, 1)).astype(dtype)
    x, z = np.linspace(-1e-3, 1e-3, 9), np.linspace(4e-3, 6e-3, 17)
    found = {
        "gaussian": pairfold.gaussian_sum(points, points, sigma=0.2),
        "coulomb": pairfold.coulomb_sum(points, points),
        "neighbours": pairfold.nearest_neighbours(points, points, 3).distances,
        "spectrum": pairfold.kramers_kronig(axis, peak, unit="eV", at_infinity=0),
        "registration": pairfold.register_points(points + 0.02, points, motion="affine").moved,
        "forces": pairfold.segment_forces(loop, **medium),
        "film": film.stress([[200, 150, 20]]),
        "image": pairfold.beamform(echoes, acquisition, x, z),
    }
    results |= {f"{name} {dtype}": value for name, value in found.items()}

orbit = pairfold.propagate(pairfold.Gravity.two_body(1), (0, 3), [[1, 0, 0, 0, 1.1, 0]])
results["orbit float64"] = orbit.states
np.savez(
    sys.argv[1],
    libraries=sorted(mapped_libraries() - before),
    vector_unit=pairfold.build_info().vector_unit,
    **results,
)
