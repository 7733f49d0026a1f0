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


X, Z = np.linspace(-0.0125, 0.0125, 251), np.linspace(0.01, 0.035, 251)


def disk_parameters() -> Any:
    param = importlib.import_module("pymust").utils.Param()
    param.fs, param.fc, param.c, param.t0 = 2e7 / 3, 5e6, 1480.0, np.array([9.95e-6])
    param.pitch, param.Nelements, param.TXdelay = 2.98e-4, 128, np.zeros((1, 128))
    param.fnumber, param.bandwidth, param.PRF = 1.0, 15, 1e4
    return param


def pymust_matrix(frame: Array) -> Any:
    """For the disk on 251 x 251 pixels, at an f-number of 1. Its rows have x fastest."""
    z, x = np.meshgrid(Z, X)
    return importlib.import_module("pymust").dasmtx(frame, x, z, disk_parameters())


def by_frames(iq: Array) -> Array:
    return np.ascontiguousarray(iq.transpose(1, 0, 2).reshape(-1, iq.shape[2]), np.complex64)


def in_blocks(matrix: Any) -> Callable[[Array], list[Array]]:
    """SciPy's product takes one core, but releases the interpreter's lock."""
    ends = np.linspace(0, matrix.shape[0], 8 * CORES + 1).astype(int)
    blocks = [matrix[ends[i] : ends[i + 1]] for i in range(len(ends) - 1)]
    return lambda frames: list(POOL.map(lambda block: block @ frames, blocks))


def pymust_whole(folder: Path) -> list[Work]:
    frame = np.load(folder / "iq.npy")[:, :, 0].astype(np.complex64)
    return [lambda: [pymust_matrix(frame) @ frame.reshape(-1, 1, order="F")]]


def prebuilt_csr(folder: Path, threaded: bool) -> list[Work]:
    iq = np.load(folder / "iq.npy").astype(np.complex64)
    matrix = pymust_matrix(iq[:, :, 0]).tocsr().astype(np.complex64)
    frames = by_frames(iq)
    if not threaded:
        return [lambda: [matrix @ frames]]
    product = in_blocks(matrix)
    return [lambda: product(frames)]


def pymust_power(folder: Path, prebuilt: bool) -> list[Work]:
    """NumPy takes off the mean and the trend, since PyMUST's own wfilt does not run."""
    pymust = importlib.import_module("pymust")
    rf = np.load(folder / "rf.npy").astype(np.int16)
    basis = np.linalg.qr(np.vander(np.arange(rf.shape[2]), 2))[0].astype(np.complex64)

    def matrix() -> Any:
        return pymust_matrix(np.zeros(rf.shape[:2], np.complex64))

    built = in_blocks(matrix().tocsr().astype(np.complex64))

    def filtered() -> list[Array]:
        channels = np.array_split(rf.astype(np.float32), CORES, axis=1)
        iq = POOL.map(lambda some: pymust.rf2iq(some, disk_parameters()), channels)
        frames = by_frames(np.concatenate(list(iq), axis=1))
        # For one product, converting the matrix would take longer than it saves.
        images = built(frames) if prebuilt else [matrix() @ frames]
        return [block - block @ basis @ basis.T for block in images]

    frames = np.concatenate(filtered()).reshape(251, 251, -1)
    velocity = pymust.iq2doppler(frames, disk_parameters(), 5)[0].ravel()
    # A velocity wraps around at 0.74 m/s.
    apart = np.abs((velocity - np.load(folder / "velocity.npy") + 0.74) % 1.48 - 0.74)
    print(
        f"velocities: {np.median(apart):.1e} m/s apart, {apart.max():.1e} at most", file=sys.stderr
    )
    if not np.quantile(apart, 0.999) <= 1e-3:
        sys.exit(1)
    return [lambda: [(y.real**2 + y.imag**2).mean(axis=1) for y in filtered()]]


def ultraspy_packet(folder: Path) -> list[Work]:
    """Its Numba kernels, on all cores."""
    beamformer = importlib.import_module("ultraspy.beamformers.das").DelayAndSum(True, False)
    scan = importlib.import_module("ultraspy.scan").GridScan(X, Z, on_gpu=False)
    data = np.ascontiguousarray(np.load(folder / "iq.npy").T[:, None], np.complex64)
    probe = np.zeros((3, 1, 128))
    probe[0] = 2.98e-4 * (np.arange(128) - 63.5)
    setup = {"emitted_probe": probe, "received_probe": probe, "transmissions_idx": [0]}
    setup |= dict.fromkeys(("emitted_thetas", "received_thetas", "delays"), np.zeros((1, 128)))
    numbers = {"sound_speed": 1480, "t0": 9.95e-6, "sampling_freq": 2e7 / 3, "central_freq": 5e6}
    for name, value in (setup | numbers | {"f_number": 1.0}).items():
        beamformer.update_setup(name, value)

    def work() -> list[Array]:
        return [beamformer.beamform_packet(data, scan).transpose(1, 0, 2).reshape(-1, len(data))]

    return [work]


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
        "csr": (lambda folder: prebuilt_csr(folder, threaded=False), 4),
        "csr_threads": (lambda folder: prebuilt_csr(folder, threaded=True), 8),
        "pymust_power": (lambda folder: pymust_power(folder, prebuilt=False), 2),
        "csr_power": (lambda folder: pymust_power(folder, prebuilt=True), 4),
        "ultraspy": (ultraspy_packet, 2),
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
        # ultraspy sends its wave from the elements' centres alone, which shifts the phase a little.
        if not difference <= (5e-2 if arguments.peer == "ultraspy" else 1e-3):
            sys.exit(1)
    print(f"seconds={min(times)}")


if __name__ == "__main__":
    main()
