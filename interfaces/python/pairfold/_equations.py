"""Differential equations that are given as formulas."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ._call import Array, ArrayLike, Fields, call
from ._keywords import takes_options
from ._orbits import with_status_names

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _options


@dataclass(frozen=True, eq=False)
class Solutions:
    """Each member's state at the `time` that it reached, and why it ended there.

    `samples` is N x K x S, with NaN at the times that a member did not reach.
    """

    states: Array
    status: list[str]
    succeeded: Array
    time: Array
    segments: Array
    iterations: Array
    sample_times: Array
    samples: Array


@takes_options("integrate")
def integrate(
    formula: str,
    interval: tuple[float, float],
    start: ArrayLike,
    parameters: Mapping[str, ArrayLike] | None = None,
    member_parameters: Mapping[str, ArrayLike] | None = None,
    **options: Unpack[_options.IntegrateOptions],
) -> Solutions:
    """Solves x' = f(t, x) or x'' = f(t, x, v) by Picard iteration, with f as a formula.

    `start` has a row for each member: x, and in second order then v. `parameters` gives further
    variables a number or a vector for all members, and `member_parameters` a row for each. If some
    members fail it warns; if all do, it raises WrongResultError.
    """
    groups = {"parameters": parameters, "member_parameters": member_parameters}
    arguments = {role: Fields(arrays) for role, arrays in groups.items() if arrays}
    return call(
        "integrate",
        {"formula": formula, "interval": interval, "start": start, **arguments, "options": options},
        lambda found: Solutions(**with_status_names(found)),
    )
