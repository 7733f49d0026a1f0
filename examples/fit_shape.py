"""An ellipse is fitted to unordered points by gradient descent, with PyTorch's autograd."""

import torch

from pairfold import Vi, Vj


def ellipse(shape: torch.Tensor, count: int) -> torch.Tensor:
    """Points on the ellipse whose shape is: the centre's x and y, the two half axes, the tilt."""
    x, y, a, b, tilt = shape
    t = torch.arange(count) * (2 * torch.pi / count)
    u, v = a * t.cos(), b * t.sin()
    cos, sin = tilt.cos(), tilt.sin()
    return torch.stack([x + u * cos - v * sin, y + u * sin + v * cos], dim=1)


def mean_distance(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    return (Vi(x) - Vj(y)).norm2().sum(axis=1).mean() / len(y)


def fit(points: torch.Tensor, steps: int = 200) -> torch.Tensor:
    """Lowers the energy distance between the clouds, which needs no matching of their points."""
    shape = torch.tensor([0.0, 0.0, 1.0, 0.8, 0.0], requires_grad=True)
    descent = torch.optim.SGD([shape], lr=0.5, momentum=0.8)
    for _ in range(steps):
        descent.zero_grad()
        model = ellipse(shape, 200)
        loss = 2 * mean_distance(model, points) - mean_distance(model, model)
        loss.backward()
        descent.step()
    return shape.detach()


def main() -> None:
    torch.manual_seed(1)
    truth = torch.tensor([0.5, -0.3, 1.5, 0.6, 0.4])
    points = ellipse(truth, 500)[torch.randperm(500)] + 0.02 * torch.randn(500, 2)
    for name, shape in (("True", truth), ("Fitted", fit(points))):
        print(f"{name:6}", *(f"{value:6.3f}" for value in shape))


if __name__ == "__main__":
    main()
