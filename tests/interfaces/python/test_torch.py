"""LazyTensor's gradients, against those of PyTorch's dense arrays."""

import re

import numpy as np
import pytest
from conftest import ROOT, example
from lazy_losses import ARRAYS, LOSSES, lazy_squares, squares

from pairfold import LazyTensor, Vi, Vj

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


def test_the_example_recovers_an_ellipse(capsys):
    example("fit_shape").main()
    truth, fitted = (line.split()[1:] for line in capsys.readouterr().out.splitlines())
    np.testing.assert_allclose(np.double(fitted), np.double(truth), atol=0.01)


@pytest.mark.parametrize("name", LOSSES)
def test_gradients_inside_and_outside_of_vmap(name):
    x, y, b, s = map(torch.tensor, ARRAYS)

    def both_ways(function):
        def loss(own):
            return function(torch, x, own, b, s).sin().sum()

        sources = torch.stack([y, y * y], dim=1)
        inside = torch.vmap(torch.func.grad(loss), in_dims=1, out_dims=1)(sources)
        return inside, torch.func.grad(lambda all: torch.vmap(loss, 1)(all).sum())(sources)

    torch.testing.assert_close(*map(both_ways, LOSSES[name]))


def test_padding_of_no_weight_changes_no_log_sum_exp():
    x, y = (torch.tensor(array, dtype=torch.float32, requires_grad=True) for array in ARRAYS[:2])
    weights = torch.eye(7)[:, 2:5].requires_grad_()
    found = (-1e4 * lazy_squares(x, y)).logsumexp(1, weight=Vj(weights)) / 1e4
    expected = -squares(x, y)[:, 2:5]
    torch.testing.assert_close(found, expected)
    *gradients, of_weights = torch.autograd.grad(found.sum(), (x, y, weights))
    torch.testing.assert_close(gradients, torch.autograd.grad(expected.sum(), (x, y)))
    assert of_weights.isfinite().all()


def test_a_target_without_pairs_spoils_no_gradient():
    x = torch.tensor([[0.0], [9.0]], requires_grad=True)
    y = torch.tensor([[0.5], [20.0]], requires_grad=True)
    lazy_squares(x, y).logsumexp(1, cutoff=1).exp().sum().backward()
    slope = torch.tensor([[0.25], [-torch.inf]]).exp()
    torch.testing.assert_close((x.grad, y.grad), (-slope, slope))
    assert lazy_squares(x, y[:0]).min(1).isposinf().all()


def test_only_alpha_need_be_a_tensor():
    _, y, b, s = ARRAYS
    alpha = torch.tensor(s, requires_grad=True)
    (-lazy_squares(y, y)).exp().solve(b, alpha=alpha, eps=1e-12).sum().backward()
    inverse = np.linalg.inv(np.exp(-squares(y, y)) + s * np.eye(7))
    assert alpha.grad.item() == pytest.approx(-(inverse @ inverse @ b).sum())


def test_nothing_is_recorded_without_grad():
    x = torch.tensor(ARRAYS[0], requires_grad=True)
    for mode in (torch.no_grad, torch.inference_mode):
        with mode():
            distances = lazy_squares(x, x)
            assert not distances.sum(1).requires_grad
            assert not distances.min(1).requires_grad


def test_the_guides_snippet():
    """It is marked `py`, since tests/docs runs those marked `python`, and has no PyTorch."""
    guide = (ROOT / "docs/guides/lazy-tensors.md").read_text(encoding="utf-8")
    (snippet,) = re.findall(r"^```py\n(.*?)^```", guide, re.DOTALL | re.MULTILINE)
    exec(snippet, names := {})
    x, y, width = (names[name] for name in ("x", "y", "width"))
    loss = -(-squares(x, y) / width**2).logsumexp(1).mean()
    torch.testing.assert_close((x.grad, width.grad), torch.autograd.grad(loss, (x, width)))


@pytest.mark.parametrize("name", ["sum", "logsumexp", "softmax", "nearest"])
def test_gradients_in_many_dimensions_far_from_the_origin(name):
    generator = torch.Generator().manual_seed(1)
    x, y, b = (torch.rand(count, 200, generator=generator) / 10 for count in (40, 70, 70))

    def derivatives_in(dtype, function):
        given = (x + 100, y + 100, b * (name != "nearest"), torch.ones(1))
        arrays = [array.to(dtype).requires_grad_() for array in given]
        value = function(torch, *arrays)
        return value, *torch.autograd.grad(value.square().sum(), arrays)

    both = map(derivatives_in, (torch.float32, torch.float64), LOSSES[name])
    for found, expected in zip(*both, strict=True):
        assert (found - expected).abs().max() < 1e-4 * expected.abs().max() + 1e-6


def test_a_solve_that_is_not_quite_hermitian_has_the_true_gradient():
    def solution(y, b):
        y_i, y_j = Vi(y), Vj(y)
        kernel = (-y_i.sqdist(y_j)).exp() * (1 + 0.05j * y_j[0] + 0.1 * y_i[1])
        return kernel.solve(b, alpha=3, eps=1e-14, cutoff=0.7, positions=(y_i, y_j))

    arrays = [torch.tensor(array, requires_grad=True) for array in ARRAYS[1:3]]
    assert torch.autograd.gradcheck(solution, arrays, fast_mode=True)
    assert torch.autograd.gradgradcheck(solution, arrays, fast_mode=True)
