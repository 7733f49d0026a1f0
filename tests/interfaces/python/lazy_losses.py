"""Losses of targets x, sources y, weights b and a scale s, both lazily and in dense arrays."""

import numpy as np

from pairfold import Vi, Vj

GENERATOR = np.random.default_rng(1)
ARRAYS = [GENERATOR.random(shape) for shape in [(6, 2), (7, 2), (7, 2), (1,)]]


def squares(x, y):
    return ((x[..., None, :] - y[..., None, :, :]) ** 2).sum(-1)


def lazy_squares(x, y):
    return Vi(x).sqdist(Vj(y))


def sorted_rows(xp, values):
    found = xp.sort(values, 1)
    return getattr(found, "values", found)


def reductions_of(points, x):
    """One of each kind, from another library's copy of x, and the same in NumPy."""
    lazy, dense = -lazy_squares(points, points), -squares(x, x)
    kernel, matrix = lazy.exp(), np.exp(dense)
    b = points[:, 0]
    return [
        (kernel @ b, matrix @ x[:, 0]),
        ((lazy * np.array([2.0])).exp1j() @ points, np.exp(2j * dense) @ x),
        (lazy.logsumexp(1), np.log(matrix.sum(1, keepdims=True))),
        (lazy.sumsoftmaxweight(Vj(points), 1), matrix @ x / matrix.sum(1, keepdims=True)),
        ((-lazy).argKmin(3, 1), (-dense).argsort(1)[:, :3]),
        (lazy.min(0), dense.min(0)[:, None]),
        (kernel.solve(b, alpha=2), np.linalg.solve(matrix + 2 * np.eye(len(x)), x[:, 0])),
    ]


LOSSES = {
    "sum": (
        lambda xp, x, y, b, s: (-lazy_squares(x, y) * s).exp() @ b,
        lambda xp, x, y, b, s: xp.exp(-squares(x, y) * s) @ b,
    ),
    "over_i": (
        lambda xp, x, y, b, s: ((Vi(x) | Vj(y)).sin() * Vj(b) / s).sum(0),
        lambda xp, x, y, b, s: xp.sin(x @ y.T).sum(0)[:, None] * b / s,
    ),
    "logsumexp": (
        lambda xp, x, y, b, s: (-lazy_squares(x, y) / s).logsumexp(1, weight=Vj(b)),
        lambda xp, x, y, b, s: xp.log(xp.exp(-squares(x, y) / s) @ b),
    ),
    "softmax": (
        lambda xp, x, y, b, s: (lazy_squares(x, y) * s).sumsoftmaxweight(Vj(b), 1),
        lambda xp, x, y, b, s: (k := xp.exp(squares(x, y) * s)) @ b / k.sum(1)[:, None],
    ),
    "nearest": (
        lambda xp, x, y, b, s: (lazy_squares(x, y + b) * s).sqrt().Kmin(2, 1),
        lambda xp, x, y, b, s: xp.sqrt(sorted_rows(xp, squares(x, y + b) * s)[:, :2]),
    ),
    "greatest": (
        lambda xp, x, y, b, s: (Vi(x) * Vj(y * b) + s).max(0),
        lambda xp, x, y, b, s: xp.amax(x[:, None] * y * b + s, 0),
    ),
    "complex": (
        lambda xp, x, y, b, s: abs((lazy_squares(x, y) * s).exp1j() @ (b + 1j * y)),
        lambda xp, x, y, b, s: abs(xp.exp(1j * squares(x, y) * s) @ (b + 1j * y)),
    ),
    "batch": (
        lambda xp, x, y, b, s: lazy_squares(xp.stack([x, x * s]), y).exp() @ b,
        lambda xp, x, y, b, s: xp.exp(squares(xp.stack([x, x * s]), y)) @ b,
    ),
    "cutoff": (
        lambda xp, x, y, b, s: (lazy_squares(x, y) * s).exp().matvec(b, cutoff=0.6),
        lambda xp, x, y, b, s: (xp.exp(squares(x, y) * s) * (squares(x, y) < 0.36)) @ b,
    ),
    "solve": (
        lambda xp, x, y, b, s: (-lazy_squares(y, y)).exp().solve(b * x[0], alpha=s, eps=1e-14),
        lambda xp, x, y, b, s: xp.linalg.solve(xp.exp(-squares(y, y)) + s * xp.eye(7), b * x[0]),
    ),
}
