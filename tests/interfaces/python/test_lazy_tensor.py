"""LazyTensor on NumPy arrays, against the same expressions in NumPy."""

import numpy as np
import pytest
from conftest import error_over_peak
from lazy_losses import reductions_of
from numpy.testing import assert_allclose, assert_array_equal

import pairfold
from pairfold import LazyTensor, Pm, Vi, Vj

GENERATOR = np.random.default_rng(1)
X, Y, B = GENERATOR.random((37, 3)), GENERATOR.random((53, 3)), GENERATOR.normal(size=(53, 2))
GAPS = X[:, None] - Y
SQUARES = (GAPS**2).sum(-1, keepdims=True)
x_i, y_j = LazyTensor(X[:, None, :]), LazyTensor(Y[None, :, :])
d_ij = ((x_i - y_j) ** 2).sum(-1)
MATRIX = GENERATOR.random((3, 3))


@pytest.mark.parametrize(
    ("lazy", "dense"),
    [
        ((-d_ij / 2).exp() * Vj(B), np.exp(-SQUARES / 2) * B),
        (1 / (1 + d_ij) - 2**d_ij + 0 * x_i, 1 / (1 + SQUARES) - 2**SQUARES + 0 * GAPS),
        (np.array([1, 2, 3]) * (x_i | y_j), [1, 2, 3] * (X @ Y.T)[..., None]),
        (np.float32(2) - x_i * [1, 2, 3] * y_j, 2 - X[:, None] * [1, 2, 3] * Y),
        ((x_i - y_j).normalize(), GAPS / np.sqrt(SQUARES)),
        ((x_i - y_j).abs().max(-1), np.abs(GAPS).max(-1, keepdims=True)),
        ((x_i - y_j).argmin(2).one_hot(3), np.eye(3)[GAPS.argmin(-1)]),
        ((x_i - y_j).relu() + (x_i - y_j).step(), np.maximum(GAPS, 0) + (GAPS >= 0)),
        ((x_i - y_j).clamp(-0.2, 0.3).sinxdivx(), np.sinc(GAPS.clip(-0.2, 0.3) / np.pi)),
        ((x_i - y_j).ifelse(x_i, -1), np.where(GAPS >= 0, X[:, None], -1)),
        ((x_i - y_j).mod(0.5, -0.25).round(2), ((GAPS + 0.25) % 0.5 - 0.25).round(2)),
        ((+x_i - y_j).clamp(max=0.1) // 0.25, np.minimum(GAPS, 0.1) // 0.25),
        (3 // (1 + d_ij) + 3 % (1 + d_ij), sum(divmod(3, 1 + SQUARES))),
        ((d_ij < 0.5) & ~(x_i > y_j), (SQUARES < 0.5) & (GAPS <= 0)),
        (
            x_i[:2].concat(d_ij)[1:] * y_j[:, :, -1],
            np.dstack([GAPS[..., 1] + Y[:, 1], SQUARES]) * Y[:, 2:],
        ),
        (x_i.weightedsqdist(y_j, MATRIX.ravel()), ((GAPS @ MATRIX) * GAPS).sum(-1, keepdims=True)),
        (x_i.weightedsqdist(y_j, [1, 2, 3]), (GAPS**2 * [1, 2, 3]).sum(-1, keepdims=True)),
        (Pm(MATRIX.ravel()).matvecmult(x_i - y_j), GAPS @ MATRIX.T),
        ((d_ij.exp1j() * (1 + 2j)).conj(), np.exp(-1j * SQUARES) * (1 - 2j)),
        (d_ij.sin().grad(y_j), -2 * np.cos(SQUARES) * GAPS),
    ],
)
def test_an_expression_sums_over_either_axis(lazy, dense):
    assert lazy.shape == (dense.shape if dense.shape[-1] > 1 else dense.shape[:-1])
    assert lazy._shape == dense.shape
    assert_allclose(lazy.sum(axis=1), dense.sum(1), atol=1e-11)
    assert_allclose(lazy.sum(dim=0), dense.sum(0), atol=1e-11)
    assert_allclose(lazy.T.sum(0), dense.sum(1), atol=1e-11)


def test_the_other_reductions():
    weights = np.exp(-SQUARES)
    assert_allclose((-d_ij).logsumexp(0), np.log(weights.sum(0)))
    assert_allclose((900 - d_ij).logsumexp(1, weight=y_j), 900 + np.log((weights * Y).sum(1)))
    assert_allclose((-d_ij).sumsoftmaxweight(Vj(B), 1), (weights * B).sum(1) / weights.sum(1))
    values, indices = (x_i - y_j).max_argmax(axis=0)
    assert_allclose(values, GAPS.max(0))
    assert_array_equal(indices, GAPS.argmax(0))
    assert_array_equal(d_ij.argKmin(4, dim=1), SQUARES[..., 0].argsort(1)[:, :4])
    assert d_ij.argmin(1).dtype == np.int64
    assert_allclose((x_i - y_j).Kmin(4, axis=1), np.sort(GAPS, 1)[:, :4])


def test_batches_broadcast():
    x, y = GENERATOR.random((2, 1, 5, 1, 3)), GENERATOR.random((4, 1, 7, 3))
    scale = GENERATOR.random((2, 4, 1, 1, 1))
    kernel = (LazyTensor(x).sqdist(y) * scale).exp()
    dense = np.exp(((x - y) ** 2).sum(-1, keepdims=True) * scale)
    assert kernel.shape == (2, 4, 5, 7)
    assert_allclose(kernel.sum(3), dense.sum(3))
    assert_array_equal(kernel.argmin(2), dense.argmin(2))
    assert_allclose(kernel @ B[:7], dense[..., 0] @ B[:7])
    assert_allclose(kernel @ B[:7, 0], dense[..., 0] @ B[:7, 0])


def test_precision_follows_the_data_and_not_the_parameters():
    kernel = Vi(X.astype("f4")).sqdist(Vj(Y.astype("f4"))) * np.array([0.5])
    assert kernel.dtype == kernel.sum(1).dtype == np.float32
    assert (kernel @ B).dtype == np.float64
    assert (kernel * 1j).sum(1).dtype == np.complex64


@pytest.mark.parametrize("dtype", [">f8", np.longdouble, object])
def test_no_kind_of_double_loses_digits(dtype):
    assert_allclose(Vi(X.astype(dtype)).sqdist(Vj(Y.astype(dtype))).sum(1), SQUARES.sum(1), 1e-14)


def test_parameters_decide_the_precision_of_whole_numbers():
    assert (Vi(X > 0.5) * Vj(Y > 0.5) * np.array([0.1])).sum(1).dtype == np.float64


@pytest.mark.parametrize(("targets", "sources"), [(1, 53), (37, 1), (1, 1)])
def test_a_set_may_have_one_point(targets, sources):
    lazy = ((LazyTensor(X[:targets, None]) - LazyTensor(Y[None, :sources])) ** 2).sum(-1)
    dense = SQUARES[:targets, :sources, 0]
    assert_allclose(lazy.matvec(B[:sources], cutoff=1), (dense * (dense < 1)) @ B[:sources])
    assert_allclose(lazy.sum(0, tolerance=1e-3)[:, 0], dense.sum(0), rtol=1e-3)
    assert (LazyTensor(X[:1, None]) * Vj(Y.astype("f4"))).sum(1).dtype == np.float64


@pytest.mark.filterwarnings("error")
def test_a_set_may_be_empty():
    lazy = x_i.sqdist(Vj(Y[:0]))
    assert_array_equal(lazy @ B[:0], np.zeros((37, 2)), strict=True)
    assert_array_equal(lazy.logsumexp(1), -np.inf)
    assert_array_equal(lazy.argmin(1), -1)
    assert lazy.Kmin(2, axis=0).shape == (0, 2)


def test_products_from_the_left_and_with_vectors():
    dense = SQUARES[..., 0]
    assert_allclose(X.T @ d_ij, X.T @ dense)
    assert_allclose(X[:, 0] @ d_ij, X[:, 0] @ dense)
    later = (Vi(0, 3).sqdist(y_j) * Pm(1, 1)) @ B[:, 0].tolist()
    assert_allclose(later(X.tolist(), 2), 2 * dense @ B[:, 0])


def test_it_sees_later_changes_and_later_arrays():
    y = Y.copy()
    later = (x_i | LazyTensor(y[None])).sum(1, call=False)
    y *= 2
    assert_allclose(later()[:, 0], 2 * (X @ Y.T).sum(1))
    symbolic = (Vi(1, 3).sqdist(Vj(Y)) * Pm(0, 1)).sum_reduction(axis=1)
    assert_allclose(symbolic(np.array([3.0]), X), 3 * SQUARES.sum(1))


def test_a_long_chain_needs_no_recursion():
    total = 0
    for _ in range(3000):
        total = total + d_ij
    assert_allclose(total.sum(1), 3000 * SQUARES.sum(1))


def test_a_cutoff_leaves_out_far_pairs():
    assert_allclose(d_ij.sum(1, cutoff=0.5), (SQUARES * (SQUARES <= 0.25)).sum(1))
    dots = (x_i | y_j).sum(0, cutoff=0.5, positions=(x_i, y_j))
    assert_allclose(dots, ((X @ Y.T)[..., None] * (SQUARES <= 0.25)).sum(0))
    assert_allclose((Vi(X) | Vj(Y)).sum(0, cutoff=0.5, positions=(Vi(X), Vj(Y))), dots)


def test_solve():
    kernel = (-Vi(Y).sqdist(Vj(Y))).exp()
    dense = np.exp(-((Y[:, None] - Y) ** 2).sum(-1))
    expected = np.linalg.solve(dense + 0.1 * np.eye(53), B)
    assert_allclose(kernel.solve(B, alpha=0.1, eps=1e-12), expected, atol=1e-8)
    assert_allclose(kernel.solve(1e-200 * B[:, 0], alpha=0.1) * 1e200, expected[:, 0], atol=1e-3)
    noise = np.linspace(0.1, 1, 53)
    uneven = np.linalg.solve(dense + np.diag(noise), B * [1, 0])
    assert_allclose(kernel.solve(Vi(B * [1, 0]), alpha=noise, eps=1e-12), uneven, atol=1e-8)
    with pytest.raises(pairfold.WrongResultError, match="positive definite"):
        (-kernel).solve(B)
    with pytest.raises(ValueError, match="not square"):
        d_ij.solve(B)


def test_scipy_takes_it_as_an_operator():
    linalg = pytest.importorskip("scipy.sparse.linalg")
    operator = linalg.aslinearoperator(d_ij.exp1j())
    dense = np.exp(1j * SQUARES[..., 0])
    assert_allclose(operator @ B, dense @ B)
    assert_allclose(operator.H @ X[:, 0], dense.conj().T @ X[:, 0])
    largest = linalg.svds(linalg.aslinearoperator(d_ij), 1, return_singular_vectors=False)
    assert_allclose(largest, np.linalg.norm(SQUARES[..., 0], 2))


@pytest.mark.parametrize(
    ("mistake", "kind", "message"),
    [
        (lambda: LazyTensor(X), ValueError, "axis of 0 or 1"),
        (lambda: LazyTensor(GAPS), ValueError, r"must end in \(N, 1, D\)"),
        (lambda: x_i + Vi(Y), ValueError, "37 targets do not fit with 53"),
        (lambda: x_i + Vj(B), ValueError, "2 components do not fit with 3"),
        (lambda: d_ij.sum(3), ValueError, "the axis is 3"),
        (lambda: d_ij @ X, ValueError, "37 sources do not fit with 53"),
        (lambda: (x_i - y_j).logsumexp(1), ValueError, "one real number"),
        (lambda: d_ij.sum(1, ranges=(X,)), TypeError, "cutoff"),
        (lambda: setattr(d_ij, "ranges", (X,)), AttributeError, "ranges"),
        (lambda: Vi(np.ones((2, 4, 1))) + Vj(np.ones((3, 4, 1))), ValueError, "batches of shapes"),
        (lambda: Vi(X[:, :0]), ValueError, "no components"),
        (lambda: x_i[3], IndexError, "no component 3 among 3"),
        (lambda: np.asarray(d_ij), TypeError, "until it is reduced"),
        (lambda: d_ij @ d_ij.T, TypeError, "takes an array"),
        (lambda: (y_j | y_j.T).solve(B, alpha=1j), ValueError, "a real number"),
        (lambda: (y_j | y_j.T).solve(B, max_iterations=0), ValueError, "max_iterations"),
        (lambda: (y_j | y_j.T).solve(B * np.nan), pairfold.WrongResultError, "not finite"),
        (lambda: 0 < d_ij < 1, TypeError, "truth value"),
        (lambda: (d_ij * Vj(B[:, :1] * np.nan)).argmin(1), ValueError, "NaN"),
    ],
)
def test_a_mistake_is_named(mistake, kind, message):
    with pytest.raises(kind, match=message):
        mistake()


def test_a_library_needs_only_the_array_api(form):
    xp = pytest.importorskip("array_api_strict")
    points = xp.asarray(form(X))
    for found, expected in reductions_of(points, X):
        assert type(found) is type(points)
        assert error_over_peak(np.from_dlpack(found), expected) < form.limit(1e-4, 1e-5)
