"""Optimal transport between two clouds, by Sinkhorn's iteration on the logarithms.

At a blur of 0.001, exp(-cost / blur^2) is 0 for nearly every pair, but its log-sum-exp is sound.
"""

import numpy as np
from numpy.typing import NDArray

from pairfold import Vi, Vj

Array = NDArray[np.float64]


def potentials(x: Array, y: Array, blur: float, steps: int = 500) -> tuple[Array, Array]:
    """f and g for the cost |x - y|^2 / 2, between clouds whose points have equal masses.

    The plan is exp((f_i + g_j - cost_ij) / blur^2) / (N M).
    """
    cost = Vi(x).sqdist(Vj(y)) / 2
    f, g = np.zeros((len(x), 1)), np.zeros((len(y), 1))
    # A small blur moves mass slowly, so it starts at the size of the clouds and shrinks.
    diameter = np.linalg.norm(np.ptp(np.vstack([x, y]), axis=0))
    for epsilon in np.geomspace(diameter, blur, steps) ** 2:
        f = -epsilon * (((Vj(g) - cost) / epsilon).logsumexp(axis=1) - np.log(len(y)))
        g = -epsilon * (((Vi(f) - cost) / epsilon).logsumexp(axis=0) - np.log(len(x)))
    return f[:, 0], g[:, 0]


def main() -> None:
    random = np.random.default_rng(1)
    x = random.random((300, 2))
    y = random.permutation(x) + np.array([0.3, 0.4])
    f, g = potentials(x, y, blur=0.001)
    print(f"Moving a cloud by 0.5 costs 0.125, and Sinkhorn finds {f.mean() + g.mean():.5f}")


if __name__ == "__main__":
    main()
