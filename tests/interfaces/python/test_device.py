"""Arrays on a SYCL device, and a build whose device is missing."""

import ctypes
import os
import subprocess
import sys

import numpy as np
import pytest
from conftest import ON_SYCL, error_over_peak
from lazy_losses import reductions_of

import pairfold

on_sycl = pytest.mark.skipif(not ON_SYCL, reason="this is not a SYCL build")
POINTS = np.random.default_rng(1).random((300, 3))


def plain_gaussian_sum(points):
    return np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / 2).sum(axis=1)


@pytest.fixture
def xp():
    return pytest.importorskip("dpctl.tensor")


@on_sycl
def test_a_device_array_in_gives_a_device_array_out(xp, form):
    on_device = xp.asarray(form(POINTS))
    for targets, sources in ((on_device, on_device), (form(POINTS), on_device)):
        sums = pairfold.gaussian_sum(targets, sources, sigma=1)
        assert isinstance(sums, xp.usm_ndarray)
        assert error_over_peak(xp.asnumpy(sums), plain_gaussian_sum(POINTS)) < form.limit(
            1e-6, 1e-14
        )


@on_sycl
def test_each_solver_leaves_its_arrays_there(xp, random):
    energies = np.linspace(1, 9, 200)
    plan = pairfold.KramersKronigPlan(energies, unit="eV")
    peak = np.exp(-((energies - 5) ** 2) * 4) / 10
    scan = pairfold.Acquisition(
        pairfold.Probe.linear(16, 3e-4), [pairfold.Wave.plane(0)], 600, 4e7, 5e6
    )
    x, z = np.linspace(-1e-3, 1e-3, 5), np.linspace(8e-3, 9e-3, 7)
    segments = random.random((20, 9))
    orbit = np.array([[7000.0, 0, 0, 0, 7.5, 0]])
    earth = pairfold.Gravity.earth()
    for given, solve in [
        (peak, lambda k: pairfold.kramers_kronig(energies, k, unit="eV")),
        (peak, lambda imaginary: plan.real_part(imaginary).values),
        (random.random((600, 16)), lambda rf: pairfold.beamform(rf, scan, x, z)),
        (random.random((7, 5, 2)), pairfold.log_compress),
        (POINTS, lambda at: pairfold.segment_stress(at, segments, mu=1, nu=0.3, core=0.1)),
        (orbit, lambda start: pairfold.propagate(earth, (0, 600), start).states),
        (POINTS, lambda moving: pairfold.register_points(POINTS + 0.01, moving).moved),
    ]:
        found = solve(xp.asarray(given))
        assert isinstance(found, xp.usm_ndarray)
        assert error_over_peak(xp.asnumpy(found), solve(given)) < 1e-13


@on_sycl
@pytest.mark.parametrize("own_queue", [False, True])
def test_a_lazy_tensor_leaves_its_results_there(xp, form, own_queue):
    import dpctl

    points = xp.asarray(form(POINTS[:40]), sycl_queue=dpctl.SyclQueue() if own_queue else None)
    for found, expected in reductions_of(points, POINTS[:40]):
        assert isinstance(found, xp.usm_ndarray)
        assert found.device == points.device
        assert error_over_peak(xp.asnumpy(found), expected) < form.limit(1e-4, 1e-5)


class Elsewhere:
    """A host array that claims to be on another device."""

    def __init__(self, kind, number):
        self.place = kind, number

    def __dlpack_device__(self):
        return self.place

    def __dlpack__(self, **_):
        capsule = POINTS.__dlpack__()
        address_of = ctypes.pythonapi.PyCapsule_GetPointer
        address_of.restype, address_of.argtypes = (
            ctypes.c_void_p,
            [ctypes.py_object, ctypes.c_char_p],
        )
        # A DLTensor starts with its pointer, and then the device's type and number.
        (ctypes.c_int32 * 2).from_address(address_of(capsule, b"dltensor") + 8)[:] = self.place
        return capsule


@pytest.mark.parametrize(("place", "name"), [((2, 7), "CUDA device 7"), ((14, 7), "SYCL device 7")])
def test_an_array_on_another_device_is_refused(place, name):
    with pytest.raises(ValueError, match=f"sources is on {name}, but pairfold runs on"):
        pairfold.gaussian_sum(POINTS, Elsewhere(*place), sigma=1)


def test_the_scans_can_be_left_out():
    spoilt = np.vstack([POINTS, [np.nan] * 3])
    with pytest.raises(ValueError, match="targets"):
        pairfold.gaussian_sum(spoilt, POINTS, sigma=1)
    sums = pairfold.gaussian_sum(spoilt, POINTS, sigma=1, check_finite=False)
    assert error_over_peak(sums[:-1], plain_gaussian_sum(POINTS)) < 1e-14


@on_sycl
def test_without_its_device_a_build_uses_the_host():
    script = """
import numpy as np, pairfold
print(pairfold.build_info().missing_device)
print(pairfold.gaussian_sum(np.zeros((1, 3)), np.zeros((5, 3)), sigma=1)[0])
"""
    hidden = os.environ | {"ONEAPI_DEVICE_SELECTOR": "*:fpga"}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, env=hidden, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["found no SYCL device", "5.0"]
