"""Times a peer on FOLDER/fixed.npy and FOLDER/moving.npy, and writes FOLDER/PEER.npy.

rustcpd gets the fastest of its settings that come within --error of FOLDER/exact.npy.
"""

import argparse
import importlib
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Fit = Callable[[], tuple[Points, int]]  # gives the moved points and the number of iterations


def timed(fit: Fit, iterations: int) -> tuple[float, Points]:
    start = time.perf_counter()
    moved, done = fit()
    seconds = time.perf_counter() - start
    if done != iterations:
        raise SystemExit(f"the peer stopped after {done} iterations")
    return seconds, moved


def pycpd(job: argparse.Namespace, fixed: Points, moving: Points) -> tuple[float, Points]:
    module = importlib.import_module("pycpd")
    method = module.RigidRegistration if job.method == "rigid" else module.DeformableRegistration

    def fit() -> tuple[Points, int]:
        run = method(X=fixed, Y=moving, max_iterations=job.iterations, tolerance=0)
        return run.register()[0], run.iteration

    return timed(fit, job.iterations)


def rustcpd(job: argparse.Namespace, fixed: Points, moving: Points) -> tuple[float, Points]:
    module = importlib.import_module("rustcpd")
    method = module.register_rigid if job.method == "rigid" else module.register_deformable
    exact = np.load(job.folder / "exact.npy")

    def fit(settings: dict[str, Any]) -> tuple[Points, int]:
        run = method(fixed, moving, max_iterations=job.iterations, tolerance=0, **settings)
        return run.points, run.iterations

    # Each ladder climbs from the cheapest setting, up to the first that is accurate enough.
    ranks = [
        {"low_rank": rank, "low_rank_method": "pivoted_cholesky"}
        for rank in (80, 100, 120, 140, 170, 200, 300)
    ]
    passed = []
    for pairs in ({"k": 100}, {"single_precision": True}, {"single_precision": False}):
        for warp in [{}] if job.method == "rigid" else ranks[-1:] if "k" in pairs else ranks:
            settings = {**pairs, **warp}
            seconds, moved = timed(partial(fit, settings), job.iterations)
            error = np.linalg.norm(moved - exact, axis=1).max() / np.ptp(exact[:, 0])
            if error <= job.error:
                passed.append((seconds, error, settings))
                break
    if not passed:
        raise SystemExit(f"no setting of rustcpd comes within {job.error:.1e}")
    _, error, settings = min(passed, key=lambda trial: trial[0])
    print(f"rustcpd errs by {error:.1e} with {settings}", file=sys.stderr)
    runs = (timed(partial(fit, settings), job.iterations) for _ in range(3))
    return min(runs, key=lambda run: run[0])


def main() -> None:
    peers = {"pycpd": pycpd, "rustcpd": rustcpd}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=peers)
    parser.add_argument("method", choices=["rigid", "nonrigid"])
    parser.add_argument("iterations", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--error", type=float, default=1e-9, help="over the points' width in x")
    job = parser.parse_args()
    fixed, moving = (np.load(job.folder / name) for name in ("fixed.npy", "moving.npy"))
    seconds, moved = peers[job.peer](job, fixed, moving)
    np.save(job.folder / f"{job.peer}.npy", moved)
    print(f"seconds={seconds}")


if __name__ == "__main__":
    main()
