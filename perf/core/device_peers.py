"""Times an array library on its default device, and prints "seconds=VALUE" as its last line.

    device_peers.py torch|jax|cupy|keops gaussian|estep|delay_and_sum float|double SIZE
    device_peers.py mach b_mode float FRAMES

The input is random, of the benchmark's size, and on the device already. Compilation is left out.
"""

import argparse
import importlib
import importlib.util
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from peers import best_seconds

PACKAGES = {"torch": "torch", "jax": "jax", "cupy": "cupy", "keops": "pykeops", "mach": "mach"}
SHARPNESS, SIGMA2 = 7, 0.02


def squared_distances(x: Any, y: Any) -> Any:
    return sum((x[:, None, axis] - y[None, :, axis]) ** 2 for axis in range(3))


def gaussian(xp: Any, x: Any, y: Any, weights: Any) -> tuple[Any, ...]:
    return ((xp.exp(-SHARPNESS * squared_distances(x, y)) * weights).sum(1),)


def estep(xp: Any, x: Any, y: Any, weights: Any) -> tuple[Any, ...]:
    kernel = xp.exp(squared_distances(y, x) / (-2 * SIGMA2))
    posterior = kernel * (weights / kernel.sum(0))
    return posterior.sum(1), posterior.sum(0), *((posterior * x[:, d]).sum(1) for d in range(3))


def delay_and_sum(xp: Any, real: Any, imaginary: Any, rates: Any, delays: Any) -> tuple[Any, ...]:
    """In real arithmetic, since torch.compile does not fuse complex."""
    phases = rates[:, None] * delays[:, None, :]
    cos, sin = xp.cos(phases), xp.sin(phases)
    return (real * cos - imaginary * sin).sum((1, 2)), (real * sin + imaginary * cos).sum((1, 2))


def keops_gaussian(lazy: Any, x: Any, y: Any, weights: Any) -> tuple[Any, ...]:
    kernel = (-SHARPNESS * lazy.Vi(x).sqdist(lazy.Vj(y))).exp()
    return ((kernel * lazy.Vj(weights[:, None])).sum(1)[:, 0],)


def keops_estep(lazy: Any, x: Any, y: Any, weights: Any) -> tuple[Any, ...]:
    kernel = (lazy.Vi(y).sqdist(lazy.Vj(x)) * (-0.5 / SIGMA2)).exp()
    posterior = kernel * lazy.Vj(weights[:, None] / kernel.sum(0))
    moments = posterior.concat(posterior * lazy.Vj(x)).sum(1)
    return moments[:, 0], weights, *(moments[:, d] for d in (1, 2, 3))


JOBS: dict[str, Callable[..., tuple[Any, ...]]] = {
    job.__name__: job for job in (gaussian, estep, delay_and_sum, keops_gaussian, keops_estep)
}


def inputs_of(job: str, size: int, dtype: str) -> list[Any]:
    random = np.random.default_rng(1).random
    if job == "delay_and_sum":
        rates = np.linspace(0, 2 * np.pi * 15.2e6, 2816)
        arrays = [*random((2, 2816, 128)), rates, 39e-6 + 4e-6 * random((size, 128))]
    else:
        arrays = [random((size, 3)), random((size, 3)), random(size)]
    return [array.astype(dtype) for array in arrays]


@dataclass
class Library:
    xp: Any
    send: Callable[[Any], Any]
    fetch: Callable[[Any], Any]
    wait: Callable[[Any], object]
    compile: Callable[[Any], Any] = lambda function: function


def library_named(name: str) -> Library:
    if name == "jax":
        jax = importlib.import_module("jax")
        jax.config.update("jax_enable_x64", True)
        return Library(jax.numpy, jax.device_put, np.asarray, jax.block_until_ready, jax.jit)
    if name == "cupy":
        cupy = importlib.import_module("cupy")
        return Library(cupy, cupy.asarray, cupy.asnumpy, lambda _: cupy.cuda.Device().synchronize())
    torch = importlib.import_module("torch")
    kind = "cuda" if torch.cuda.is_available() else "cpu"
    library = Library(
        torch,
        lambda array: torch.from_numpy(array).to(kind),
        lambda tensor: tensor.cpu().numpy(),
        lambda _: getattr(torch, kind).synchronize(),
    )
    if name == "keops":
        library.xp = importlib.import_module("pykeops.torch")
    else:
        library.compile = lambda function: torch.compile(function, dynamic=False)
    return library


def time_sum(peer: str, job: str, dtype: str, size: int) -> float:
    library = library_named(peer)
    formula = JOBS[f"keops_{job}" if peer == "keops" else job]
    run = library.compile(lambda *arrays: formula(library.xp, *arrays))
    arrays = inputs_of(job, size, dtype)
    sent = [library.send(array) for array in arrays]

    # A few targets are checked. Each of the E-step's depends on all the others.
    few = [array.astype(float) for array in arrays]
    if job != "estep":
        targets = 0 if job == "gaussian" else 3
        few[targets] = few[targets][:4]
    for found, expected in zip(run(*sent), JOBS[job](np, *few), strict=True):
        error = np.abs(library.fetch(found)[: len(expected)] - expected).max()
        if not error <= 1e-2 * np.abs(expected).max():
            sys.exit(f"{peer} gives a wrong {job}")
    return best_seconds(lambda: library.wait(run(*sent)), runs=10)


def time_mach(frames: int) -> float:
    """The scan of the b_mode workload: 128 elements, 334 I/Q samples and 251 x 251 pixels."""
    mach = importlib.import_module("mach")
    library = library_named("cupy" if importlib.util.find_spec("cupy") else "torch")
    elements = np.zeros((128, 3), "f4")
    elements[:, 0] = 3e-4 * (np.arange(128) - 63.5)
    x, z = np.meshgrid(np.linspace(-0.0125, 0.0125, 251), np.linspace(0.01, 0.035, 251))
    pixels = np.stack([x, 0 * x, z], axis=-1).reshape(-1, 3).astype("f4")
    iq = np.random.default_rng(1).random((128, 334, 2 * frames), "f4").view("c8")
    image = np.zeros((len(pixels), frames), "c8")
    sent = [library.send(array) for array in (iq, elements, pixels, pixels[:, 2] / 1540, image)]
    scan = {"rx_start_s": 1e-5, "sampling_freq_hz": 6e6, "modulation_freq_hz": 5e6}
    scan |= {"f_number": 1.1, "sound_speed_m_s": 1540.0, "tukey_alpha": 0.0}
    return best_seconds(lambda: library.wait(mach.beamform(*sent, **scan)), runs=20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PACKAGES)
    parser.add_argument("job", choices=["gaussian", "estep", "delay_and_sum", "b_mode"])
    parser.add_argument("precision", choices=["float", "double"])
    parser.add_argument("size", type=int)
    given = parser.parse_args()
    if importlib.util.find_spec(PACKAGES[given.peer]) is None:
        sys.exit(f"{given.peer} is not installed")
    dtype = "f4" if given.precision == "float" else "f8"
    mach = given.peer == "mach"
    seconds = time_mach(given.size) if mach else time_sum(given.peer, given.job, dtype, given.size)
    print(f"seconds={seconds}")


if __name__ == "__main__":
    main()
