"""Times heyoka's batch mode on the orbits in a job file of ensembles.cpp, without compilation.

It runs at the highest Taylor order whose error is no smaller than the job's, at the better of two
batch sizes, on a thread for each core. The last line is "seconds=VALUE".
"""

import copy
import importlib
import math
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

heyoka = importlib.import_module("heyoka")
Array = NDArray[np.float64]


def equations(mu: float, radius: float, rate: float, c: Array, s: Array) -> list[Any]:
    x, y, z, vx, vy, vz = heyoka.make_vars("x", "y", "z", "vx", "vy", "vz")
    if np.count_nonzero(c) + np.count_nonzero(s) == 2:
        r2 = heyoka.sum([x**2, y**2, z**2])
        central = -mu * r2**-1.5
        bulge = 1.5 * math.sqrt(5) * float(c[3]) * mu * radius**2 * r2**-2.5
        equatorial = central + bulge * (1.0 - 5.0 * z**2 / r2)
        force = [equatorial * x, equatorial * y, (equatorial + 2.0 * bulge) * z]
    else:
        cos, sin = heyoka.cos(rate * heyoka.time), heyoka.sin(rate * heyoka.time)
        pairs = [
            [heyoka.expression(float(value)) for value in pair] for pair in zip(c, s, strict=True)
        ]
        in_body = [cos * x + sin * y, cos * y - sin * x, z]
        a = heyoka.model.sh_gravity_acc(in_body, pairs, mu, radius)
        force = [cos * a[0] - sin * a[1], cos * a[1] + sin * a[0], a[2]]
    return list(zip([x, y, z, vx, vy, vz], [vx, vy, vz, *force], strict=True))


def race(integrator: Any, start: Array, span: float, runs: int) -> tuple[float, Array]:
    """The best time, and the end states as columns."""
    threads = int(os.environ.get("OMP_NUM_THREADS", os.cpu_count() or 1))
    copies = [copy.deepcopy(integrator) for _ in range(threads)]
    size = integrator.batch_size
    end = np.empty_like(start)

    def work(rank: int) -> None:
        own = copies[rank]
        state = own.state
        for first in range(rank * size, start.shape[1], threads * size):
            own.set_time(0.0)
            state[:] = start[:, first : first + size]
            own.propagate_until(span)
            end[:, first : first + size] = state

    best = math.inf
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(runs):
            began = time.perf_counter()
            list(pool.map(work, range(threads)))
            best = min(best, time.perf_counter() - began)
    return best, end


def state_error(actual: Array, expected: Array) -> float:
    differences = np.linalg.norm((actual - expected).reshape(2, 3, -1), axis=1)
    return float((differences / np.linalg.norm(expected.reshape(2, 3, -1), axis=1)).max())


def main() -> None:
    lines = Path(sys.argv[1]).read_text().splitlines()
    constants, c, s, start, end = (np.array(line.split(), dtype=float) for line in lines)
    mu, radius, rate, span, error = map(float, constants)
    start, end = start.reshape(6, -1), end.reshape(6, -1)
    system = equations(mu, radius, rate, c, s)
    large = len(c) > 100  # Its compact mode is meant for systems of thousands of terms.

    def build(order: int, size: int) -> Any:
        tolerance = math.exp(-2 * (order - 1.5))  # It only selects the order.
        return heyoka.taylor_adaptive_batch(
            system, start[:, :size].copy(), tol=tolerance, compact_mode=large, fast_math=True
        )

    width = heyoka.recommended_simd_size()
    tried = 16 if large else start.shape[1]
    order, peer_error = 11, math.inf
    while order < 20:
        reached = race(build(order + 1, width), start[:, :tried], span, 1)[1]
        tighter = state_error(reached, end[:, :tried])
        if tighter < error:
            break
        order, peer_error = order + 1, tighter
    runs = 1 if large else 20
    seconds = min(race(build(order, size), start, span, runs)[0] for size in (width, 2 * width))
    print(f"heyoka: order {order}, error {peer_error:.1e}, {seconds:.4f} s", file=sys.stderr)
    print(f"seconds={seconds}")


if __name__ == "__main__":
    main()
