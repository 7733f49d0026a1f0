"""Times another tool on the arrays in a folder, and prints "seconds=VALUE" as its last line.

The folder also holds pairfold's answer, with which the tool's must agree.
"""

import argparse
import importlib
import os
import sys
import timeit
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Work = Callable[[], list[Array]]
"""Returns its answer in blocks of rows."""

CORES = os.cpu_count() or 1
POOL = ThreadPoolExecutor(CORES)


def pymust_matrix(frame: Array) -> Any:
    """For the disk on 251 x 251 pixels, at an f-number of 1. Its rows have x fastest."""
    pymust = importlib.import_module("pymust")
    param = pymust.utils.Param()
    param.fs, param.fc, param.c, param.t0 = 2e7 / 3, 5e6, 1480.0, np.array([9.95e-6])
    param.pitch, param.Nelements, param.TXdelay = 2.98e-4, 128, np.zeros((1, 128))
    param.fnumber = 1.0
    z, x = np.meshgrid(np.linspace(0.01, 0.035, 251), np.linspace(-0.0125, 0.0125, 251))
    return pymust.dasmtx(frame, x, z, param)


def pymust_whole(folder: Path) -> list[Work]:
    frame = np.load(folder / "iq.npy")[:, :, 0].astype(np.complex64)
    return [lambda: [pymust_matrix(frame) @ frame.reshape(-1, 1, order="F")]]


def prebuilt_csr(folder: Path, threads: int) -> list[Work]:
    """SciPy's product takes one core, but releases the interpreter's lock."""
    iq = np.load(folder / "iq.npy").astype(np.complex64)
    matrix = pymust_matrix(iq[:, :, 0]).tocsr().astype(np.complex64)
    frames = np.ascontiguousarray(iq.transpose(1, 0, 2).reshape(-1, iq.shape[2]))
    if threads == 1:
        return [lambda: [matrix @ frames]]
    ends = np.linspace(0, matrix.shape[0], 8 * threads + 1).astype(int)
    blocks = [matrix[ends[i] : ends[i + 1]] for i in range(len(ends) - 1)]
    return [lambda: list(POOL.map(lambda block: block @ frames, blocks))]


def finufft_by_channel(folder: Path) -> list[Work]:
    """Plans are measured and made beforehand, and the arrays laid out by channel and scaled."""
    finufft = importlib.import_module("finufft")
    spectra = np.ascontiguousarray(np.load(folder / "spectra.npy").T, np.complex64)
    turns = np.load(folder / "delays.npy").T * np.load(folder / "step.npy")
    channels, bins = spectra.shape
    angles = np.ascontiguousarray(2 * np.pi * (turns - np.rint(turns)), np.float32)
    carrier = np.ascontiguousarray(np.exp(2j * np.pi * (bins // 2) * turns), np.complex64)
    echoes = np.empty_like(carrier)

    def configured(oversampling: float, threads: int) -> Work:
        options = {"nthreads": 1, "fftw": 0, "upsampfac": oversampling, "spread_sort": 0}
        options |= {"allow_tol_too_small": 1, "showwarn": 0}
        plans = [
            finufft.Plan(2, (bins,), eps=1e-4, isign=1, dtype="complex64", **options)
            for _ in range(threads)
        ]

        def share(thread: int) -> None:
            for channel in range(thread, channels, threads):
                plans[thread].setpts(angles[channel])
                plans[thread].execute(spectra[channel], out=echoes[channel])

        def work() -> list[Array]:
            list((POOL.map if threads > 1 else map)(share, range(threads)))
            return [(echoes * carrier).sum(axis=0)[:, None]]

        return work

    return [configured(factor, threads) for factor in (1.25, 2.0) for threads in {1, CORES}]


def main() -> None:
    peers: dict[str, tuple[Callable[[Path], list[Work]], int]] = {
        "pymust": (pymust_whole, 1),
        "csr": (lambda folder: prebuilt_csr(folder, 1), 4),
        "csr_threads": (lambda folder: prebuilt_csr(folder, CORES), 8),
        "finufft": (finufft_by_channel, 40),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    prepare, runs = peers[arguments.peer]
    expected = np.load(arguments.folder / "image.npy")

    times = []
    for work in prepare(arguments.folder):
        difference = np.abs(np.concatenate(work()) - expected).max() / np.abs(expected).max()
        times.append(min(timeit.repeat(work, number=1, repeat=runs)))
        print(f"{arguments.peer}: {times[-1]:.4f} s, {difference:.1e} apart", file=sys.stderr)
        if not difference <= 1e-3:
            sys.exit(1)
    print(f"seconds={min(times)}")


if __name__ == "__main__":
    main()
