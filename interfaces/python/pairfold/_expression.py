"""What a LazyTensor stands for: a graph of operations on variables, and its text."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ._libraries import type_name

TARGET, SOURCE, PARAMETER = range(3)


@dataclass(frozen=True, eq=False)
class Node:
    """A variable, if it has an axis; otherwise `template` with its operands filled in."""

    template: str = ""
    operands: tuple[Node, ...] = ()
    width: int = 1
    is_complex: bool = False
    batch: tuple[int, ...] = ()
    counts: tuple[int | None, int | None] = (None, None)  # of the targets and of the sources
    axis: int | None = None
    array: Any = None
    argument: int | None = None  # for an array that comes later: its place in the call
    is_lone: bool = False  # a parameter of shape (..., 1, 1, D), which may be a set of one point

    def __repr__(self) -> str:
        return text_of(self)[0]

    def is_same_variable(self, other: Node) -> bool:
        same_source = self.array is other.array and self.argument == other.argument
        return self.axis is not None and self.axis == other.axis and same_source


def _literal(number: complex) -> str:
    if isinstance(number, complex | np.complexfloating):
        return f"complex({_literal(number.real)}, {_literal(number.imag)})"
    return "(0 / 0)" if math.isnan(number) else f"({float(number)!r})"


def constant(numbers: Sequence[complex]) -> Node:
    if not numbers:
        raise ValueError("pairfold.LazyTensor: a list needs at least one number")
    text = ", ".join(map(_literal, numbers))
    is_complex = any(isinstance(number, complex | np.complexfloating) for number in numbers)
    return Node(text if len(numbers) == 1 else f"[{text}]", (), len(numbers), is_complex)


def variable(array: Any, axis: int | None) -> Node:
    """From ... x N x 1 x D, ... x 1 x M x D, a matrix with its axis, or a parameter's vector."""
    shape = tuple(array.shape)
    is_lone = axis is None and shape[-3:-1] == (1, 1)
    if len(shape) >= 3 and axis is None:
        if 1 not in shape[-3:-1]:
            raise ValueError(
                f"pairfold.LazyTensor: an array of shape {shape} must end in (N, 1, D), (1, M, D) "
                "or (1, 1, D)"
            )
        axis = TARGET if shape[-3] != 1 else SOURCE if shape[-2] != 1 else PARAMETER
        shape = (*shape[:-3], shape[-3] * shape[-2], shape[-1])
    elif len(shape) <= 1 and axis in (None, PARAMETER):
        axis, shape = PARAMETER, (1, math.prod(shape))
    elif axis == PARAMETER:
        shape = (*shape[:-1], 1, shape[-1])
    elif len(shape) < 2 or axis not in (TARGET, SOURCE):
        raise ValueError(
            f"pairfold.LazyTensor: an array of shape {shape} could be targets, sources or a "
            "parameter; give N x D with an axis of 0 or 1, or index it as [:, None] or [None]"
        )
    count, width = shape[-2:]
    if width == 0:
        raise ValueError(f"pairfold.LazyTensor: an array of shape {array.shape} has no components")
    counts = (count if axis == TARGET else None, count if axis == SOURCE else None)
    is_complex = "complex" in type_name(array)
    return Node("", (), width, is_complex, shape[:-2], counts, axis, array, is_lone=is_lone)


def _agreed(what: str, sizes: Set[int | None]) -> int | None:
    known = sorted(size for size in sizes if size is not None)
    if len(known) > 1:
        raise ValueError(f"pairfold.LazyTensor: {known[0]} {what} do not fit with {known[1]}")
    return known[0] if known else None


def _broadcast(batches: set[tuple[int, ...]]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*batches) if len(batches) > 1 else batches.pop()
    except ValueError:
        shapes = " and ".join(map(str, sorted(batches - {()})))
        raise ValueError(f"pairfold.LazyTensor: batches of shapes {shapes} do not fit") from None


def combined(
    template: str, *operands: Node, width: int | None = None, is_complex: bool | None = None
) -> Node:
    """By default an operation on each component, which is complex if an operand is."""
    if width is None:
        width = _agreed("components", {node.width for node in operands} - {1}) or 1
    if is_complex is None:
        is_complex = any(node.is_complex for node in operands)
    batch = _broadcast({node.batch for node in operands})
    targets = _agreed("targets", {node.counts[TARGET] for node in operands})
    sources = _agreed("sources", {node.counts[SOURCE] for node in operands})
    return Node(template, operands, width, is_complex, batch, (targets, sources))


def in_order(root: Node) -> Iterator[Node]:
    """Each node once, after its operands. A chain may be too long for recursion."""
    seen = {root}
    path = [(root, iter(root.operands))]
    while path:
        operand = next(path[-1][1], None)
        if operand is None:
            yield path.pop()[0]
        elif operand not in seen:
            seen.add(operand)
            path.append((operand, iter(operand.operands)))


def text_of(root: Node) -> tuple[str, list[Node]]:
    """Statements that end by defining f, and the variables v0, v1 and so on that they read."""
    names: dict[Node, str] = {}
    variables: list[Node] = []
    statements: list[str] = []
    for node in in_order(root):
        if node.axis is not None:
            names[node] = f"v{len(variables)}"
            variables.append(node)
        elif not node.operands:
            names[node] = node.template
        else:
            names[node] = f"t{len(statements)}"
            value = node.template.format(*(names[operand] for operand in node.operands))
            statements.append(f"{names[node]} = {value}; ")
    return "".join(statements) + f"f = {names[root]}; ", variables


def transposed(root: Node) -> Node:
    """With the targets and the sources exchanged."""
    copies: dict[Node, Node] = {}
    for node in in_order(root):
        copies[node] = replace(
            node,
            operands=tuple(copies[operand] for operand in node.operands),
            counts=node.counts[::-1],
            axis=SOURCE if node.axis == TARGET else TARGET if node.axis == SOURCE else node.axis,
        )
    return copies[root]
