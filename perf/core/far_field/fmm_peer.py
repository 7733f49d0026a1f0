"""Prints the processor time that a multipole code needs for the Coulomb benchmark's own points.

A peer climbs its orders until it errs by at most twice as much as pairfold did, and only that last
run is timed.
"""

import argparse
import importlib
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

Runs = Iterator[tuple[str, Callable[[], Any]]]


def fmm3dpy(points: Any, charges: Any) -> Runs:
    fmm = importlib.import_module("fmm3dpy")
    sources = np.asfortranarray(points.T)
    for eps in (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6):

        def run(eps: float = eps) -> Any:
            return 4 * np.pi * fmm.lfmm3d(eps=eps, sources=sources, charges=charges, pg=1).pot

        yield f"eps {eps}", run


def ferreus(points: Any, charges: Any) -> Runs:
    fmm = importlib.import_module("ferreus_bbfmm")
    kernel = fmm.KernelParams(fmm.FmmKernelType.Laplacian)
    weights = charges[:, None]
    for order in range(4, 12):

        def run(order: int = order) -> Any:
            tree = fmm.FmmTree(points, order, kernel, True)
            tree.set_weights(weights)
            return tree.evaluate(weights, points)

        yield f"order {order}", run


def jaxfmm(points: Any, charges: Any) -> Runs:
    """Its tree, its operators and its compilation are left out of the time. It sums in float."""
    fmm = importlib.import_module("jaxfmm.uniform")
    jnp = importlib.import_module("jax.numpy")
    weights = jnp.asarray(charges)
    for order in range(6, 16, 2):
        evaluate = fmm.compile_evaluator(fmm.setup(jnp.asarray(points), p=order))
        evaluate(weights).block_until_ready()

        def run(evaluate: Any = evaluate) -> Any:
            return 4 * np.pi * np.asarray(evaluate(weights), dtype=float)

        yield f"order {order}", run


PEERS = {"fmm3dpy": fmm3dpy, "ferreus": ferreus, "jaxfmm": jaxfmm}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("allowed", type=float, help="pairfold's largest error at the checked points")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    points, charges, exact = (
        np.load(arguments.folder / f"{name}.npy") for name in ("points", "charges", "exact")
    )
    step = max(len(points) // 1024, 1)
    for setting, run in PEERS[arguments.peer](points, charges.ravel()):
        start = time.process_time()
        found = np.ravel(run())
        seconds = time.process_time() - start
        share = np.abs(found[::step] - exact.ravel()).max() / arguments.allowed
        print(f"{arguments.peer}, {setting}: {share:.2g} of the error, {seconds:.3g} s", file=sys.stderr)
        if share <= 2:
            print(f"seconds={seconds}")
            return
    sys.exit(f"{arguments.peer} did not reach the error")


if __name__ == "__main__":
    main()
