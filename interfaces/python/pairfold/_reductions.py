"""A LazyTensor's reductions, from pair sums and the caller's own library."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ._expression import PARAMETER, SOURCE, TARGET, Node, combined, constant, text_of, variable
from ._libraries import Arrays, library_of, type_name
from ._pair_sum import PairSum

# These tell KeOps where and how to compute, and change no result.
_OF_KEOPS = frozenset(
    [
        "backend",
        "device_id",
        "dtype_acc",
        "use_double_acc",
        "sum_scheme",
        "enable_chunks",
        "use_fast_math",
    ]
)
_OWN = frozenset(["cutoff", "tolerance", "period", "plan", "positions"])


def checked_options(options: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() - _OWN - _OF_KEOPS:
        advice = "; a cutoff leaves out distant pairs" if name == "ranges" else ""
        raise TypeError(f"pairfold.LazyTensor: a reduction takes no keyword {name!r}{advice}")
    return {name: value for name, value in given.items() if name in _OWN}


def _filled_in(leaf: Node, arguments: Arrays) -> Node:
    if leaf.argument is None:
        return leaf
    array = arguments[leaf.argument]
    filled = variable(array, leaf.axis)
    if filled.width != leaf.width or filled.is_complex:
        raise ValueError(
            f"pairfold.LazyTensor: argument {leaf.argument} must be real, with {leaf.width} "
            f"components, but has the shape {tuple(array.shape)} and the type {array.dtype}"
        )
    return filled


def deciding_precision(leaves: list[Node]) -> list[Any]:
    """The arrays of the points. Parameters count only if those hold nothing but whole numbers."""
    data = [leaf.array for leaf in leaves if leaf.axis != PARAMETER or leaf.is_lone]
    if any("float" in name or "complex" in name for name in map(type_name, data)):
        return data
    return [leaf.array for leaf in leaves]


def _with_both_sides(leaves: list[Node]) -> list[Node]:
    """A cut-off needs a target and a source, even if one of the sets has a single point."""
    counts = combined("", *leaves, width=1).counts
    single = [side for side in (TARGET, SOURCE) if counts[side] in (None, 1)]
    sides = itertools.cycle(single or [PARAMETER])
    return [replace(leaf, axis=next(sides)) if leaf.is_lone else leaf for leaf in leaves]


class Bound:
    """A formula with all its arrays, in one precision and in one library with its companions."""

    def __init__(
        self, root: Node, arguments: Arrays, options: Mapping[str, Any], *companions: Any
    ) -> None:
        self.root = root
        self.statements, self.leaves = text_of(root)
        wanted = max(
            (leaf.argument + 1 for leaf in self.leaves if leaf.argument is not None), default=0
        )
        if len(arguments) != wanted:
            raise TypeError(
                f"pairfold.LazyTensor: this takes {wanted} arrays, not {len(arguments)}"
            )
        if not self.leaves:
            raise ValueError(
                "pairfold.LazyTensor: a formula of numbers alone has nothing to reduce"
            )
        self.options = dict(options)
        if "positions" in options:
            self.options["positions"] = ",".join(map(self._name_of, options["positions"]))

        filled = [_filled_in(leaf, arguments) for leaf in self.leaves]
        if options.keys() & {"cutoff", "tolerance", "period"}:
            filled = _with_both_sides(filled)
        self.axes = tuple(leaf.axis for leaf in filled if leaf.axis is not None)
        self.batch = combined("", *filled, width=1).batch
        self.library = library_of([*(leaf.array for leaf in filled), *companions])
        data = deciding_precision(filled)
        self.arrays = [
            self._as_problems(leaf, self.library.type_for(data, leaf.is_complex)) for leaf in filled
        ]

    def _name_of(self, position: Node) -> str:
        for number, leaf in enumerate(self.leaves):
            if leaf.is_same_variable(position):
                return f"v{number}"
        raise ValueError("pairfold.LazyTensor: positions must be variables of the formula")

    def _as_problems(self, leaf: Node, dtype: str) -> Any:
        xp = self.library.xp
        shape = (next((count for count in leaf.counts if count is not None), 1), leaf.width)
        array = xp.reshape(self.library.converted(leaf.array, dtype), (*leaf.batch, *shape))
        if math.prod(leaf.batch) == 1:
            return xp.reshape(array, (1, *shape))
        whole = xp.broadcast_to(array, (*self.batch, *shape))
        return xp.reshape(whole, (math.prod(self.batch), *shape))

    def pair_sum(self, kept: int, reduction: str, k: int = 1) -> PairSum:
        options = self.options | ({"k": k} if reduction == "k_smallest" else {})
        return PairSum(
            self.statements,
            self.axes,
            k * self.root.width,
            self.root.is_complex,
            kept,
            reduction,
            options,
        )

    def unfolded(self, results: Any, *last: int) -> Any:
        """With the caller's batch axes."""
        shape = (*self.batch, results.shape[1], *(last or results.shape[2:]))
        return self.library.xp.reshape(results, shape)


def summed(root: Node, kept: int, options: Mapping[str, Any], *arguments: Any) -> Any:
    bound = Bound(root, arguments, options)
    return bound.unfolded(bound.pair_sum(kept, "sum").values(bound.library, bound.arrays))


def _shifted_sums(
    score: Node,
    weights: list[Node],
    kept: int,
    options: Mapping[str, Any],
    arguments: Arrays,
    may_vanish: bool = False,
) -> tuple[Any, Any, Any]:
    """The caller's library, the shift m, and the sums of exp(score - m) times each weight."""
    if score.width != 1 or score.is_complex:
        raise ValueError("pairfold.LazyTensor: an exponent must be one real number for each pair")
    template = "[" + ", ".join(["{}"] * (1 + len(weights))) + "]"
    root = combined(template, score, *weights, width=1 + sum(node.width for node in weights))
    bound = Bound(root, arguments, options)
    pair_sum = replace(bound.pair_sum(kept, "shifted_sum"), weights_may_vanish=may_vanish)
    sums = bound.unfolded(pair_sum.values(bound.library, bound.arrays))
    return bound.library.xp, bound.library.constant(sums[..., :1]), sums[..., 1:]


def log_sum_exp(
    score: Node, weights: list[Node], kept: int, options: Mapping[str, Any], *arguments: Any
) -> Any:
    if weights and weights[0].width > 1:  # Each column needs a shift that suits its own zeros.
        parts = (combined(f"{{}}[{c}]", weights[0], width=1) for c in range(weights[0].width))
        columns = [log_sum_exp(score, [part], kept, options, *arguments) for part in parts]
        return library_of(columns).xp.stack([column[..., 0] for column in columns], axis=-1)
    factors = weights or [constant([1])]
    xp, shift, sums = _shifted_sums(score, factors, kept, options, arguments, bool(weights))
    # A sum of nothing has the logarithm -inf, and must not put a NaN into the other gradients.
    is_empty = sums == 0
    logs = shift + xp.log(xp.where(is_empty, xp.ones_like(sums), sums))
    return xp.where(is_empty, xp.full_like(logs, -math.inf), logs)


def softmax_sum(
    score: Node, weight: Node, kept: int, options: Mapping[str, Any], *arguments: Any
) -> Any:
    xp, _, sums = _shifted_sums(score, [constant([1]), weight], kept, options, arguments)
    total = sums[..., :1]
    return sums[..., 1:] / xp.where(total == 0, xp.ones_like(total), total)


def _with_gradients(bound: Bound, search: PairSum, values: Any, indices: Any) -> Any:
    """The formula is evaluated again at the pairs that were selected, each as a target."""
    library, xp = bound.library, bound.library.xp
    problems, rows, columns = indices.shape
    width = bound.root.width
    others = xp.reshape(indices, (problems, rows * columns))
    own = library.converted(xp.arange(rows * columns) // columns, "int64")[None]

    def gathered(array: Any, axis: int) -> Any:
        problem = library.converted(xp.arange(array.shape[0]), "int64")[:, None]
        return (
            array if axis == PARAMETER else array[problem, own if axis == search.kept else others]
        )

    axes = tuple(TARGET if axis == SOURCE else axis for axis in search.axes)
    again = replace(search, axes=axes, width=width, kept=TARGET, reduction="sum", options={})
    found = again.values(library, list(map(gathered, bound.arrays, search.axes)))
    by_component = xp.reshape(found, (problems, rows, columns // width, width, width))
    found = xp.reshape(xp.diagonal(by_component, 0, -2, -1), values.shape)
    return values + xp.where(xp.isfinite(values), found - library.constant(found), 0)


def selected(
    root: Node,
    reduction: str,
    k: int,
    wants: str,
    kept: int,
    options: Mapping[str, Any],
    *arguments: Any,
) -> Any:
    """`wants` is "values", "indices" or "both"."""
    bound = Bound(root, arguments, options)
    library = bound.library
    search = bound.pair_sum(kept, reduction, k)
    results = library.run(search, [library.constant(array) for array in bound.arrays])
    values, indices = results["values"], library.converted(results["indices"], "int64")
    has_pairs = all(array.shape[1] > 0 for array in bound.arrays)
    if wants != "indices" and has_pairs and library.may_differentiate(bound.arrays):
        values = _with_gradients(bound, search, values, indices)
    last = (k, root.width) if reduction == "k_smallest" and root.width > 1 else ()
    values, indices = bound.unfolded(values, *last), bound.unfolded(indices, *last)
    return {"values": values, "indices": indices, "both": (values, indices)}[wants]
