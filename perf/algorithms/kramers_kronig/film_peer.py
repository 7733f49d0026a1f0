"""Times pairfold's iteration for a film in NumPy and SciPy, and prints "seconds=VALUE".

The spectrum is a file of doubles: all wavenumbers in 1/cm, all absorbances, and all of pairfold's
n and k, with which the answer must agree. Like a plan, it tabulates its weights beforehand.
"""

import argparse
import importlib
import sys
import timeit

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Complex = NDArray[np.complex128]
fft = importlib.import_module("scipy.fft")


def x_log(x: Array) -> Array:
    product: Array = x * np.log(np.where(x == 0, 1, np.abs(x)))
    return product


def triangle(d: Array) -> Array:
    """The integral of a node's triangle over a pole d steps below it."""
    far = np.where(np.abs(d) > 100, d, 1)
    series = (1 + (1 / 6 + 1 / (15 * far**2)) / far**2) / far
    return np.where(np.abs(d) > 100, series, x_log(d + 1) - 2 * x_log(d) + x_log(d - 1))


class Transforms:
    """The linear rule: from k to n with tails of powers 1 and -3, and its adjoint with tapers."""

    def __init__(self, x: Array, length: int) -> None:
        self.count, self.length = len(x), length
        u = x[0] / (x[-1] - x[0]) * (len(x) - 1) + np.arange(len(x))
        toeplitz = np.zeros(length)
        toeplitz[1 : len(x)] = -triangle(np.arange(1.0, len(x)))
        toeplitz[: -len(x) : -1] = -toeplitz[1 : len(x)]
        self.direct = fft.rfft(toeplitz / np.pi)
        self.mirrored = fft.rfft(triangle(2 * u[0] + np.arange(2 * len(x) - 1)) / np.pi, length)

        # What each tail adds to the taper that the convolution has. Their logarithms cancel.
        def taper(end: float, side: int, pole: Array) -> Array:
            t = side * (end - pole)
            logs = x_log(t + 1) - x_log(t) - np.log(np.where(t == 0, 1, np.abs(t)))
            result: Array = side * (logs - 1)
            return result

        def logarithm(end: float) -> Array:
            result: Array = np.log((end + u) / np.where(u == end, 1, np.abs(end - u)))
            return result

        a, b = u[0], u[-1]
        low = 2 - u / a * logarithm(a) - taper(a, -1, u) - taper(a, -1, -u)
        high = (b / u) ** 2 * (b / u * logarithm(b) - 2) - taper(b, 1, u) - taper(b, 1, -u)
        self.low, self.high = low / np.pi, high / np.pi

    def convolve(self, f: Array, mirror: int) -> Array:
        spectrum = fft.rfft(f, self.length, workers=-1)
        reflected = spectrum.conj()
        reflected *= self.mirrored
        spectrum *= self.direct
        (np.add if mirror > 0 else np.subtract)(reflected, spectrum, out=spectrum)
        result: Array = fft.irfft(spectrum, self.length, workers=-1, overwrite_x=True)
        return result[: self.count]

    def forward(self, k: Array) -> Array:
        result: Array = self.convolve(k, 1) + k[0] * self.low + k[-1] * self.high
        return result


def film(index: Complex, turn: Array, plate: float) -> tuple[Array, Array, Array]:
    """-ln T against the bare plate, and its derivatives along n and k."""
    back = ((plate - 1) / (plate + 1)) ** 2
    round_trip = np.exp(1j * turn * index)
    above, below = index + 1, index - 1
    plus, minus = index + plate, index - plate
    returned = below * round_trip
    returned_slope = round_trip + 1j * turn * returned
    through = above * plus - returned * minus
    reflected = returned * plus - above * minus
    through_slope = above + plus - returned - returned_slope * minus
    reflected_slope = returned + returned_slope * plus - above - minus
    loss = through.real**2 + through.imag**2 - back * (reflected.real**2 + reflected.imag**2)
    size = index.real**2 + index.imag**2
    slope = through.conj() * through_slope - back * reflected.conj() * reflected_slope
    bare = 4 * ((plate + 1) ** 2 - back * (plate - 1) ** 2)
    return (
        np.log(loss / (size * bare)) + turn * index.imag,
        2 * (slope.real / loss - index.real / size),
        turn - 2 * (slope.imag / loss + index.imag / size),
    )


def bulge(f: Array) -> Array:
    result = np.zeros_like(f)
    result[1:-1] = f[1:-1] / 2 - (f[2:] + f[:-2]) / 4
    return result


def invert(rule: Transforms, depth: Array, turn: Array, plate: float, n_inf: float) -> Complex:
    f, before, length = np.zeros_like(depth), np.zeros_like(depth), 0.0
    for _ in range(100):
        n, above_chord = n_inf + rule.forward(f), bulge(f)
        index: Complex = n + 1j * (f - above_chord / 3)
        index.real[1:-1] += 0.05 * (above_chord[2:] - above_chord[:-2])
        predicted, a, b = film(index, turn, plate)
        residual = depth - predicted
        inverse = 1 / (a * a + b * b)
        weighted = residual * inverse
        weighted /= np.sqrt(1 + residual * weighted / (0.04 * (1 + n * n + f * f)))
        zigzag = a * a * inverse * bulge(above_chord) / 4
        now = b * weighted - zigzag + rule.convolve(a * weighted, -1)
        largest = np.abs(now).max()
        if largest <= 1e-6:
            break
        change = before - now
        length = length * float(before @ change / (change @ change)) if length else 1
        length = min(max(length, 0.2), max(0.3 / largest, 1), 10)
        f += length * now
        before = now
    return index


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("thickness_cm", "plate", "n_inf"):
        parser.add_argument(name, type=float)
    parser.add_argument("spectrum")
    given = parser.parse_args()
    x, absorbance, n, k = np.fromfile(given.spectrum).reshape(4, -1)

    # SciPy's first "fast" length is not always its fastest, so it gets the best of several.
    lengths = [fft.next_fast_len(2 * len(x) - 1, real=True)]
    for _ in range(4):
        lengths.append(fft.next_fast_len(lengths[-1] + 1, real=True))
    rule = min(
        (Transforms(x, length) for length in lengths),
        key=lambda rule: min(timeit.repeat(lambda: rule.forward(k), number=1, repeat=9)),
    )
    turn = 4 * np.pi * given.thickness_cm * x

    def run() -> Complex:
        return invert(rule, np.log(10) * absorbance, turn, given.plate, given.n_inf)

    difference = np.abs(run() - (n + 1j * k)).max()
    print(f"NumPy's n + ik differs by {difference:.1e}", file=sys.stderr)
    if not difference <= 1e-6:
        sys.exit(1)
    print(f"seconds={min(timeit.repeat(run, number=1, repeat=7))}")


if __name__ == "__main__":
    main()
