"""Times another tool on a benchmark's job, and prints "seconds=VALUE" as its last line.

peers.py keops float|double POINTS
peers.py numpy float|double PIXELS
"""

import argparse
import importlib
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Real = type[np.floating[Any]]


def best_seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def keops_gaussian_sum(real: Real, points: int) -> float:
    """A Gaussian sum in the unit cube on KeOps' CPU backend, with its compilation left out."""
    gamma = 7
    generator = np.random.default_rng(1)
    x, y, weights = (generator.random((points, width)).astype(real) for width in (3, 3, 1))
    kernel = importlib.import_module("pykeops.numpy").Genred(
        f"Exp(IntCst({-gamma}) * SqDist(x, y)) * w",
        ["x = Vi(3)", "y = Vj(3)", "w = Vj(1)"],
        reduction_op="Sum",
        axis=1,
    )
    expected = np.exp(-gamma * ((x[:4, None] - y) ** 2).sum(axis=2)) @ weights
    np.testing.assert_allclose(kernel(x[:4], y, weights, backend="CPU"), expected, rtol=1e-4)
    return best_seconds(lambda: kernel(x, y, weights, backend="CPU"), runs=2)


def numpy_delay_and_sum(real: Real, pixels: int) -> float:
    """Broadcast, exponential and sum over 2816 frequencies and 128 channels, in one precision."""
    generator = np.random.default_rng(1)
    parts = generator.random((2, 2816, 128)).astype(real)
    spectra = parts[0] + 1j * parts[1]
    phase_rates = 2j * np.pi * np.linspace(0, 15.2e6, 2816).astype(real)
    delays = generator.uniform(39e-6, 43e-6, (pixels, 128)).astype(real)

    def image() -> object:
        return (spectra * np.exp(phase_rates[:, None] * delays[:, None, :])).sum(axis=(1, 2))

    return best_seconds(image, runs=1)


def main() -> None:
    peers = {"keops": keops_gaussian_sum, "numpy": numpy_delay_and_sum}
    reals: dict[str, Real] = {"float": np.float32, "double": np.float64}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("precision", choices=reals)
    parser.add_argument("size", type=int)
    arguments = parser.parse_args()
    print(f"seconds={peers[arguments.peer](reals[arguments.precision], arguments.size)}")


if __name__ == "__main__":
    main()
