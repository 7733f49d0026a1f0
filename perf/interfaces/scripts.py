"""Times one of bindings.cpp's jobs through the Python package, or through Octave."""

import argparse
import importlib
import math
import subprocess
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]


def scattered(*shape: int) -> Array:
    k = np.arange(1, math.prod(shape) + 1)
    return (k * k % 100003 / 100003).reshape(shape, order="F")


def job_named(name: str) -> Callable[[], Array]:
    pairfold = importlib.import_module("pairfold")
    warnings.simplefilter("ignore", pairfold.ResultWarning)  # the spectrum is noise
    if name == "gaussian":
        points = scattered(4000, 3)
        return lambda: pairfold.gaussian_sum(points, points, sigma=0.3)
    if name == "spectrum":
        x, k = np.arange(1.0, 4001) ** 2, scattered(4000)
        return lambda: pairfold.kramers_kronig(x, k, unit="cm-1")
    if name == "registration":
        fixed, moving = scattered(700, 3), scattered(600, 3)
        fit = pairfold.register_points
        return lambda: fit(fixed, moving, classic=True, max_iterations=15, stop=0).moved
    if name == "orbits":
        earth = pairfold.Gravity.zonal(398600.4415, 6378.1363, [1.08262617385222e-3])
        start = np.array([7000, 0, 0, 0, 6, 4.5]) + scattered(1024, 6) / 100
        return lambda: pairfold.propagate(earth, (0, 58000), start).states
    if name == "stress":
        points, segments = scattered(2000, 3), scattered(1500, 9)
        return lambda: pairfold.segment_stress(points, segments, mu=1, nu=0.3, core=0.01)
    values = scattered(400, 128, 16)
    data = (values + 1j * (1 - values)).astype(np.complex64)
    column, row = np.divmod(np.arange(250 * 250), 250)
    acquisition = pairfold.Acquisition(
        pairfold.Probe.linear(128, 3e-4), [pairfold.Wave.plane()], 400, 6e6, 5e6
    )
    plan = pairfold.BeamformingPlan(
        acquisition,
        np.c_[1e-4 * column - 0.0125, 1e-4 * row + 0.01],
        f_number=1.01,
        interpolation="linear",
    )
    return lambda: plan.beamform(data)


def in_python(name: str) -> tuple[float, float]:
    run = job_named(name)
    total = float(np.abs(run()).sum(dtype=float))
    runs = max(3, round(1 / timeit.timeit(run, number=1)))
    return total, min(timeit.repeat(run, number=1, repeat=runs))


def in_octave(name: str) -> tuple[float, float]:
    command = [
        "octave-cli",
        "--no-init-file",
        "--no-history",
        str(Path(__file__).with_name("scripts.m")),
        name,
    ]
    total, seconds = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(total), float(seconds)


def main() -> None:
    languages = {"python": in_python, "octave": in_octave}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=languages)
    parser.add_argument("job")
    arguments = parser.parse_args()
    total, seconds = languages[arguments.language](arguments.job)
    print(f"total={total} seconds={seconds}")


if __name__ == "__main__":
    main()
