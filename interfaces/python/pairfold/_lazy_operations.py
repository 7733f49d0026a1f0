"""The operations that make one LazyTensor of others. Their names and conventions are KeOps'."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

import numpy as np

from ._call import as_array
from ._expression import Node, combined, constant, transposed, variable

Self = TypeVar("Self", bound="Operations")


def array_of(value: Any) -> Any:
    """The caller's own array, unless it is not one of numbers in a library."""
    if isinstance(value, np.ndarray | np.generic):
        is_usable = type(value) is np.ndarray and value.dtype.kind in "biufc"
    else:
        is_usable = hasattr(value, "__dlpack__") or hasattr(value, "__array_namespace__")
    return value if is_usable else as_array(value, "a LazyTensor's array")


def node_of(value: Any, axis: int | None = None) -> Node:
    if isinstance(value, Operations):
        return value._node
    if isinstance(value, Node):
        return value
    if isinstance(value, numbers.Number | np.bool_):
        return constant([value])  # type: ignore[list-item]
    if (
        isinstance(value, list)
        and axis in (None, 2)
        and all(isinstance(v, numbers.Number) for v in value)
    ):
        return constant(value)
    if isinstance(value, tuple):
        if len(value) != 3 or value[0] < 0 or value[1] < 1 or value[2] not in (0, 1, 2):
            raise ValueError("pairfold.LazyTensor: a tuple is (argument, components, axis)")
        return Node(width=value[1], axis=value[2], argument=value[0])
    return variable(array_of(value), axis)


def _method(template: str, doc: str, **result: Any) -> Callable[..., Any]:
    """`result` has the width and whether it is complex, where the operands do not say."""
    count = 1 + ("{1}" in template) + ("{2}" in template)

    def method(self: Self, *others: Any) -> Self:
        if 1 + len(others) != count:
            raise TypeError(
                f"pairfold.LazyTensor: this takes {count - 1} arguments, not {len(others)}"
            )
        return self._made(template, self, *others, **result)

    method.__doc__ = doc
    return method


def _function(name: str) -> Callable[..., Any]:
    return _method(name + "({0})", f"The {name} of each component.")


def _condition(symbol: str) -> Callable[..., Any]:
    return _method(f"{{0}} {symbol} {{1}}", "1 where it holds, and else 0.", is_complex=False)


class Operations:
    __slots__ = ("_node",)
    __array_ufunc__ = None  # so that NumPy leaves `array * lazy` to this class
    _node: Node

    @classmethod
    def _made(cls: type[Self], template: str, *operands: Any, **result: Any) -> Self:
        return cls._of(combined(template, *map(node_of, operands), **result))

    @classmethod
    def _of(cls: type[Self], node: Node) -> Self:
        made = object.__new__(cls)
        made._node = node
        return made

    def __bool__(self) -> NoReturn:
        raise TypeError("pairfold.LazyTensor: it has no one truth value; join comparisons with &")

    __add__ = __radd__ = _method("{0} + {1}", "The sum.")
    __sub__ = _method("{0} - {1}", "The difference.")
    __rsub__ = _method("{1} - {0}", "The difference.")
    __mul__ = __rmul__ = _method("{0} * {1}", "The product of each component.")
    __truediv__ = _method("{0} / {1}", "The quotient of each component.")
    __rtruediv__ = _method("{1} / {0}", "The quotient of each component.")
    __rpow__ = _method("{1} ^ {0}", "The power of each component.")
    __mod__ = _method("mod({0}, {1})", "The remainder, with the sign of the divisor.")
    __rmod__ = _method("mod({1}, {0})", "The remainder, with the sign of the divisor.")
    __floordiv__ = _method("floor({0} / {1})", "The quotient, rounded down.")
    __rfloordiv__ = _method("floor({1} / {0})", "The quotient, rounded down.")
    __pos__ = _method("{0}", "The same values.")
    __neg__ = _method("-{0}", "The negative.")
    __and__ = __rand__ = _method("{0} != 0 & {1} != 0", "1 where neither is 0.", is_complex=False)
    __invert__ = _method("{0} == 0", "1 where it is 0.", is_complex=False)
    __abs__ = abs = _method("abs({0})", "The modulus of each component.", is_complex=False)
    __lt__ = _condition("<")
    __le__ = _condition("<=")
    __gt__ = _condition(">")
    __ge__ = _condition(">=")
    __eq__ = _condition("==")
    __ne__ = _condition("!=")

    exp = _function("exp")
    expm1 = _function("expm1")
    log = _function("log")
    log1p = _function("log1p")
    sqrt = _function("sqrt")
    sin = _function("sin")
    cos = _function("cos")
    tan = _function("tan")
    asin = _function("asin")
    acos = _function("acos")
    atan = _function("atan")
    sinh = _function("sinh")
    cosh = _function("cosh")
    tanh = _function("tanh")
    erf = _function("erf")
    erfc = _function("erfc")
    sign = _function("sign")
    floor = _function("floor")
    ceil = _function("ceil")
    rsqrt = _method("rsqrt({0})", "1 / sqrt(x), but 0 at 0.")
    square = _method("{0} ^ 2", "The square of each component.")
    xlogx = _method("xlogx({0})", "x log(x), and 0 at 0.")
    sinc = _method("sinc({0})", "sin(pi x) / (pi x), and 1 at 0.")
    sinxdivx = _method("sinc({0} / pi)", "sin(x) / x, and 1 at 0.")
    atan2 = _method("atan2({0}, {1})", "The angle of the point (other, self).")
    step = _method("{0} >= 0", "1 from 0 on, and else 0.")
    relu = _method("max({0}, 0)", "x, or 0 if that is larger.")
    ifelse = _method(
        "where({0} >= 0, {1}, {2})", "The first where x is at least 0, else the second."
    )
    where = _method("where({0}, {1}, {2})", "The first where x is not 0, and else the second.")

    sqnorm2 = _method("sqnorm({0})", "The squared length.", width=1, is_complex=False)
    norm2 = _method("norm({0})", "The length.", width=1, is_complex=False)
    sqdist = _method("sqdist({0}, {1})", "The squared distance.", width=1, is_complex=False)
    normalize = _method("{0} * rsqrt(sqnorm({0}))", "The vector of length 1, or of 0 for 0.")

    conj = _method("conj({0})", "The complex conjugate.")
    angle = _method("angle({0})", "The argument of each component.", is_complex=False)
    real = property(_method("real({0})", "The real part.", is_complex=False))
    imag = property(_method("imag({0})", "The imaginary part.", is_complex=False))
    real2complex = _method("complex({0}, 0)", "x + 0j", is_complex=True)
    imag2complex = _method("complex(0, {0})", "1j x", is_complex=True)
    exp1j = _method("exp(complex(0, {0}))", "exp(1j x)", is_complex=True)

    def __pow__(self: Self, exponent: Any) -> Self:
        """The power of each component. As in KeOps, 0 to the power of -0.5 is 0."""
        if isinstance(exponent, float) and exponent == -0.5 and not self._node.is_complex:
            return self._made("rsqrt({0})", self)
        return self._made("{0} ^ {1}", self, exponent)

    power = __pow__

    def clamp(self: Self, min: Any = None, max: Any = None) -> Self:
        """x, kept between two bounds, of which either may be left out."""
        above = self if min is None else self._made("max({0}, {1})", self, min)
        return above if max is None else self._made("min({0}, {1})", above, max)

    def mod(self: Self, modulus: Any, offset: Any = 0) -> Self:
        """The remainder, from `offset` up to `offset + modulus`."""
        return self._made("{0} - {1} * floor(({0} - {2}) / {1})", self, modulus, offset)

    def round(self: Self, digits: int = 0) -> Self:
        """To this many decimal places. Halves go away from 0."""
        return self._made("round({0} * {1}) / {1}", self, 10.0**digits)

    def norm(self: Self, dim: int = -1) -> Self:
        """The length, over the last axis."""
        self._require_last(dim)
        return self._made("norm({0})", self, width=1, is_complex=False)

    def one_hot(self: Self, count: int) -> Self:
        """A vector with 1 at this index, and 0 elsewhere."""
        return self._made("round({0}) == {1}", self, list(range(count)))

    def bspline(self: Self, x: Any, k: int = 0) -> Self:
        """The B-splines of degree k on these knots, at the number x."""
        if node_of(x).width != 1 or not 0 <= k <= self._node.width - 2:
            raise ValueError("pairfold.LazyTensor: B-splines need one x, and at least k + 2 knots")
        splines = self._made("{0} <= {2} & {2} < {1}", self[:-1], self[1:], x)
        for degree in range(1, k + 1):
            ramp = "where({0} < {1}, ({2} - {0}) / ({1} - {0}), 0)"
            rise = self._made(ramp, self[:-degree], self[degree:], x)
            splines = rise[:-1] * splines[:-1] + (1 - rise[1:]) * splines[1:]
        return splines

    def __getitem__(self: Self, key: Any) -> Self:
        """A component, or neighbouring ones."""
        if isinstance(key, tuple):
            whole = (slice(None),) * (len(self._node.batch) + 2)
            if key[:-1] not in (whole, (Ellipsis,)):
                raise ValueError("pairfold.LazyTensor: only the last axis can be indexed")
            key = key[-1]
        width = self._node.width
        if not isinstance(key, slice) and not -width <= operator.index(key) < width:
            raise IndexError(f"pairfold.LazyTensor: there is no component {key} among {width}")
        chosen = range(width)[key]
        if isinstance(chosen, int):
            chosen = range(chosen, chosen + 1)
        if chosen.step != 1 or not chosen:
            raise ValueError("pairfold.LazyTensor: a slice needs a step of 1, and a component")
        return self._made(f"{{0}}[{chosen.start}:{chosen.stop}]", self, width=len(chosen))

    def elem(self: Self, index: int) -> Self:
        """One component."""
        return self[index]

    def extract(self: Self, first: int, count: int) -> Self:
        """`count` components from `first` on."""
        if not 0 <= first <= self._node.width - count:
            raise ValueError(f"pairfold.LazyTensor: there are {self._node.width} components")
        return self[first : first + count]

    def concat(self: Self, other: Any) -> Self:
        """These components, and then the other's."""
        return self.concatenate((self, other))

    @classmethod
    def concatenate(cls: type[Self], parts: Sequence[Any], axis: int = -1) -> Self:
        """The components of all, one after another."""
        nodes = list(map(node_of, parts))
        if not nodes:
            raise ValueError("pairfold.LazyTensor: there is nothing to concatenate")
        template = "[" + ", ".join(["{}"] * len(nodes)) + "]"
        whole = cls._made(template, *nodes, width=sum(node.width for node in nodes))
        whole._require_last(axis)
        return whole

    @classmethod
    def cat(cls: type[Self], parts: Sequence[Any], dim: int = -1) -> Self:
        """The same as `concatenate`."""
        return cls.concatenate(parts, dim)

    def t(self: Self) -> Self:
        """With the targets and the sources exchanged."""
        return self._of(transposed(self._node))

    T = property(t)

    def _is_last(self, axis: int) -> bool:
        return axis in (-1, len(self._node.batch) + 2)

    def _require_last(self, axis: int) -> None:
        if not self._is_last(axis):
            raise ValueError("pairfold.LazyTensor: this works only on the last axis")
