import os
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import pairfold

ROOT = Path(__file__).parents[3]
DATA = ROOT / "tests/data"
ON_SYCL = pairfold.build_info().device_space == "SYCL"

# The device that stands in for a GPU is slow at each launch, and its build is slow on the host.
many_launches = pytest.mark.skipif(
    "icpx" in pairfold.build_info().compiler, reason="this would take long in a SYCL build"
)


def seeds(count):
    return range(count // 3 if ON_SYCL else count)


def example(name):
    return SimpleNamespace(**runpy.run_path(str(ROOT / f"examples/{name}.py")))


def error_over_peak(found, expected):
    assert np.shape(found) == np.shape(expected)
    return np.abs(found - expected).max() / np.abs(expected).max()


def stored(name, header=True):
    return np.loadtxt(DATA / name, delimiter=",", skiprows=int(header))


@pytest.fixture
def public():
    if "PAIRFOLD_CASES" not in os.environ:
        pytest.skip("PAIRFOLD_CASES is not set")
    return lambda topic, name: Path(os.environ["PAIRFOLD_CASES"], topic, "public", name)


@pytest.fixture
def random():
    return np.random.default_rng(1)


class Form:
    """A precision and an order."""

    def __init__(self, dtype, order):
        self.dtype, self.order = np.dtype(dtype), order

    def __call__(self, array):
        complex_type = np.result_type(self.dtype, np.complex64)
        return np.array(
            array, complex_type if np.iscomplexobj(array) else self.dtype, order=self.order
        )

    def limit(self, in_float, in_double):
        return in_float if self.dtype == np.float32 else in_double


@pytest.fixture(params=["f8C", "f8F", "f4C", "f4F"])
def form(request):
    return Form(request.param[:2], request.param[2])
