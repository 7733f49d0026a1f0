"""Prints the processor time that a multipole code needs for the Coulomb benchmark's own points.

A peer climbs its orders until it errs by at most twice as much as pairfold did, and only that last
run is timed. One that runs out of orders is timed at its larger error.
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
    for eps in (1e-2, 1e-3, 1e-4):

        def run(eps: float = eps) -> Any:
            return 4 * np.pi * fmm.lfmm3d(eps=eps, sources=sources, charges=charges, pg=1).pot

        yield f"eps {eps}", run


def ferreus(points: Any, charges: Any) -> Runs:
    fmm = importlib.import_module("ferreus_bbfmm")
    kernel = fmm.KernelParams(fmm.FmmKernelType.Laplacian)
    weights = charges[:, None]
    for order in range(5, 8):

        def run(order: int = order) -> Any:
            tree = fmm.FmmTree(points, order, kernel, True)
            tree.set_weights(weights)
            return tree.evaluate(weights, points)

        yield f"order {order}", run


def jaxfmm(points: Any, charges: Any) -> Runs:
    """Its tree, operators and compilation are left out of the time. They take minutes an order."""
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)
    fmm = importlib.import_module("jaxfmm.uniform")
    weights = jax.numpy.asarray(charges)
    evaluate = fmm.compile_evaluator(fmm.setup(jax.numpy.asarray(points), p=6))
    evaluate(weights).block_until_ready()
    yield "order 6", lambda: 4 * np.pi * np.asarray(evaluate(weights))


PEERS = {"fmm3dpy": fmm3dpy, "ferreus": ferreus, "jaxfmm": jaxfmm}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument(
        "allowed", type=float, help="pairfold's largest error at the checked points"
    )
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    points, charges, exact = (
        np.load(arguments.folder / f"{name}.npy") for name in ("points", "charges", "exact")
    )
    points = np.ascontiguousarray(points.T)
    step = max(len(points) // 1024, 1)
    for setting, run in PEERS[arguments.peer](points, charges.ravel()):
        start = time.process_time()
        found = np.ravel(run())
        seconds = time.process_time() - start
        share = np.abs(found[::step] - exact.ravel()).max() / arguments.allowed
        print(
            f"{arguments.peer}, {setting}: {share:.2g} of the error, {seconds:.3g} s",
            file=sys.stderr,
        )
        if share <= 2:
            break
    if not share <= 30:
        sys.exit(f"{arguments.peer} is far from the error")
    print(f"seconds={seconds}")


if __name__ == "__main__":
    main()
