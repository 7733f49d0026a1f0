"""Times another tool on a job of perf_formulas, and prints "seconds=VALUE" as its last line.

    formula_peers.py keops|jax gaussian|matern|logsumexp|gradient POINTS
    formula_peers.py numpy|products wide|wide_weights|estep POINTS
    formula_peers.py scipy neighbours_K POINTS

The input is random and in float. Compilation is left out.
"""

import importlib
import sys
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np

RATE, WIDE, WIDE_RATE = 7.0, 700, 0.02
Work = Callable[[], Any]


def noise(rows: int, *widths: int) -> list[Any]:
    generator = np.random.default_rng(1)
    return [generator.random((rows, width), np.float32) for width in widths]


def keops(job: str, points: int) -> list[Work]:
    lazy = importlib.import_module("pykeops.numpy")
    x, e, y, b = noise(points, 3, 1, 3, 1)
    x, e, y, b = lazy.Vi(x), lazy.Vi(e), lazy.Vj(y), lazy.Vj(b)
    gaussian = (-RATE * x.sqdist(y)).exp() * b
    r = RATE * (x - y).norm2()
    sums = {
        "gaussian": gaussian,
        "matern": (1 + r + r**2 / 3) * (-r).exp() * b,
        "gradient": gaussian.grad(x, e),
    }
    if job in sums:
        return [sums[job].sum(1, call=False)]
    return [(b - RATE * x.sqdist(y)).logsumexp(1, call=False)]


def jax(job: str, points: int) -> list[Work]:
    """For a few sizes of tile. The gradient is written out, which is quicker than its own."""
    library = importlib.import_module("jax")
    xp = library.numpy
    x, e, y, b = map(xp.asarray, noise(points, 3, 1, 3, 1))

    def tile(targets: Any, factors: Any, sources: Any, weights: Any) -> Any:
        gaps = [targets[:, d, None] - sources[d] for d in range(3)]
        square = gaps[0] ** 2 + gaps[1] ** 2 + gaps[2] ** 2
        if job == "logsumexp":
            return library.nn.logsumexp(weights - RATE * square, axis=1)
        if job == "matern":
            r = RATE * xp.sqrt(square)
            return ((1 + r + r * r / 3) * xp.exp(-r) * weights).sum(1)
        terms = xp.exp(-RATE * square) * weights
        if job == "gaussian":
            return terms.sum(1)
        return -2 * RATE * factors * xp.stack([(terms * gap).sum(1) for gap in gaps], 1)

    def tiled(rows: int) -> Work:
        def whole(x: Any, e: Any, y: Any, b: Any) -> Any:
            sources, tiles = y.T, (x.reshape(-1, rows, 3), e.reshape(-1, rows, 1))
            return library.lax.map(lambda own: tile(own[0], own[1], sources, b[:, 0]), tiles)

        compiled = library.jit(whole)
        return lambda: compiled(x, e, y, b).block_until_ready()

    return [tiled(rows) for rows in (20, 100, 1000)]


def numpy(job: str, points: int) -> list[Work]:
    """By matrix products, in place, and in one piece or in tiles."""
    x, y, b = noise(points, WIDE, WIDE, WIDE if job == "wide_weights" else 1)

    def tiled(rows: int) -> Any:
        scaled, norms = 2 * WIDE_RATE * y, WIDE_RATE * np.einsum("jd,jd->j", y, y)
        sums, p1, px = [], 0, 0
        for part in np.split(x, points // rows):
            kernel = part @ scaled.T
            kernel -= norms
            if job == "estep":
                kernel -= kernel.max(1, keepdims=True)
            else:
                kernel -= WIDE_RATE * np.einsum("id,id->i", part, part)[:, None]
            np.exp(kernel, out=kernel)
            if job == "estep":
                shares = 1 / kernel.sum(1)
                p1, px = p1 + shares @ kernel, px + kernel.T @ (shares[:, None] * part)
            else:
                sums.append(kernel @ b)
        return sums, p1, px

    return [lambda: tiled(points), lambda: tiled(points // 5)]


def products(job: str, points: int) -> list[Work]:
    """Only the matrix products of `numpy`, into arrays that are there already."""
    x, y, b = noise(points, WIDE, WIDE, WIDE if job == "wide_weights" else 1)
    kernel, sums = x @ y.T, np.empty_like(b)
    return [lambda: np.matmul(np.matmul(x, y.T, out=kernel), b, out=sums)]


def scipy(job: str, points: int) -> list[Work]:
    """The tree is built each time, as pairfold's is, and queried on all cores."""
    tree = importlib.import_module("scipy.spatial").cKDTree
    x, y = noise(points, 3, 3)
    return [lambda: tree(y).query(x, int(job.removeprefix("neighbours_")), workers=-1)]


def main() -> None:
    peer, job, points = sys.argv[1:]
    peers = {function.__name__: function for function in (keops, jax, numpy, products, scipy)}
    ways = peers[peer](job, int(points))
    print(f"seconds={min(min(timeit.repeat(work, number=1, repeat=3)) for work in ways)}")


if __name__ == "__main__":
    main()
