"""LazyTensor under JAX's transformations, against its dense arrays."""

from functools import partial

import numpy as np
import pytest
from conftest import many_launches
from lazy_losses import ARRAYS, LOSSES, lazy_squares

jax = pytest.importorskip("jax")
jnp = jax.numpy


@pytest.fixture
def arrays():
    with jax.enable_x64():
        yield list(map(jnp.asarray, ARRAYS))


def derivatives(function, arrays):
    def loss(given):
        return jnp.sin(function(jnp, *given)).sum()

    def slope(given):
        return sum((part * a).sum() for part, a in zip(jax.grad(loss)(given), ARRAYS, strict=True))

    return [function(jnp, *arrays), *jax.grad(loss)(arrays), *jax.grad(slope)(arrays)]


def assert_same(found, expected):
    for a, b in zip(found, expected, strict=True):
        assert isinstance(a, jax.Array)
        np.testing.assert_allclose(a, b, rtol=1e-8, atol=1e-8)


@many_launches
@pytest.mark.parametrize("name", LOSSES)
def test_gradients_of_two_orders_under_jit(name, arrays):
    assert_same(*(jax.jit(partial(derivatives, function))(arrays) for function in LOSSES[name]))


def test_gradients_without_jit(arrays):
    lazy, dense = LOSSES["logsumexp"]
    assert_same(derivatives(lazy, arrays), jax.jit(partial(derivatives, dense))(arrays))


def test_vmap_and_single_precision():
    x, y = jnp.asarray(ARRAYS[0]), jnp.asarray(ARRAYS[1])
    nearest = jax.jit(jax.vmap(lambda shift: lazy_squares(x + shift, y).min_argmin(1)))
    values, indices = nearest(jnp.array([0.0, 0.5]))
    assert values.dtype == jnp.float32
    expected = ((ARRAYS[0][:, None] + 0.5 - ARRAYS[1]) ** 2).sum(-1)
    np.testing.assert_array_equal(indices[1, :, 0], expected.argmin(1))


def test_a_failed_solve_is_nan_under_jit(arrays):
    _, y, b, _ = arrays
    assert jnp.isnan(jax.jit(lambda b: (-1 - lazy_squares(y, y)).solve(b))(b)).all()
