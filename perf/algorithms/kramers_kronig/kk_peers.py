"""Times another tool on a spectrum, and prints "seconds=VALUE" as its last line.

The spectrum is a file of doubles: all frequencies, all k, and all of pairfold's n - n_inf. The
tool's answer must agree with the last.
"""

import argparse
import importlib
import sys
import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Transform = Callable[[], Array]


def scipy_convolution(x: Array, k: Array) -> Transform:
    """The corrected rule. Like a plan, it transforms its weights once, outside the timing."""
    fft = importlib.import_module("scipy.fft")
    count = len(x)
    first = x[0] / (x[-1] - x[0]) * (count - 1)
    distance = np.arange(1, count)

    def on_length(length: int) -> Transform:
        toeplitz = np.zeros(length)
        toeplitz[distance] = -1 / distance
        toeplitz[1] -= 0.5
        toeplitz[-distance] = -toeplitz[distance]
        direct = fft.rfft(toeplitz / np.pi)
        mirrored = fft.rfft(1 / np.pi / (2 * first + np.arange(2 * count - 1)), length)

        def transform() -> Array:
            spectrum = fft.rfft(k, length, workers=-1)
            product = direct * spectrum
            product += mirrored * spectrum.conj()
            n: Array = fft.irfft(product, length, workers=-1, overwrite_x=True)[:count]
            n[0] += (k[1] / 2 - k[0]) / np.pi
            n[-1] += (k[-1] - k[-2] / 2) / np.pi
            return n

        return transform

    # SciPy's first "fast" length is not always its fastest, so it gets the best of several.
    lengths = [fft.next_fast_len(2 * count - 1, real=True)]
    for _ in range(4):
        lengths.append(fft.next_fast_len(lengths[-1] + 1, real=True))
    return min(map(on_length, lengths), key=lambda run: min(timeit.repeat(run, number=1, repeat=9)))


def kkcalc_polynomials(x: Array, k: Array) -> Transform:
    """The linear rule with its taper, as kkcalc's pieces: polynomials from x down to x^-3."""
    kk = importlib.import_module("kkcalc.kk")
    nodes = np.concatenate([[2 * x[0] - x[1]], x, [2 * x[-1] - x[-2]]])
    values = np.concatenate([[0], k, [0]])
    pieces = np.zeros((len(nodes) - 1, 5))
    pieces[:, 0] = np.diff(values) / np.diff(nodes)
    pieces[:, 1] = values[:-1] - pieces[:, 0] * nodes[:-1]

    def transform() -> Array:
        n: Array = -kk.KK_PP(x, nodes, pieces, 0)
        return n

    return transform


def main() -> None:
    peers = {"scipy": (scipy_convolution, 100, 1e-9), "kkcalc": (kkcalc_polynomials, 1, 1e-7)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("spectrum")
    arguments = parser.parse_args()
    prepare, runs, limit = peers[arguments.peer]
    x, k, expected = np.fromfile(arguments.spectrum).reshape(3, -1)

    transform = prepare(x, k)
    difference = np.abs(transform() - expected).max() / np.abs(expected).max()
    print(f"{arguments.peer} differs by {difference:.1e} of the peak", file=sys.stderr)
    if not difference <= limit:
        sys.exit(1)
    print(f"seconds={min(timeit.repeat(transform, number=1, repeat=runs))}")


if __name__ == "__main__":
    main()
