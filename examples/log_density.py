"""The logarithm of a kernel density estimate, which stays finite far from every sample."""

import numpy as np
from numpy.typing import NDArray

from pairfold import Vi, Vj

Array = NDArray[np.float64]


def log_density(points: Array, samples: Array, bandwidth: float) -> Array:
    """ln p at each point, where p is the mean of a Gaussian around each sample."""
    count, dimensions = samples.shape
    exponent = -Vi(points).sqdist(Vj(samples)) / (2 * bandwidth**2)
    log_sums: Array = exponent.logsumexp(axis=1)[:, 0]
    return log_sums - float(np.log(count) + dimensions / 2 * np.log(2 * np.pi * bandwidth**2))


def main() -> None:
    samples = np.random.default_rng(1).normal(size=(20_000, 2))
    points = np.array([[50.0, 0.0], [1.0, 1.0], [0.0, 0.0]])
    for point, value in zip(points, log_density(points, samples, bandwidth=0.2), strict=True):
        print(f"ln p({point[0]:g}, {point[1]:g}) = {value:.2f}")


if __name__ == "__main__":
    main()
