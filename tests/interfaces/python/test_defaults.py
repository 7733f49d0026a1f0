"""With no options a call is right, and it is never silent about a result that is not."""

import inspect

import numpy as np
import pytest
from conftest import DATA, error_over_peak

import pairfold

MEDIUM = {"mu": 1, "nu": 0.3, "core": 2}
CORNERS = np.array([[150, 100, -10], [250, 100, -10], [250, 200, 10], [150, 200, 10]])
LOOP = np.c_[CORNERS, np.roll(CORNERS, -1, 0), np.tile([1, 0, 0.5], (4, 1))]


def test_a_spectrum_has_its_unit_and_its_fractions(tmp_path):
    x = np.linspace(600, 3000, 1201)
    k = 0.05 * np.exp(-(((x - 1700) / 20) ** 2))
    percent = 100 * np.exp(-4 * np.pi * k * x * 1e-3)
    np.savetxt(tmp_path / "t.csv", np.c_[x, percent], delimiter=",", header="cm-1,%T")
    spectrum = pairfold.read_spectrum(tmp_path / "t.csv")
    assert (spectrum.unit, spectrum.quantity) == ("per_cm", "transmittance")
    assert spectrum.values[:, 1] == pytest.approx(percent / 100)
    found = pairfold.optical_constants(spectrum, thickness=1e-5, reflection=False)
    assert error_over_peak(found.k, k) < 1e-12
    for call in (pairfold.KramersKronigPlan, lambda x: pairfold.kramers_kronig(x, k)):
        with pytest.raises(ValueError, match="has no unit"):
            call(x)


def test_a_cut_band_warns_at_the_callers_line_and_gain_raises():
    x = np.arange(1000, 2001, 2.0)
    k = np.sqrt(1 + 0.2 * 1000**2 / (1000**2 - x**2 - 100j * x)).imag
    with pytest.warns(pairfold.ResultWarning, match="unmeasured range") as seen:
        n = pairfold.kramers_kronig(x, k, unit="cm-1")
    assert seen[0].filename == __file__
    with pytest.raises(pairfold.WrongResultError, match="allow_gain") as failure:
        pairfold.kramers_kronig(x, -k, unit="cm-1")
    assert failure.value.result == pytest.approx(2 - n)


def test_orbits_are_in_double_unless_float_is_asked_for():
    earth = pairfold.Gravity.zonal(398600.4415, 6378.1363, [1.0826e-3])
    start = np.array([[6778, 100, 200, 0.125, 4.75, 6]], np.float32)
    right = pairfold.propagate(earth, (0, 86400), start.astype(float)).states
    assert np.array_equal(pairfold.propagate(earth, (0, 86400), start).states, right)
    assert pairfold.propagate(earth, (0, 60), start, precision="float").states.dtype == np.float32


def test_some_failed_members_warn():
    start = [[7000, 0, 0, 0, 7.5, 0], [7000, 0, 0, 0, 4, 0]]
    with pytest.warns(pairfold.ResultWarning, match=r"start\[1\].*hits the surface"):
        run = pairfold.propagate(pairfold.Gravity.earth(), (0, 3000), start)
    assert run.status == ["finished", "impact"]


def test_periods_make_the_solid_periodic():
    points = np.array([[20, 30, 5], [390, 150, -20]])
    found = pairfold.segment_stress(points, LOOP, size_x=400, size_y=300, **MEDIUM)
    shifts = np.mgrid[-150:151, -200:201, :1].reshape(3, -1).T * [400, 300, 0]
    copies = LOOP + np.c_[shifts, shifts, 0 * shifts][:, None]
    lattice = pairfold.segment_stress(points, copies.reshape(-1, 9), **MEDIUM)
    assert error_over_peak(found, lattice) < 5e-3


def test_a_periodic_cell_is_summed_whole_or_cut_to_a_film():
    network = pairfold.read_network(DATA / "dislocation/screw_line.data")
    forces = pairfold.segment_forces(network, applied=[0, 0, 0, 0, 0, 2], **MEDIUM)
    assert pairfold.node_forces(forces, network.links) == pytest.approx(
        np.tile([0, -1, 0], (4, 1)), abs=1e-8
    )
    some = pairfold.segment_forces(network, applied=[0, 0, 0, 0, 0, 2], subset=[3], **MEDIUM)
    assert some == pytest.approx(forces[3:], abs=1e-8)
    with pytest.raises(ValueError, match="not a mask"):
        pairfold.segment_forces(network, subset=np.arange(4) < 2, **MEDIUM)
    film = {"size_x": 8, "size_y": 8, "half_thickness": 1, "nx": 3, "ny": 2, **MEDIUM}
    one_line = [[4.1, 4.1, -9, 4.1, 4.1, 9, 0, 0, 1]]
    expected = pairfold.film_tractions(one_line, images=16, **film)[0]
    assert error_over_peak(pairfold.film_tractions(network, **film)[0], expected) < 1e-8


def test_a_period_gives_madelungs_constant_to_each_kind_of_sum():
    ions = np.array([[0.0, 0], [1, 0], [0, 1], [1, 1]])
    charges, cell = np.array([1.0, -1, -1, 1]), {"period": (2, 2, 0), "tolerance": 1e-9}
    expected = pytest.approx(-1.615542626712825 * charges, abs=2e-9)
    assert pairfold.coulomb_sum(ions, ions, charges, **cell) == expected
    kernel = pairfold.Vi(ions).sqdist(pairfold.Vj(ions)).rsqrt()
    assert (kernel * pairfold.Vj(charges[:, None])).sum(1, **cell)[:, 0] == expected
    with pytest.raises(ValueError, match="diverges unless the weights add up to 0"):
        pairfold.coulomb_sum(ions, ions, **cell)


def test_states_keep_their_times_and_need_a_gm_in_their_units(tmp_path):
    (tmp_path / "s.csv").write_text("t,x_km,y,z,vx,vy,vz\n0,1,0,0,0,1,0\n1,1,0,0,0,1,0\n")
    states = pairfold.read_states(tmp_path / "s.csv", 1)
    run = pairfold.propagate(pairfold.Gravity.two_body(1), (0, 3), states)
    assert run.states[:, 0] == pytest.approx(np.cos([3, 2]))
    with pytest.raises(ValueError, match="km"):
        pairfold.read_states(tmp_path / "s.csv", 3.986e14)


def test_a_coarse_film_and_a_fit_of_nothing_raise_with_their_results(random):
    film = pairfold.FreeFilm(size_x=400, size_y=300, half_thickness=12, nx=4, ny=4, **MEDIUM)
    with pytest.raises(pairfold.WrongResultError, match="too coarse") as failure:
        film.solve(LOOP)
    assert failure.value.result.grid_too_coarse

    points, still = random.random((200, 3)), pairfold.Transform(np.eye(3), np.zeros(3))
    with pytest.raises(pairfold.WrongResultError, match="no alignment") as failure:
        pairfold.register_points(points, points + 100, outliers=0.5, start=still, sigma2=1e-4)
    assert not failure.value.result.converged


def test_an_image_needs_echoes_and_iq_needs_its_frequency(random):
    probe, waves = pairfold.Probe.linear(8, 3e-4), [pairfold.Wave.plane()]
    rf, x, z = random.normal(size=(400, 8)), np.array([-1, 1]), np.array([9, 11])
    with pytest.raises(pairfold.WrongResultError, match="no echo reaches"):
        pairfold.beamform(rf, pairfold.Acquisition(probe, waves, 400, 2e7, 5e6), x, z)
    with pytest.raises(ValueError, match="centre_frequency"):
        pairfold.beamform(1j * rf, pairfold.Acquisition(probe, waves, 400, 2e7), x / 1e3, z / 1e3)
    with pytest.raises(ValueError, match="in hertz"):
        pairfold.demodulate(rf, sampling_frequency=2e7, centre_frequency=5e6, bandwidth=60)


def test_keywords_are_in_the_signature_and_must_have_an_effect(random):
    points = random.random((20, 2))
    assert inspect.signature(pairfold.register_points).parameters["max_iterations"].default == 500
    with pytest.raises(TypeError, match="unexpected keyword argument 'outlier'"):
        pairfold.register_points(points, points, outlier=0.1)
    with pytest.raises(ValueError, match="beta has an effect only with `motion` nonrigid"):
        pairfold.register_points(points, points, beta=1)
