"""Formulas as text, against NumPy and finite differences."""

import numpy as np
import pytest
from conftest import seeds
from numpy.testing import assert_allclose, assert_array_equal
from random_formulas import ROLES, by_role, random_arrays, random_formula

import pairfold


def assert_close(actual, expected, tolerance, text=""):
    assert actual.shape == expected.shape, text
    assert np.abs(actual - expected).max() <= tolerance * max(np.abs(expected).max(), 1), text


@pytest.mark.parametrize("seed", seeds(150))
def test_a_random_formula_agrees_with_numpy(seed):
    generator = np.random.default_rng(seed)
    text, dense = random_formula(generator, generator.integers(1, 12))
    arrays = random_arrays(generator, generator.integers(1, 80), generator.integers(3, 120))
    axis = seed % 2
    values = dense(arrays)

    def reduced(formula, **options):
        return pairfold.reduce(text + formula, *by_role(arrays), over="ij"[axis], **options)

    assert_close(reduced("f"), values.sum(axis), 1e-11, text)
    assert_close(reduced("f", reduction="max").values, values.max(axis), 1e-11, text)
    weights = np.exp(values[..., :1])
    expected = (weights * values).sum(axis) / weights.sum(axis)
    assert_close(reduced("[f[0], f]", reduction="softmax_sum"), expected, 1e-11, text)
    assert_close(reduced("f[0]", reduction="logsumexp"), np.log(weights.sum(axis)), 1e-11, text)
    k = min(3, values.shape[axis])
    least = np.moveaxis(np.sort(values, axis), axis, 1)[:, :k].reshape(values.shape[1 - axis], -1)
    assert_close(reduced("f", reduction="k_smallest", k=k).values, least, 1e-11, text)
    if "where" not in text:  # whose condition may round the other way
        single = reduced("f", precision="float")
        assert single.dtype == np.float32
        assert_close(single / values.shape[axis], values.mean(axis), 2e-5, text)


@pytest.mark.parametrize("seed", seeds(100))
def test_a_random_gradient_agrees_with_finite_differences(seed):
    generator = np.random.default_rng(1000 + seed)
    text, dense = random_formula(generator, generator.integers(1, 10))
    arrays = random_arrays(generator, 5, 7)
    for role, names in ROLES.items():
        for name in names:
            over = "i" if role == "sources" else "j"
            found = pairfold.reduce(text + f"grad(sum(f), {name})", *by_role(arrays), over=over)
            direction = generator.normal(size=arrays[name].shape)
            ahead, behind = (
                dense(arrays | {name: arrays[name] + step * direction}).sum()
                for step in (1e-6, -1e-6)
            )
            slope = (ahead - behind) / 2e-6
            assert (found * direction).sum() == pytest.approx(slope, rel=1e-6, abs=1e-6), text


@pytest.mark.parametrize("seed", seeds(30))
def test_a_second_derivative_is_the_slope_of_the_first(seed):
    generator = np.random.default_rng(2000 + seed)
    text, _ = random_formula(generator, generator.integers(1, 8))
    arrays = random_arrays(generator, 5, 7)

    def summed(formula, step=0):
        moved = arrays | {"x": arrays["x"] + step * np.array([1, -2, 0.5])}
        return pairfold.reduce(text + "g = grad(sum(f), x); " + formula, *by_role(moved))

    slope = (summed("g", 1e-6) - summed("g", -1e-6)) / 2e-6
    assert_close(summed("grad(g, x, [1, -2, 0.5])"), slope, 1e-6, text)


def each(formula, **arrays):
    """With one source, a sum is the formula itself."""
    return pairfold.reduce(formula, arrays, check_finite=False)[:, 0]


SPECIAL = np.array([0, 1e-30, 1e-8, 0.3, 0.5, 1, 1.5, 2.5, 20, 1e4, 1e30, np.inf])
SPECIAL = np.concatenate([SPECIAL, -SPECIAL[1:], [np.nan]])
FUNCTIONS = "abs sqrt exp expm1 log log1p log2 tanh sinh cosh asin acos atan floor ceil"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_a_function_keeps_its_digits_and_its_limits(name, dtype):
    x = SPECIAL.astype(dtype)
    x = x[np.isfinite(x)] if name in ("asin", "acos") else x
    function = getattr(np, name.replace("a", "arc", 1) if name[1:] in "sin cos tan" else name)
    assert_allclose(each(f"{name}(x)", x=x), function(x), rtol=8 * np.finfo(dtype).eps)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_functions_of_two_numbers_in_every_quadrant():
    a, b = (grid.ravel() for grid in np.meshgrid(*[[-3, -2, -0.5, 0, 0.25, 1, 2, 3, 49]] * 2))
    for formula, expected in {
        "a ^ b": a**b,
        "atan2(a, b)": np.arctan2(a, b),
        "mod(a, b)": np.mod(a, b),
        "round(a / 2)": np.trunc(a / 2 + np.sign(a) / 2),
        "(a <= b) + 2 * (a ~= b) + 4 * (a > 0 & ~(b > 0) | a == 49)": (
            (a <= b) + 2 * (a != b) + 4 * ((a > 0) & (b <= 0) | (a == 49))
        ),
    }.items():
        assert_allclose(each(formula, a=a, b=b), expected, rtol=1e-13, err_msg=formula)


def test_complex_functions():
    generator = np.random.default_rng(1)
    z, w = generator.normal(size=(2, 50)) + 1j * generator.normal(size=(2, 50))
    z[:4] = [-4, 4, 3j, 1e-3 - 1j]
    for formula, expected in {
        "z * conj(w) / (z + 2j) - z^3 + z^-2": z * w.conj() / (z + 2j) - z**3 + z**-2,
        "sqrt(z) + log(z) + exp(z)": np.sqrt(z) + np.log(z) + np.exp(z),
        "sin(z) + cos(w) + tan(z)": np.sin(z) + np.cos(w) + np.tan(z),
        "z ^ w + 2 ^ z": z**w + 2**z,
        "abs(z) + angle(w)": np.abs(z) + np.angle(w),
        "w / (z * 1e200)": w / z / 1e200,
    }.items():
        assert_allclose(each(formula, z=z, w=w), expected, rtol=1e-12, err_msg=formula)


def test_a_quotient_under_a_step_is_exact():
    rows = np.zeros(200)
    sums = pairfold.reduce("floor((i + j) / n)", {"x": rows}, {"y": rows}, {"n": 49})
    assert_array_equal(sums[:, 0], (np.add.outer(range(200), range(200)) // 49).sum(1))


def test_a_gradient_is_finite_where_points_coincide():
    x = np.random.default_rng(2).random((40, 3))
    gaps = x[:, None] - x
    r = np.linalg.norm(gaps, axis=-1, keepdims=True) + np.eye(40)[..., None]
    for formula, slope in {
        "exp(-r)": -np.exp(-r),
        "where(r > 0, 1 / r, 0)": -1 / r**2,
        "where(i == j, 0, log(r) / r)": (1 - np.log(r)) / r**2,
        "sqdist(x, y) ^ 0.7": 1.4 * r**0.4,
    }.items():
        found = pairfold.reduce(f"r = norm(x - y); grad({formula}, x)", {"x": x}, {"y": x})
        assert_allclose(found, (slope * gaps / r).sum(1), atol=1e-10, err_msg=formula)


def test_vectors_and_matrices():
    generator = np.random.default_rng(3)
    x, y, m = generator.random((9, 3)), generator.random((11, 3)), generator.random((3, 3))
    gaps = x[:, None] - y
    for formula, expected in {
        "matvec(m, x - y)": gaps @ m.T,
        "vecmat(x - y, m)": gaps @ m,
        "cross(x, y)": np.cross(x[:, None], y),
        "outer(x, y[1:])": (x[:, None, :, None] * y[:, None, 1:]).reshape(9, 11, 6),
        "[x(1:2) * y(3), argmin(x - y)]": np.dstack([x[:, None, :2] * y[:, 2:], gaps.argmin(-1)]),
    }.items():
        for matrix in (m, np.asfortranarray(m)):
            found = pairfold.reduce(formula, {"x": x}, {"y": y}, {"m": matrix})
            assert_allclose(found, expected.sum(1), atol=1e-12, err_msg=formula)


def test_a_batch_shares_what_is_not_batched():
    generator = np.random.default_rng(4)
    x, y, s = generator.random((4, 9, 2)), generator.random((11, 2)), generator.random((4, 1, 1))
    found = pairfold.reduce("exp(-s * sqdist(x, y))", {"x": x}, {"y": y}, {"s": s})
    assert_allclose(found[..., 0], np.exp(-s * ((x[:, :, None] - y) ** 2).sum(-1)).sum(-1))


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("exp(-sqdist(x, y) / sigma)", {}, r"character 21 .* variables are x, y: .*/  >>> sigma\)"),
        ("x - y", {"reduction": "softmax_sum", "tolerance": 0.1}, "only with the `reduction` sum"),
        ("x * y", {"cutoff": 1}, "which two variables are the positions"),
        ("x - y", {"reduction": "k_smallest", "k": 5}, "k is 5 but there are only 4"),
        ("1j * x", {"reduction": "min"}, "complex"),
        ("x * 1e60", {"precision": "float"}, "too large for float"),
    ],
)
def test_a_mistake_is_named(formula, options, message):
    with pytest.raises(ValueError, match=message):
        pairfold.reduce(formula, {"x": np.ones((3, 2))}, {"y": np.ones((4, 2))}, **options)


def test_bad_arrays_and_sums_are_named():
    x = np.arange(4.0)
    with pytest.raises(ValueError, match="b has 3 rows but `y` has 4"):
        pairfold.reduce("x * y * b", {"x": x}, {"y": x, "b": x[:3]})
    with pytest.raises(ValueError, match="y has a NaN in row 2"):
        pairfold.reduce("x * y", {"x": x}, {"y": [0, 1, np.nan]}, reduction="min")
    with pytest.raises(pairfold.WrongResultError, match=r"x\[2\]: the sum is not finite") as caught:
        pairfold.reduce("1 / (x - y)", {"x": x}, {"y": x + 2})
    assert np.isfinite(caught.value.result[:2]).all()
