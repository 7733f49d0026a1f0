"""A Frank-Read source in a free film bows out under shear, and gives off a loop.

Lengths are in Burgers vectors and stresses in shear moduli. The source is one side of a rectangular
loop whose other sides are pinned. It glides in a plane parallel to the faces.
"""

import numpy as np
from numpy.typing import NDArray

import pairfold

Array = NDArray[np.float64]

LENGTH = 500.0
SPACING = LENGTH / 6
SIZE = 10 * LENGTH
BURGERS = np.array([1.0, 0.0, 0.0])
PINS = SIZE / 2 * np.array([1, 1, 0]) + LENGTH * np.array([[0, -0.5, 0.3], [0, 0.5, 0.3]])
BELOW = PINS[::-1] * [1, 1, -1]


def resampled(line: Array) -> Array:
    """The same line with its nodes evenly apart, and the same two ends."""
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))]
    wanted = np.linspace(0, along[-1], max(round(along[-1] / SPACING), 3) + 1)
    return np.column_stack([np.interp(wanted, along, coordinate) for coordinate in line.T])


def pinched(source: Array) -> list[Array]:
    """Where the source's two arms meet they annihilate, and a closed loop comes off."""
    gaps = np.linalg.norm(source[:, None] - source, axis=-1)
    first, last = np.nonzero(np.triu(gaps < SPACING, len(source) // 2))
    if len(first) == 0:
        return [source]
    return [
        np.vstack([source[: first.min() + 1], source[last.max() :]]),
        np.vstack([source[first.max() : last.min() + 1], source[first.max()]]),
    ]


def glide(shear: float, steps: int = 200) -> list[Array]:
    """Returns the source and then its loops, each as a line of nodes."""
    film = pairfold.FreeFilm(
        mu=1, nu=0.3, core=5, size_x=SIZE, size_y=SIZE, half_thickness=1.5 * LENGTH, nx=32, ny=32
    )
    lines = [resampled(PINS)]
    for _ in range(steps):
        # Each closed line repeats its first node. The pinned sides close the source.
        rings = [np.vstack([lines[0], BELOW, PINS[0]]), *lines[1:]]
        ends = np.vstack([np.c_[ring[:-1], ring[1:]] for ring in rings])
        firsts = np.cumsum([0] + [len(ring) - 1 for ring in rings])
        links = np.c_[np.arange(len(ends)), np.arange(len(ends)) + 1]
        links[firsts[1:] - 1, 1] = firsts[:-1]

        film.solve(np.c_[ends, np.tile(BURGERS, (len(ends), 1))], tolerance=1e-4)
        forces = film.forces(applied=[0, 0, 0, 0, 0, shear], tolerance=1e-3)
        pulls = pairfold.node_forces(forces, links)

        # A node's speed in the plane is its force per length of line. The step keeps that stable.
        lengths = np.linalg.norm(ends[:, 3:] - ends[:, :3], axis=1)
        shares = np.bincount(links.ravel(), np.repeat(lengths / 2, 2))
        moves = 0.5 * SPACING**2 * pulls / shares[:, None] * [1, 1, 0]
        source = lines[0] + moves[: len(lines[0])]
        source[[0, -1]] = PINS
        loops = [
            loop + moves[np.r_[first : first + len(loop) - 1, first]]
            for loop, first in zip(lines[1:], firsts[1:], strict=False)
        ]
        lines = [resampled(line) for line in pinched(source) + loops]
    return lines


def main() -> None:
    lines = glide(shear=2.0 / LENGTH)
    width = max(np.ptp(line[:, 0]) for line in lines) / LENGTH
    print(f"After 200 steps the widest line spans {width:.1f} source lengths.")
    print(f"Loops given off: {len(lines) - 1}")


if __name__ == "__main__":
    main()
