"""The examples that need only NumPy, against closed forms and dense algebra."""

import numpy as np
import pytest
from conftest import example, many_launches
from numpy.testing import assert_allclose


def test_the_log_density_is_that_of_a_mixture_and_finite_far_away(random):
    log_density = example("log_density").log_density
    samples, points = random.normal(size=(300, 3)), random.normal(size=(20, 3))
    points[0] = 1000
    logs = -((points[:, None] - samples) ** 2).sum(-1) / 0.18 - 1.5 * np.log(0.18 * np.pi)
    expected = np.logaddexp.reduce(logs, axis=1) - np.log(300)
    assert_allclose(log_density(points, samples, 0.3), expected, rtol=1e-12)
    line = np.linspace(-9, 9, 601)[:, None]
    assert np.exp(log_density(line, samples[:, :1], 0.3)).sum() * 0.03 == pytest.approx(1)


def test_the_gaussian_process_agrees_with_a_dense_solve(random):
    x, at, observed = random.random((150, 2)), random.random((30, 2)), random.normal(size=150)

    def covariance(a, b):
        d = np.linalg.norm(a[:, None] - b, axis=-1) / 0.3
        return (1 + np.sqrt(5) * d + 5 * d**2 / 3) * np.exp(-np.sqrt(5) * d)

    expected = covariance(at, x) @ np.linalg.solve(covariance(x, x) + 0.25 * np.eye(150), observed)
    found = example("gaussian_process").posterior_mean(x, observed, at, length=0.3, noise=0.5)
    assert_allclose(found, expected, atol=1e-5)


@many_launches
def test_sinkhorn_finds_the_best_assignment(random):
    optimize = pytest.importorskip("scipy.optimize")
    x, y = random.random((60, 2)), random.normal(size=(60, 2))
    cost = ((x[:, None] - y) ** 2).sum(-1) / 2
    rows, partners = optimize.linear_sum_assignment(cost)
    f, g = example("sinkhorn").potentials(x, y, blur=0.001)
    assert f.mean() + g.mean() == pytest.approx(cost[rows, partners].mean(), rel=1e-4)
    plan = np.exp((f[:, None] + g - cost) / 1e-6) / 60
    assert_allclose(plan.sum(0), 1)


@many_launches
def test_a_frank_read_source_only_bows_below_its_strength():
    frank_read = example("frank_read")
    (held,) = frank_read.glide(0.4 / frank_read.LENGTH, steps=60)
    assert 0.02 < np.ptp(held[:, 0]) / frank_read.LENGTH < 0.5


@many_launches
@pytest.mark.parametrize(
    ("name", "expected", "within"),
    [
        ("frank_read", 1, 0),
        ("gaussian_process", 0, 0.06),
        ("sinkhorn", 0.5**2 / 2, 1e-4),
        ("log_density", -np.log(2 * np.pi * (1 + 0.2**2)), 0.05),
    ],
)
def test_an_example_prints_its_result(name, expected, within, capsys):
    example(name).main()
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(expected, abs=within)
