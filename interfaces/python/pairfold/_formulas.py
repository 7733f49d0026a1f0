"""Formulas that are given as text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ._call import Array, ArrayLike, Fields, call
from ._keywords import takes_options

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


class Selection(NamedTuple):
    """The least or the greatest values, and where each was found: -1 where there was none."""

    values: Array
    indices: Array


@takes_options("reduce")
def reduce(
    formula: str,
    targets: Mapping[str, ArrayLike] | None = None,
    sources: Mapping[str, ArrayLike] | None = None,
    parameters: Mapping[str, ArrayLike] | None = None,
    **options: Unpack[_options.ReduceOptions],
) -> Any:
    """Sums a formula, given as text, over all pairs of a target and a source.

    The mappings give each variable's array: N or N x D for the targets, M or M x D for the sources,
    and a number or a vector for a parameter. A first axis of three is a batch. The result has a row
    for each target. The reductions min, max and k_smallest return a `Selection`.
    """
    groups = {"targets": targets, "sources": sources, "parameters": parameters}
    arguments = {role: Fields(arrays) for role, arrays in groups.items() if arrays}
    return call(
        "reduce",
        {"formula": formula, **arguments, "options": options},
        lambda results: Selection(**results) if "indices" in results else results["values"],
    )
