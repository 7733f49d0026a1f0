"""A LazyTensor's components as tensors and splines, and its symbolic derivatives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pairfold import Pm, Vi, Vj

GENERATOR = np.random.default_rng(1)
X, Y, U = GENERATOR.random((5, 3)), GENERATOR.random((7, 3)), GENERATOR.random((5, 3))
GAPS = X[:, None] - Y
SQUARES = (GAPS**2).sum(-1, keepdims=True)
x_i, y_j = Vi(X), Vj(Y)


def flat(tensors):
    return tensors.reshape(len(tensors), -1)


@pytest.mark.parametrize(
    ("axes", "other_axes", "order", "subscripts"),
    [
        (2, 0, None, "iabc,jced->iabed"),
        ((2, 0), (0, 1), None, "iabc,jcad->ibd"),
        ((0,), (1,), (3, 0, 2, 1), "iabc,jead->icdeb"),
        ((), (), None, "iabc,jdef->iabcdef"),
    ],
)
def test_tensordot(axes, other_axes, order, subscripts):
    a, b = GENERATOR.random((5, 2, 3, 4)), GENERATOR.random((7, 4, 2, 5))
    lazy = Vi(flat(a)).keops_tensordot(Vj(flat(b)), (2, 3, 4), (4, 2, 5), axes, other_axes, order)
    assert_allclose(lazy.sum(1), flat(np.einsum(subscripts, a, b)))


def test_kron():
    a, b = GENERATOR.random((5, 2, 3)), GENERATOR.random((7, 4, 2))
    lazy = Vi(flat(a)).keops_kron(Vj(flat(b)), (2, 3), (4, 2))
    assert_allclose(lazy.sum(1), flat(np.array([np.kron(own, b.sum(0)) for own in a])))


@pytest.mark.parametrize("degree", [0, 1, 3])
def test_bsplines_on_repeated_knots(degree):
    interpolate = pytest.importorskip("scipy.interpolate")
    knots = np.array([0] * degree + [0, 0.2, 0.3, 0.7, 1] + [1] * degree)
    x = np.append(GENERATOR.random(30), [0, 0.3])
    expected = interpolate.BSpline.design_matrix(x, knots, degree).toarray()
    assert_allclose(Pm(knots).bspline(Vi(x[:, None]), degree).sum(1), expected, atol=1e-14)


def test_derivatives_of_a_gaussian():
    lazy, dense = (-x_i.sqdist(y_j) / 2).exp(), np.exp(-SQUARES / 2)
    hessian = dense[..., None] * (GAPS[..., None] * GAPS[..., None, :] - np.eye(3))
    for found, expected in [
        (lazy.diff(x_i, Vi(U)), -dense * (GAPS * U[:, None]).sum(-1, keepdims=True)),
        (lazy.grad(x_i).grad_matrix(y_j), -hessian),
        ((lazy * y_j).grad_matrix(x_i), -dense[..., None] * Y[..., None] * GAPS[..., None, :]),
        ((lazy * y_j).divergence(x_i), -dense * (GAPS * Y).sum(-1, keepdims=True)),
        ((lazy * y_j).laplacian(x_i), dense * (SQUARES - 3) * Y),
    ]:
        assert_allclose(found.sum(1), flat(expected.sum(1)), atol=1e-13)


def test_a_variable_may_be_written_again():
    expected = (2 * X[:, None] * Y).sum(1)
    assert_allclose((Vi(X) * Vi(X) | y_j).grad(Vi(X)).sum(1), expected)
    assert_allclose((Vi(0, 3) * Vi(0, 3) | y_j).grad(Vi(0, 3)).sum(1)(X), expected)
    assert_allclose((Vi(X) | Vj(X)).grad(Vj(X)).sum(1), len(X) * X)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: x_i | y_j[:2], "dot product needs 3 components, not 2"),
        (lambda: x_i[0].cross(y_j), "cross product needs 3 components, not 1"),
        (lambda: x_i.matvecmult(y_j[:2]), "matrix of 3 components does not fit a vector of 2"),
        (lambda: x_i.keops_tensordot(y_j, (2, 2), 3, 0, 0), "needs 4 components, not 3"),
        (lambda: x_i.keops_tensordot(y_j, (3, 1), 3, 1, 0), "cannot be summed"),
        (lambda: x_i.grad(2 * x_i), "in a variable"),
        (lambda: x_i.bspline(y_j[0], 2), "knots"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
