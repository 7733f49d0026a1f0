"""Times pycpd on FOLDER/fixed.npy and FOLDER/moving.npy, and writes moved.npy there."""

import argparse
import importlib
import time
from pathlib import Path

import numpy as np


def main() -> None:
    methods = {"rigid": "RigidRegistration", "nonrigid": "DeformableRegistration"}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=methods)
    parser.add_argument("iterations", type=int)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    method = getattr(importlib.import_module("pycpd"), methods[arguments.method])
    fixed, moving = (np.load(arguments.folder / name) for name in ("fixed.npy", "moving.npy"))

    start = time.perf_counter()
    fit = method(X=fixed, Y=moving, max_iterations=arguments.iterations, tolerance=0)
    moved, _ = fit.register()
    seconds = time.perf_counter() - start

    if fit.iteration != arguments.iterations:
        raise SystemExit(f"pycpd stopped after {fit.iteration} iterations")
    np.save(arguments.folder / "moved.npy", moved)
    print(f"seconds={seconds}")


if __name__ == "__main__":
    main()
