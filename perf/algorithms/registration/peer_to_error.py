"""Times a peer on FOLDER/fixed.npy and FOLDER/moving.npy, whose rows correspond.

It gets the fastest of its settings that ends within ERROR of the truth, or within 1e-4, or within
a tenth more than the least error that any of them reaches.
"""

import argparse
import importlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Settings = dict[str, Any]
Peer = tuple[Callable[[Settings], Points], Iterator[Settings]]


def rustcpd(method: str, fixed: Points, moving: Points) -> Peer:
    module = importlib.import_module("rustcpd")
    register = module.register_rigid if method == "rigid" else module.register_deformable
    warps = [
        {"beta": beta, "alpha": alpha, "low_rank": rank, "low_rank_method": "pivoted_cholesky"}
        for beta, rank in ((2, 60), (0.7, 170), (0.5, 200), (0.5, 250))
        for alpha in (2, 100)
    ]
    settings = (
        {"max_iterations": iterations, "tolerance": 0, "single_precision": True, **warp}
        for warp in ([{}] if method == "rigid" else warps)
        for iterations in (22, 26, 30, 36, 45, 60)
    )
    return lambda chosen: register(fixed, moving, **chosen).points, settings


def small_gicp(_method: str, fixed: Points, moving: Points) -> Peer:
    align = partial(importlib.import_module("small_gicp").align, num_threads=os.cpu_count())

    def fit(chosen: Settings) -> Points:
        pose = align(fixed, moving, **chosen).T_target_source
        moved: Points = moving @ pose[:3, :3].T + pose[:3, 3]
        return moved

    settings = (
        {"registration_type": kind, "downsampling_resolution": width}
        for kind in ("GICP", "PLANE_ICP")
        for width in (0.1, 0.07, 0.05, 0.035, 0.025, 0.015)
    )
    return fit, settings


def main() -> None:
    peers = {"rustcpd": rustcpd, "small_gicp": small_gicp}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("method", choices=["rigid", "nonrigid"])
    parser.add_argument("error", type=float)
    parser.add_argument("folder", type=Path)
    job = parser.parse_args()
    fixed, moving = (np.load(job.folder / name) for name in ("fixed.npy", "moving.npy"))
    fit, all_settings = peers[job.peer](job.method, fixed, moving)

    def trial(settings: Settings) -> tuple[float, float, Settings]:
        start = time.perf_counter()
        moved = fit(settings)
        seconds = time.perf_counter() - start
        return seconds, float(np.sqrt(((moved - fixed) ** 2).sum(axis=1).mean())), settings

    trials = [trial(settings) for settings in all_settings]
    limit = max(job.error, 1e-4, 1.1 * min(error for _, error, _ in trials))
    seconds, error, best = min((one for one in trials if one[1] <= limit), key=lambda one: one[0])
    print(f"{job.peer} errs by {error:.1e} with {best}", file=sys.stderr)
    print(f"seconds={min(seconds, *(trial(best)[0] for _ in range(3)))}")


if __name__ == "__main__":
    main()
