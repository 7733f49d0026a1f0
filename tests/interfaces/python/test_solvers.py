"""Each solver against the values that the C++ tests use, or against a closed form."""

import dataclasses

import numpy as np
import pytest
from conftest import DATA, error_over_peak, stored

import pairfold

EARTH = (398600.4415, 6378.1363, [1.08262617385222e-3])
FILM = {"size_x": 400, "size_y": 300, "half_thickness": 50}
MEDIUM = {"mu": 1, "nu": 0.305, "core": 2}


def oscillator(w):
    return 2.25 + 0.8 / (1 - w * w - 0.3j * w)


def test_kramers_kronig_matches_the_stored_case(form):
    expected = stored("kramers_kronig/lorentzian_90001.csv")
    x = 2450 + 0.01 * np.arange(90001)
    k = 6.25 / ((x - 2800) ** 2 + 625) - 6.25 / ((x + 2800) ** 2 + 625)
    n = pairfold.kramers_kronig(x, form(k), unit="cm-1", rule="corrected", at_infinity=0)
    assert n.dtype == form.dtype
    assert error_over_peak(n[expected[:, 0].astype(int)], expected[:, 3]) < form.limit(1e-4, 1e-9)


def test_a_spectral_plan_goes_both_ways_on_a_batch(form):
    w = 1 + 0.1 * np.sinh(np.linspace(-2.975, 6.365, 2001))
    eps = np.stack([oscillator(w), 2 * oscillator(w) - 2.25])
    plan = pairfold.KramersKronigPlan(w, unit="eV")
    real = plan.real_part(
        form(eps.imag), at_infinity=2.25, low_tail=1, high_tail=-3, uncertainty=True
    )
    assert error_over_peak(real.values, eps.real) < 1e-4
    assert real.uncertainty.shape == eps.shape
    imaginary = plan.imaginary_part(form(eps.real), at_infinity=2.25, low_tail=0, high_tail=-2)
    assert error_over_peak(imaginary.values, eps.imag) < 1e-3

    index = np.sqrt(oscillator(w))
    r = (index - 1) / (index + 1)
    n, k = plan.refractive_index(form(abs(r) ** 2), plan.phase(form(abs(r) ** 2)).values)
    assert error_over_peak(n + 1j * k, index) < 5e-3


def test_extinction_anchor_and_output_points():
    plan = pairfold.KramersKronigPlan([1, 2, 4], unit="um")
    k = plan.extinction("transmittance", [0.5, 0.5, 0.5], 1e-5)
    assert k == pytest.approx(np.log(2) * np.array([1, 2, 4]) / (40 * np.pi))
    plan = pairfold.KramersKronigPlan([1, 2, 4], unit="cm-1", output_points=[3, 9])
    assert plan.real_part([0, 1, 0], anchor=(3, 1.5)).values[0] == pytest.approx(1.5)


def test_the_estep_matches_the_stored_case(form):
    fixed, expected = (
        stored("registration/estep_fixed.csv"),
        stored("registration/estep_expected.csv"),
    )
    moving = stored("registration/estep_moving.csv")
    step = pairfold.cpd_estep(form(fixed)[:, :3], form(moving), 0.02, form(fixed)[:, 3])
    limit = form.limit(1e-4, 1e-12)
    assert error_over_peak(np.c_[step.p1, step.px], expected) < limit
    assert step.energy == pytest.approx(-938.40688157667387, rel=limit)


def test_registration_finds_a_motion_and_saves_it(form, random, tmp_path):
    moving = random.random((300, 2)) * [1, 2]
    turn = np.array([[np.cos(0.3), -np.sin(0.3)], [np.sin(0.3), np.cos(0.3)]])
    fixed = (1.2 * moving @ turn.T + [3, 4])[::-1]
    fit = pairfold.register_points(
        form(fixed), form(moving), scale=True, matches=True, landmarks=[[299, 0]]
    )
    assert fit.converged
    assert fit.overlap == 1
    assert fit.residual < 1e-4
    assert error_over_peak(fit.transform.matrix, 1.2 * turn) < 1e-4
    assert error_over_peak(fit.moved, fixed[::-1]) < 1e-4
    assert list(fit.moving_matches.index) == list(range(299, -1, -1))

    pairfold.write_transform(tmp_path / "fit.json", fit.transform)
    again = pairfold.transform_points(pairfold.read_transform(tmp_path / "fit.json"), form(moving))
    assert error_over_peak(again, fit.moved) < 1e-6


def test_a_geodesic_warp_is_saved_with_its_offsets(tmp_path):
    angle = np.linspace(0, 5, 200)
    moving = np.c_[np.cos(angle), np.sin(angle)] * (1 + angle / 9)[:, None]
    fixed = moving + 0.1 * np.sin(moving[:, ::-1])
    fit = pairfold.register_points(fixed, moving, motion="nonrigid", geodesic=0.5)
    assert fit.overlap == 1
    assert fit.transform.offsets.shape == moving.shape
    pairfold.write_transform(tmp_path / "fit.json", fit.transform)
    again = pairfold.transform_points(pairfold.read_transform(tmp_path / "fit.json"), moving)
    assert np.array_equal(again, fit.moved)


def test_nonrigid_registration_matches_pycpd(public):
    fixed, moving = (
        pairfold.read_point_cloud(public("registration", f"fish_{name}.txt"))
        for name in ("target", "source")
    )
    words = public("registration", "expected/fish_deformable_a3_b07.txt").read_text().split()
    at = words.index("moved")
    expected = np.array(words[at + 3 : at + 3 + moving.size], float).reshape(moving.shape)
    fit = pairfold.register_points(
        fixed,
        moving,
        motion="nonrigid",
        classic=True,
        outliers=0.1,
        lambda_=3,
        beta=0.7,
        normalize=False,
        max_iterations=15,
        stop=0,
    )
    assert np.abs(fit.moved - expected).max() < 1e-9
    assert np.abs(pairfold.transform_points(fit.transform, moving) - expected).max() < 1e-7


def test_orbits_match_the_stored_ensemble():
    start, end = stored("picard/j2_ensemble_start.csv"), stored("picard/j2_ensemble_end.csv")
    gravity = pairfold.Gravity.zonal(*EARTH)
    run = pairfold.propagate(
        gravity, (0, 58285), np.asfortranarray(start[:64]), sample_times=[58285, 0]
    )
    assert run.succeeded.all()
    assert set(run.status) == {"finished"}
    assert error_over_peak(run.states, end[:64]) < 1e-9
    assert error_over_peak(run.samples, np.stack([end[:64], start[:64]], axis=1)) < 1e-9


def test_a_fall_reports_its_crossing_and_its_failure():
    gravity, rest = pairfold.Gravity.two_body(1), [[1, 0, 0, 0, 0, 0]]
    with pytest.raises(pairfold.WrongResultError, match="collision") as failure:
        pairfold.propagate(gravity, (0, 2), rest, event_radius=0.5, max_crossings=2)
    run = failure.value.result
    assert run.crossing_times[0, 0] == pytest.approx((0.5 + np.pi / 4) / np.sqrt(2))
    assert np.isnan(run.crossing_times[0, 1])
    assert not run.succeeded[0]
    circle = [[1, 0, 0, 0, 1, 0]]
    run = pairfold.propagate(gravity, (0, np.pi), circle, fixed=pairfold.FixedSegments(4))
    assert run.segments[0] == 4
    assert run.states[0] == pytest.approx([-1, 0, 0, 0, -1, 0], abs=1e-10)


def test_tractions_match_the_stored_case(form):
    inside, outside = (
        pairfold.read_network(DATA / f"dislocation/film_{name}.csv").segments
        for name in ("segments", "virtual_segments")
    )
    top, bottom = pairfold.film_tractions(
        form(inside), form(outside), nx=12, ny=7, **FILM, **MEDIUM
    )
    found = np.concatenate([top, bottom], axis=2).transpose(1, 0, 2).reshape(-1, 6)
    assert error_over_peak(found, stored("dislocation/film_tractions.csv")[:, 2:]) < form.limit(
        5e-3, 1e-11
    )


def test_stress_matches_the_hard_cases():
    for row in stored("dislocation/hard_cases.csv")[:36]:
        stress = pairfold.segment_stress([row[9:12]], [row[:9]], mu=1, nu=0.3, core=1)
        assert error_over_peak(stress[0], row[12:18]) < 1e-12


def square_loop():
    corners = np.array([[180, 130, 0], [220, 130, 0], [220, 170, 0], [180, 170, 0]])
    return np.c_[corners, np.roll(corners, -1, axis=0), np.tile([0, 0, 1], (4, 1))]


def test_forces_on_a_loop_balance_and_follow_the_applied_stress():
    own = pairfold.segment_forces(square_loop(), **MEDIUM)
    assert np.abs(own.reshape(-1, 3).sum(axis=0)).max() < 1e-10 * np.abs(own).max()
    loaded = pairfold.segment_forces(square_loop(), applied=[0, 0, 3, 0, 0, 0], **MEDIUM)
    assert (loaded - own)[0] == pytest.approx([0, 60, 0, 0, 60, 0], abs=1e-9)


def test_a_free_film_has_no_traction_on_its_faces():
    film = pairfold.FreeFilm(nx=64, ny=48, **FILM, **MEDIUM)
    report = film.solve(square_loop())
    assert not report.grid_too_coarse
    face = film.stress_on_plane(50)
    assert np.ptp(face[..., [2, 4, 5]], axis=(0, 1)).max() < 1e-4 * report.uncorrected_traction
    assert error_over_peak(film.stress([[200, 150, 50]])[0], face[32, 24]) < 1e-6
    assert film.forces().shape == (4, 6)
    inside, outside = pairfold.cut_to_film([[0, 0, 0, 0, 0, 80, 1, 0, 0]], length=500, **FILM)
    assert (inside[0, 5], outside.tolist()) == (50, [[0, 0, 50, 0, 0, 550, 1, 0, 0]])


def test_beamforming_matches_the_reference_images(form, public):
    cases = [
        (
            "simulated_points_rf",
            "simulated_points",
            "simulated_rf_f1p5",
            1.5,
            (-10, 10, 101),
            (12.01, 38.01, 1041),
        ),
        ("disk_frame0_iq", "disk", "disk_iq_f1", 1, (-12.5, 12.5, 251), (10, 35, 251)),
    ]
    for data, parameters, name, f_number, x, z in cases:
        files = (public("beamforming", file) for file in (f"{data}.npy", f"{parameters}.json"))
        recording = pairfold.read_recording(*files)
        expected = np.load(public("beamforming", f"{name}.npy"))
        image = pairfold.beamform(
            form(recording.data),
            recording.acquisition,
            1e-3 * np.linspace(*x),
            1e-3 * np.linspace(*z),
            f_number=f_number,
            interpolation="linear",
            analytic=np.iscomplexobj(expected),
        )
        assert error_over_peak(image, expected) < form.limit(2e-4, 1e-9)


def echoes_of(point, angles):
    """int16 RF of one scatterer under plane waves, as [sample, channel, wave]."""
    probe = pairfold.Probe.linear(32, 3e-4)
    waves = [pairfold.Wave.plane(angle) for angle in angles]
    x = probe.positions[:, 0]
    out = [point[0] * np.sin(a) + point[1] * np.cos(a) - (x * np.sin(a)).min() for a in angles]
    delays = (np.hypot(point[0] - x, point[1])[:, None] + out) / 1540
    t = np.arange(900)[:, None, None] / 4e7 - delays
    rf = 1000 * np.cos(2 * np.pi * 5e6 * t) * np.exp(-((t / 3e-7) ** 2))
    return rf.astype(np.int16), pairfold.Acquisition(probe, waves, 900, 4e7, 5e6)


def test_a_scatterer_is_imaged_where_it_is():
    rf, acquisition = echoes_of((1e-3, 1e-2), [-0.1, 0.1])
    x, z = np.linspace(-2e-3, 2e-3, 21), np.linspace(9e-3, 11e-3, 41)
    image = pairfold.beamform(rf, acquisition, x, z)
    assert image.dtype == np.complex64
    assert abs(image[20, 15]) == pytest.approx(64000, rel=0.05)
    frames = pairfold.beamform(np.stack([rf, -rf, rf], axis=3), acquisition, x, z)
    assert error_over_peak(frames[..., 1], -image) < 1e-5
    decibels = pairfold.log_compress(frames, dynamic_range=30)
    assert decibels[20, 15] == pytest.approx([0, 0, 0], abs=1e-4)
    assert decibels.min() == -30

    one = dataclasses.replace(acquisition, waves=acquisition.waves[:1])
    iq = pairfold.demodulate(rf[..., 0], sampling_frequency=4e7, centre_frequency=5e6)
    images = (
        pairfold.beamform(data, one, x, z, interpolation="cubic") for data in (iq, rf[..., 0])
    )
    assert error_over_peak(*images) < 1e-4


def test_the_fourier_sum_matches_numpy(form, random):
    spectra = random.normal(size=(20, 3)) + 1j * random.normal(size=(20, 3))
    f, delays = random.random(20), random.random((7, 3))
    expected = np.einsum(
        "ke,kpe->p", spectra, np.exp(2j * np.pi * f[:, None, None] * (delays - 0.5))
    )
    found = pairfold.delay_and_sum(form(spectra), form(f), form(delays), start_time=0.5)
    assert error_over_peak(found, expected) < form.limit(1e-5, 1e-13)


@pytest.mark.parametrize("dimensions", [1, 3, 7])
def test_sums_and_neighbours_match_numpy(form, random, dimensions):
    x, y = form(random.random((90, dimensions))), form(random.random((70, dimensions)))
    y[:5] = x[0]
    w = form(random.normal(size=70))
    r = np.linalg.norm(x[:, None].astype(float) - y, axis=2)
    limit = form.limit(1e-5, 1e-12)
    assert error_over_peak(pairfold.gaussian_sum(x, y, w, sigma=0.5), np.exp(-2 * r**2) @ w) < limit
    assert error_over_peak(pairfold.laplace_sum(x, y, length=0.5), np.exp(-2 * r).sum(1)) < limit
    inverse = np.divide(1, r, out=np.zeros_like(r), where=r > 0)
    assert error_over_peak(pairfold.coulomb_sum(x, y, w), inverse @ w) < limit
    for k in (1, 19):
        indices, distances = pairfold.nearest_neighbours(x, y, k)
        assert (indices == np.argsort(r, axis=1, kind="stable")[:, :k]).all()
        assert error_over_peak(distances, np.sort(r, axis=1)[:, :k]) < limit


def test_a_tolerance_is_met_and_a_plan_takes_new_weights(random):
    x, plan = random.random((9000, 2)), pairfold.FarFieldPlan()
    for weights in random.normal(size=(2, 9000)):
        found = pairfold.coulomb_sum(x, x, weights, tolerance=1e-5, plan=plan)
        assert 0 < error_over_peak(found, pairfold.coulomb_sum(x, x, weights)) < 1e-5


def test_readers(tmp_path, public):
    (tmp_path / "é.csv").write_text("Energy (eV);n;k\n1,5;2;3\n2,5;4;5\n")
    table = pairfold.read_table(tmp_path / "é.csv")
    assert (table.names, table.values.tolist()) == (
        ["Energy (eV)", "n", "k"],
        [[1.5, 2, 3], [2.5, 4, 5]],
    )
    assert pairfold.read_spectrum(tmp_path / "é.csv", ["1", "k"]).values.tolist() == [
        [1.5, 3],
        [2.5, 5],
    ]
    network = pairfold.read_network(public("dislocation", "Ta.data"))
    assert (network.segments.shape, network.box.shape) == ((264, 9), (2, 3))
    field = pairfold.read_gravity_field(public("picard", "EGM2008_70.gfc"), 4, rotation_rate=0)
    assert field.c[3] == pytest.approx(-EARTH[2][0] / np.sqrt(5), rel=1e-4)
    assert pairfold.read_recording(public("beamforming", "PWI_disk.mat")).data.shape == (
        334,
        128,
        32,
    )
