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
    is_foreign = hasattr(value, "__dlpack__") or hasattr(value, "__array_namespace__")
    if isinstance(value, np.ndarray):
        is_foreign = value.dtype.kind in "biufc"
    return variable(value if is_foreign else as_array(value, "a LazyTensor's array"), axis)


def _method(template: str, doc: str, **result: Any) -> Callable[..., Any]:
    """`result` has the width and whether it is complex, where they are not those of the operands."""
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
    __neg__ = _method("-{0}", "The negative.")
    __or__ = __ror__ = _method("dot({0}, {1})", "The dot product.", width=1)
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
    clamp = _method("min(max({0}, {1}), {2})", "x, kept between two bounds.")
    ifelse = _method(
        "where({0} >= 0, {1}, {2})", "The first where x is at least 0, else the second."
    )
    where = _method("where({0}, {1}, {2})", "The first where x is not 0, and else the second.")

    sqnorm2 = _method("sqnorm({0})", "The squared length.", width=1, is_complex=False)
    norm2 = _method("norm({0})", "The length.", width=1, is_complex=False)
    sqdist = _method("sqdist({0}, {1})", "The squared distance.", width=1, is_complex=False)
    normalize = _method("{0} * rsqrt(sqnorm({0}))", "The vector of length 1, or of 0 for 0.")
    cross = _method("cross({0}, {1})", "The cross product.")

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

    def weightedsqnorm(self: Self, weights: Any) -> Self:
        """x^T W x, where W is a number, a diagonal, or a matrix row by row."""
        matrix, width = node_of(weights), self._node.width
        if matrix.width not in (1, width, width**2):
            raise ValueError(
                f"pairfold.LazyTensor: the weights have {matrix.width} components, but must have "
                f"1, {width} or {width**2}"
            )
        forms = {width**2: "dot({0}, matvec({1}, {0}))", width: "sum({1} * {0} ^ 2)"}
        template = "{1} * sqnorm({0})" if matrix.width == 1 else forms[matrix.width]
        return self._made(template, self, matrix, width=1)

    def weightedsqdist(self: Self, other: Any, weights: Any) -> Self:
        """The `weightedsqnorm` of the difference."""
        return self._made("{0} - {1}", self, other).weightedsqnorm(weights)

    def matvecmult(self: Self, vector: Any) -> Self:
        """This matrix, row by row, times a vector."""
        width = self._node.width // node_of(vector).width
        return self._made("matvec({0}, {1})", self, vector, width=width)

    def vecmatmult(self: Self, matrix: Any) -> Self:
        """This vector times a matrix that is given row by row."""
        width = node_of(matrix).width // self._node.width
        return self._made("vecmat({0}, {1})", self, matrix, width=width)

    def tensorprod(self: Self, other: Any) -> Self:
        """The outer product, row by row."""
        width = self._node.width * node_of(other).width
        return self._made("outer({0}, {1})", self, other, width=width)

    def one_hot(self: Self, count: int) -> Self:
        """A vector with 1 at this index, and 0 elsewhere."""
        return self._made("round({0}) == {1}", self, list(range(count)))

    def grad(self: Self, with_respect_to: Any, cotangent: Any = 1) -> Self:
        """For each pair, the gradient of `(self | cotangent)` in one variable."""
        leaf = node_of(with_respect_to)
        if leaf.axis is None:
            raise ValueError("pairfold.LazyTensor: a gradient is taken in a variable")
        shape = {"width": leaf.width, "is_complex": leaf.is_complex}
        return self._made("grad({0}, {1}, {2})", self, leaf, cotangent, **shape)

    def __getitem__(self: Self, key: Any) -> Self:
        """A component, or neighbouring ones."""
        if isinstance(key, tuple):
            whole = (slice(None),) * (len(self._node.batch) + 2)
            if key[:-1] not in (whole, (Ellipsis,)):
                raise ValueError("pairfold.LazyTensor: only the last axis can be indexed")
            key = key[-1]
        chosen = range(self._node.width)[key if isinstance(key, slice) else operator.index(key)]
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
