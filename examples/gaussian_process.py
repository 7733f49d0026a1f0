"""Gaussian-process regression by conjugate gradients, with a kernel matrix that is never stored."""

import numpy as np
from numpy.typing import NDArray

from pairfold import LazyTensor, Vi, Vj

Array = NDArray[np.float64]


def matern(x: Array, y: Array, length: float) -> LazyTensor:
    """The Matérn covariance of smoothness 5/2."""
    r = (5 * Vi(x).sqdist(Vj(y))).sqrt() / length
    covariance: LazyTensor = (1 + r + r**2 / 3) * (-r).exp()
    return covariance


def posterior_mean(x: Array, observed: Array, at: Array, length: float, noise: float) -> Array:
    """K(at, x) (K(x, x) + noise^2 I)^-1 observed"""
    weights = matern(x, x, length).solve(observed, alpha=noise**2)
    mean: Array = matern(at, x, length) @ weights
    return mean


def surface(x: Array) -> Array:
    return np.sin(6 * x[:, 0]) * np.cos(4 * x[:, 1])


def main() -> None:
    random = np.random.default_rng(1)
    x, at = random.random((1000, 2)), random.random((200, 2))
    observed = surface(x) + 0.2 * random.normal(size=len(x))
    mean = posterior_mean(x, observed, at, length=0.5, noise=0.2)
    print(f"From noise of 0.2, the error is {np.sqrt(np.mean((mean - surface(at)) ** 2)):.3f}")


if __name__ == "__main__":
    main()
