"""One reduction of a formula, and its gradients as more of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ._call import Fields, call
from ._expression import PARAMETER, SOURCE, TARGET
from ._libraries import Arrays, Differentiable, Library, type_name


@dataclass(frozen=True)
class PairSum:
    """Its arrays and its results are problems x rows x components. One problem serves for all."""

    statements: str  # which define f from the variables v0, v1 and so on
    axes: tuple[int, ...]  # of the variables
    width: int  # of the results
    is_complex: bool
    kept: int  # the axis that the results have
    reduction: str
    options: Mapping[str, Any]
    # A pair of no weight, such as padding, must not set a shift under which the others underflow.
    weights_may_vanish: bool = False

    @property
    def selects(self) -> bool:
        return self.reduction in ("min", "max", "k_smallest")

    def result_shape(self, arrays: Arrays) -> tuple[int, int, int]:
        rows = (a.shape[1] for a, axis in zip(arrays, self.axes, strict=True) if axis == self.kept)
        problems = next((array.shape[0] for array in arrays if array.shape[0] != 1), 1)
        return problems, next(rows, 1), self.width

    def call(self, arrays: Arrays, results: Mapping[str, Any] | None = None) -> dict[str, Any]:
        groups = [Fields(), Fields(), Fields()]
        for number, (axis, array) in enumerate(zip(self.axes, arrays, strict=True)):
            groups[axis][f"v{number}"] = array
        weighty = "[where(f[1] == 0, -inf, f[0]), f[1]]"
        arguments = {
            "formula": self.statements + (weighty if self.weights_may_vanish else "f"),
            **dict(zip(("targets", "sources", "parameters"), groups, strict=True)),
            "reduction": self.reduction,
            "over": "j" if self.kept == TARGET else "i",
            "precision": "float" if type_name(arrays[0]) in ("float32", "complex64") else "double",
            # A NaN shows in a sum, as it does in NumPy, but a selection would pass over it.
            "check_finite": self.selects,
        }
        return call("reduce", {**arguments, **self.options, **(results or {})}, dict)

    def values(self, library: Library, arrays: Arrays) -> Any:
        """For a sum or a shifted sum. A shift counts as a constant."""
        function = Differentiable(
            lambda given: library.run(self, given)["values"],
            partial(self.gradients, library),
            self.reduction == "shifted_sum",
        )
        return library.apply(function, arrays)

    def gradients(
        self, library: Library, arrays: Arrays, result: Any, cotangent: Any, needed: Sequence[bool]
    ) -> list[Any]:
        xp = library.xp
        statements, given = self.statements, [*arrays, cotangent]
        if self.reduction == "shifted_sum":
            exponent = f"real(f[0]) - v{len(given)}"
            if self.weights_may_vanish:  # Only such pairs reach the bound, and would overflow.
                exponent = f"min({exponent}, 60)"
            statements += f"f = exp({exponent}) * f[1:]; "
            given[-1:] = cotangent[..., 1:], library.constant(xp.real(result[..., :1]))
        axes = self.axes + (self.kept,) * (len(given) - len(arrays))
        options = {name: value for name, value in self.options.items() if name != "plan"}
        plain = replace(self, axes=axes, reduction="sum", options=options, weights_may_vanish=False)

        gradients: list[Any] = [None] * len(arrays)
        for kept, group in self._passes(needed):
            parts = ", ".join(f"grad(f, v{number}, v{len(arrays)})" for number in group)
            is_complex = ["complex" in type_name(arrays[number]) for number in group]
            sums = replace(
                plain,
                statements=statements + f"f = [{parts}]; ",
                width=sum(arrays[number].shape[2] for number in group),
                is_complex=any(is_complex),
                kept=kept,
            ).values(library, given)
            first = 0
            for number, wants_complex in zip(group, is_complex, strict=True):
                shape = arrays[number].shape
                part = sums[..., first : first + shape[2]]
                gradients[number] = summed_to(xp, part if wants_complex else xp.real(part), shape)
                first += shape[2]
        return gradients

    def _passes(self, needed: Sequence[bool]) -> list[tuple[int, list[int]]]:
        """The variables of one axis share a pass, unless each must meet a tolerance of its own."""
        axes = {number: axis for number, axis in enumerate(self.axes) if needed[number]}
        spare = SOURCE if set(axes.values()) == {SOURCE, PARAMETER} else TARGET
        axes = {number: spare if axis == PARAMETER else axis for number, axis in axes.items()}
        if self.options.get("tolerance"):
            return [(axis, [number]) for number, axis in axes.items()]
        return [(side, [n for n in axes if axes[n] == side]) for side in sorted(set(axes.values()))]


def summed_to(xp: Any, array: Any, shape: Sequence[int]) -> Any:
    """The gradient of an array that was broadcast."""
    for axis, extent in enumerate(shape):
        if array.shape[axis] != extent:
            array = xp.sum(array, axis=axis, keepdims=True)
    return array
