"""Flow, folds and volumes beside NumPy."""

import dataclasses

import numpy as np
import pytest
from conftest import error_over_peak

import pairfold

SCAN = pairfold.Acquisition(
    pairfold.Probe.linear(8, 3e-4), [pairfold.Wave.plane()], 60, 8e6, 5e6, frame_rate=4000
)
X, Z = np.linspace(-1e-3, 1e-3, 5), np.linspace(2e-3, 4e-3, 7)


def noise(*shape):
    return np.random.default_rng(1).normal(size=(*shape, 2)) @ [1, 1j]


def expect_flow(flow, frames):
    turn = np.angle((frames[..., 1:] * frames[..., :-1].conj()).sum(axis=-1))
    assert error_over_peak(flow.velocity, 1540 * 4000 / (4 * np.pi * 5e6) * turn) < 1e-9
    assert error_over_peak(flow.power, np.mean(abs(frames) ** 2, axis=-1)) < 1e-9


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(35,), (7, 5), (3, 4, 2)])
def test_the_filters_match_least_squares_and_the_svd(shape, order):
    image = np.asarray(noise(*shape, 11), order=order)
    powers = np.vander(np.arange(11), 2)
    expect_flow(pairfold.doppler(image, SCAN), image - image @ powers @ np.linalg.pinv(powers))
    u, s, vh = np.linalg.svd(image.reshape(-1, 11), full_matrices=False)
    rest = ((u[:, 3:] * s[3:]) @ vh[3:]).reshape(image.shape)
    expect_flow(pairfold.doppler(image, SCAN, clutter_filter="svd", clutter_rank=3), rest)


def test_ensembles_give_a_map_each():
    image = noise(7, 5, 12)
    flow = pairfold.doppler(image, SCAN, clutter_filter="none", ensemble=4)
    expect_flow(flow, image.reshape(7, 5, 3, 4))


def test_beamform_gives_flow_in_one_call():
    iq = noise(60, 8, 6)
    flow = pairfold.doppler(pairfold.beamform(iq, SCAN, X, Z), SCAN, smoothing=3)
    assert np.array_equal(pairfold.beamform(iq, SCAN, X, Z, result="power"), flow.power)
    velocity = pairfold.beamform(iq, SCAN, X, Z, result="velocity", smoothing=3)
    assert np.array_equal(velocity, flow.velocity)


def test_a_volume_has_the_planes_along_its_third_axis():
    iq, y = noise(60, 8, 2), [0, 4e-4, 9e-4]
    planes = [pairfold.beamform(iq, SCAN, X, Z, y=one, fold="coherence_factor") for one in y]
    volume = pairfold.beamform(iq, SCAN, X, Z, y=y, fold="coherence_factor")
    assert error_over_peak(volume, np.stack(planes, axis=2)) < 1e-12


def test_receivers_say_which_element_a_channel_has():
    iq, order = noise(60, 8), [5, 0, 7, 2]
    wave = dataclasses.replace(SCAN.waves[0], receivers=order)
    found = pairfold.beamform(iq[:, order], dataclasses.replace(SCAN, waves=[wave]), X, Z)
    assert (
        error_over_peak(found, pairfold.beamform(iq * np.isin(range(8), order), SCAN, X, Z)) < 1e-12
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"result": "power", "fold": "multiply_and_sum"}, "Doppler needs"),
        ({"result": "power", "lag": 2}, "only on the `result` velocity"),
        ({"clutter_rank": 1}, "only on the `result` velocity or power"),
        ({"result": "power", "ensemble": 7}, "more than the 6 frames"),
        ({"result": "velocity", "clutter_filter": "svd"}, "clutter_rank"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        pairfold.beamform(noise(60, 8, 6), SCAN, X, Z, **options)


def test_without_a_frame_rate_there_is_only_power():
    unknown = dataclasses.replace(SCAN, frame_rate=0)
    assert pairfold.doppler(noise(5, 6), unknown).velocity is None
    with pytest.raises(ValueError, match="frame_rate"):
        pairfold.beamform(noise(60, 8, 6), unknown, X, Z, result="velocity")
