"""Times fmm3dpy on the Coulomb benchmark's kind of problem, and prints its error."""

import argparse
import importlib
import sys
import time

import numpy as np


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("tolerance", type=float)
    arguments = parser.parse_args()
    fmm = importlib.import_module("fmm3dpy")
    random = np.random.default_rng(1)
    points = np.asfortranarray(random.random((3, arguments.count)))
    charges = random.uniform(-1, 1, arguments.count)

    start = time.perf_counter()
    found = fmm.lfmm3d(eps=arguments.tolerance, sources=points, charges=charges, pg=1).pot
    seconds = time.perf_counter() - start

    exact = fmm.l3ddir(sources=points, charges=charges, targets=points[:, :100], pgt=1).pottarg
    error = np.abs(found[:100] - exact).max() / np.abs(found).max()
    print(f"fmm3dpy errs by {error:.1e} of the peak at 100 targets", file=sys.stderr)
    print(f"seconds={seconds}")


if __name__ == "__main__":
    main()
