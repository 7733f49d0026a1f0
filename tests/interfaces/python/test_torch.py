"""LazyTensor's gradients, against those of PyTorch's dense arrays."""

import numpy as np
import pytest
from lazy_losses import ARRAYS, LOSSES, lazy_squares, squares

from pairfold import LazyTensor, Vj

torch = pytest.importorskip("torch")


def derivatives(function):
    """The value, and three orders of gradients along some direction."""
    arrays = [torch.tensor(array, requires_grad=True) for array in ARRAYS]
    found = [function(torch, *arrays)]
    loss = found[0].sin().sum()
    for _ in range(3):
        gradients = torch.autograd.grad(loss, arrays, create_graph=True)
        found += gradients
        loss = sum(
            (part * array.detach()).sum() for part, array in zip(gradients, arrays, strict=True)
        )
    return found


@pytest.mark.parametrize("name", LOSSES)
def test_gradients_of_three_orders(name):
    for found, expected in zip(*map(derivatives, LOSSES[name]), strict=True):
        torch.testing.assert_close(found, expected, rtol=1e-8, atol=1e-8)


def test_finite_differences_agree():
    arrays = [torch.tensor(array, requires_grad=True) for array in ARRAYS]
    assert torch.autograd.gradcheck(lambda *given: LOSSES["logsumexp"][0](torch, *given), arrays)


def test_a_sharp_log_sum_exp_has_the_gradient_of_the_nearest():
    generator = torch.Generator().manual_seed(1)
    x, y = torch.rand(2, 50, 3, generator=generator).requires_grad_()
    (found,) = torch.autograd.grad((-lazy_squares(x, y) / 1e-9).logsumexp(1).sum() * -1e-9, y)
    (expected,) = torch.autograd.grad(squares(x, y).amin(1).sum(), y)
    assert found.dtype == torch.float32
    torch.testing.assert_close(found, expected)


def test_results_are_tensors_that_may_change_in_place():
    x = torch.rand(5, 2, requires_grad=True)
    labels = Vj(torch.arange(5)[:, None])
    kernel = torch.tensor(2.0) * LazyTensor(x[:, None]) * np.ones((1, 5, 1)) * labels
    assert kernel.argmin(1).dtype == torch.int64
    sums = kernel.sum(1)
    sums += 1
    sums.sum().backward()
    torch.testing.assert_close(x.grad, torch.full((5, 2), 20.0))
