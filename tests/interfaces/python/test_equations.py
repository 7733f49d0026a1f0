"""Equations as formulas, against their closed forms."""

import numpy as np
import pytest
from conftest import error_over_peak

import pairfold


def test_oscillators_with_shared_and_own_parameters():
    w, times = np.array([1.0, 2, 3]), np.array([2, -1, 0.5])
    run = pairfold.integrate(
        "-(w^2 + c^2) * x - 2 * c * v",
        (0, 2),
        np.tile([1, 0, -0.1, 1], (3, 1)),
        {"c": 0.1},
        {"w": w},
        order=2,
        sample_times=times,
    )
    phase = np.outer(w, times)
    x = np.stack([np.cos(phase), np.sin(phase) / w[:, None]], -1) * np.exp(-0.1 * times)[:, None]
    assert run.status == ["finished"] * 3
    assert error_over_peak(run.samples[..., :2], x) < 1e-11
    assert error_over_peak(run.states[:, :2], x[:, 0]) < 1e-11


def test_a_matrix_has_its_rows_in_order():
    run = pairfold.integrate("matvec(A, x)", (0, 3), [[0, 1]], {"A": [[0, 2], [0, 0]]}, order=1)
    assert error_over_peak(run.states, np.array([[6, 1]])) < 1e-13


def test_a_brief_force_is_met_at_its_discontinuities():
    pulse = "where((t > 5) & (t < 5.000001), 1e6, 0)"
    run = pairfold.integrate(pulse, (0, 10), [[0]], order=1, discontinuities=[5, 5.000001])
    assert run.states[0, 0] == pytest.approx(1, abs=1e-8)


def test_members_that_blow_up_get_a_verdict():
    with pytest.warns(pairfold.ResultWarning, match=r"start\[1\]"):
        run = pairfold.integrate("x^2", (0, 2), [[0.25], [1]], order=1)
    assert run.succeeded.tolist() == [True, False]
    assert run.states[0, 0] == pytest.approx(0.5)
    assert run.time[1] == pytest.approx(1)
    with pytest.raises(pairfold.WrongResultError):
        pairfold.integrate("x^2", (0, 2), [[1]], order=1)


def test_bad_input_is_named():
    good = {"formula": "-x", "interval": (0, 1), "start": [[1, 0]], "order": 2}
    for message, change in {
        "has 3 columns": {"start": [[1, 0, 0]]},
        "has 2 components, but by `start` x has 1": {"formula": "[x, v]"},
        "no variable of this name": {"formula": "-k * x"},
        "parameters.t has the name of another": {"parameters": {"t": 1}},
        "a row for each of the 1 members": {"member_parameters": {"k": [1, 2]}},
        "order is 3": {"order": 3},
    }.items():
        with pytest.raises(ValueError, match=message):
            pairfold.integrate(**good | change)
