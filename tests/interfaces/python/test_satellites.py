"""Runs with an epoch, against the closed forms of their forces."""

import datetime

import numpy as np
import pytest
from conftest import ROOT, error_over_peak

import pairfold

MU = 398600.4415
SPHERE = pairfold.Gravity.earth()
LOW = np.array([[6778.0, 100, 200, 0.1, 4.7, 6]])
SEEDS = ROOT / "tests/fuzz/seeds"
ALONE = {"epoch": "2020-03-20T03:50", "sun": False, "moon": False}  # at an equinox


def semi_major_axis(states):
    return 1 / (2 / np.linalg.norm(states[:, :3], axis=1) - (states[:, 3:] ** 2).sum(1) / MU)


def test_drag_lowers_each_member_by_its_own_coefficient(tmp_path):
    r, drag, density = 6778.0, np.array([0, 0.01, 0.03]), 4e-12
    v = np.sqrt(MU / r)
    start = np.tile([r, 0, 0, 0, v, 0], (3, 1))
    air = pairfold.Atmosphere([100, 1000], [density, density])
    (tmp_path / "air.csv").write_text("height (m),density (g/cm^3)\n1e5,4e-15\n1e6,4e-15\n")
    starts = np.array([0, 0, 1000.0])
    wind = v - 7.292115e-5 * r
    expected = -1000 * density * drag * wind**2 * r / v * (3000 - starts)
    for atmosphere in (air, tmp_path / "air.csv"):
        run = pairfold.propagate(
            SPHERE, (0, 3000), start, start_times=starts, drag=drag, atmosphere=atmosphere, **ALONE
        )
        assert error_over_peak(semi_major_axis(run.states) - r, expected) < 1e-4


def test_sunlight_pushes_away_from_the_sun():
    start = np.tile([0, 0, 3e5, 1, 0, 0], (2, 1))
    run = pairfold.propagate(SPHERE, (0, 1000), start, radiation=[0, 2], **ALONE)
    pushed = (run.states[1] - run.states[0])[3:]
    assert error_over_peak(pushed, np.array([-2 * 4.56e-6 / 0.996**2, 0, 0])) < 0.01


def test_dates_have_several_types():
    zone = datetime.timezone(datetime.timedelta(hours=2))
    right = pairfold.propagate(None, (0, 601), LOW, epoch="2016-12-31T23:55")
    assert right.epoch == "2016-12-31T23:55:00.000"
    for epoch in (datetime.datetime(2017, 1, 1, 1, 55, tzinfo=zone), np.datetime64(right.epoch)):
        run = pairfold.propagate(None, (0, np.datetime64("2017-01-01T00:05")), LOW, epoch=epoch)
        assert np.array_equal(run.states, right.states)


def test_an_opm_is_obeyed_and_an_oem_keeps_the_run(tmp_path):
    opm = pairfold.read_states(SEEDS / "opm/full.opm")
    run = pairfold.propagate(None, (0, 1200), opm, sample_times=[900, 0, 300], transitions=True)
    same = pairfold.propagate(
        None,
        (0, 1200),
        opm.states,
        epoch="2020-01-01",
        drag=2.2 * 3 / 500,
        radiation=1.3 * 4 / 500,
        burns=[pairfold.Burn("2020-01-01T00:10", [0.002, 0, -0.001], "vnb", duration=60)],
    )
    assert np.abs(run.states - same.states).max() < 1e-7
    phi = run.sample_transitions
    carried = phi @ opm.covariance @ phi.swapaxes(2, 3)
    assert error_over_peak(run.sample_covariances, carried) < 1e-13

    pairfold.write_oem(tmp_path / "a.oem", run)
    assert (tmp_path / "a.oem").read_text().count("META_START") == 2
    [track] = pairfold.read_oem(tmp_path / "a.oem")
    assert (track.id, track.name, track.epoch) == ("2020-001A", "PROBE 1", run.epoch)
    assert track.times.tolist() == [0, 300, 900]
    assert error_over_peak(track.states, run.samples[0, [1, 2, 0]]) < 1e-15
    assert error_over_peak(track.covariances, run.sample_covariances[0, [1, 2, 0]]) < 1e-15


@pytest.mark.parametrize("times", [[600], [200, 400, 600]])
def test_each_member_has_its_own_transition_and_covariance(times):
    start = np.vstack([LOW, 1.01 * LOW])
    covariance = np.array([np.eye(6), np.diag(np.arange(6.0))])
    options = {"start_times": [0, 100], "sample_times": times}
    run = pairfold.propagate(SPHERE, (0, 600), start, covariance=covariance, **options)
    assert run.transitions is None

    def moved(step):
        return pairfold.propagate(SPHERE, (0, 600), start + step, **options).samples

    phi = np.stack([(moved(h) - moved(-h)) / 2e-4 for h in 1e-4 * np.eye(6)], axis=-1)
    expected = phi @ covariance[:, None] @ phi.swapaxes(2, 3)
    assert error_over_peak(run.sample_covariances, expected) < 1e-6
    assert error_over_peak(run.covariances, expected[:, -1]) < 1e-6


def test_a_field_is_taken_at_the_epoch():
    field = pairfold.read_gravity_field(SEEDS / "gravity/spans.gfc", epoch="2014-01-01")
    years = 1461 / 365.25
    assert field.c[3] == pytest.approx(-5e-4 + 1e-9 * years, abs=1e-14)


def test_bad_input_is_named(tmp_path):
    dated = tmp_path / "s.csv"
    dated.write_text("date,x,y,z,vx,vy,vz\n2020-01-02,6778,100,200,0.1,4.7,6\n")
    real, air = {"epoch": "2020-01-01"}, SEEDS / "atmosphere/single.csv"
    for message, options in {
        "moon has an effect only with an `epoch`": {"moon": False},
        "atmosphere has an effect only with `drag`": real | {"atmosphere": air},
        "drag is a list with -1": real | {"drag": -1},
        "radiation is for 2 members": real | {"radiation": [1, 2]},
        "burns.frame is": {"burns": [pairfold.Burn(0, [0, 0, 0], "lvlh")]},
        "burns.delta_v is an array of 2": {"burns": [pairfold.Burn(0, [0, 0], "rtn")]},
        "covariance is not symmetric": {"covariance": np.tril(np.ones((6, 6)))},
        "must be 6 x 6": {"covariance": np.ones(6)},
        "needs the `precision` double": {"covariance": np.eye(6), "precision": "float"},
    }.items():
        with pytest.raises(ValueError, match=message):
            pairfold.propagate(SPHERE, (0, 60), LOW, **options)
    with pytest.raises(ValueError, match="given to read_states too"):
        pairfold.propagate(SPHERE, (0, 60), pairfold.read_states(dated), **real)
    assert pairfold.read_states(dated, **real).times.tolist() == [86400]
    with pytest.raises(ValueError, match="needs an `epoch`"):
        pairfold.write_oem(tmp_path / "a.oem", pairfold.propagate(SPHERE, (0, 60), LOW, burns=[]))
