#include "numbers.hpp"

#include <cmath>

#include <pairfold/detail/constants.hpp>

namespace pairfold::formula::numbers {
namespace {

Number whole_power(Graph& g, Number base, int exponent) {
  if (exponent == 0) return {Graph::one};
  const Number half = whole_power(g, base, exponent / 2);
  const Number even = multiply(g, half, half);
  return exponent % 2 == 0 ? even : multiply(g, even, base);
}

}  // namespace

Number add(Graph& g, Number a, Number b) {
  return {g.add(a.real, b.real), g.add(a.imaginary, b.imaginary)};
}

Number subtract(Graph& g, Number a, Number b) {
  return {g.subtract(a.real, b.real), g.subtract(a.imaginary, b.imaginary)};
}

Number multiply(Graph& g, Number a, Number b) {
  if (a.is_real() && b.is_real()) return {g.multiply(a.real, b.real)};
  return {g.subtract(g.multiply(a.real, b.real), g.multiply(a.imaginary, b.imaginary)),
          g.add(g.multiply(a.real, b.imaginary), g.multiply(a.imaginary, b.real))};
}

Number divide(Graph& g, Number a, Number b) {
  if (b.is_real()) {
    return {g.divide(a.real, b.real), a.is_real() ? Graph::zero : g.divide(a.imaginary, b.real)};
  }
  // The square of an unscaled divisor would leave the range of float at 1e19.
  const Number size{g.add(g.make(Op::abs, b.real), g.make(Op::abs, b.imaginary))};
  const Number unit = divide(g, b, size);
  return multiply(g, a,
                  divide(g, conjugate(g, unit), {g.multiply(size.real, squared_modulus(g, unit))}));
}

Number conjugate(Graph& g, Number z) { return {z.real, g.scale(-1, z.imaginary)}; }

Id squared_modulus(Graph& g, Number z) { return g.add(g.square(z.real), g.square(z.imaginary)); }

Id modulus(Graph& g, Number z) {
  if (z.is_real()) return g.make(Op::abs, z.real);
  // Unscaled squares would leave the range of float at 1e19 and 1e-19.
  const Id size = g.add(g.make(Op::abs, z.real), g.make(Op::abs, z.imaginary));
  const Id scale = g.select(
      g.make(Op::less, size, g.constant(0x1p-40)), g.constant(0x1p80),
      g.select(g.make(Op::less, g.constant(0x1p40), size), g.constant(0x1p-80), Graph::one));
  return g.divide(g.make(Op::sqrt, squared_modulus(g, multiply(g, z, {scale}))), scale);
}

Id angle(Graph& g, Number z) { return g.make(Op::atan2, z.imaginary, z.real); }

Number exp(Graph& g, Number z) {
  return multiply(g, {g.make(Op::exp, z.real)},
                  {g.make(Op::cos, z.imaginary), g.make(Op::sin, z.imaginary)});
}

Id sinh(Graph& g, Id x) {
  if (x == Graph::zero) return x;
  return g.scale(0.5, g.subtract(g.make(Op::expm1, x), g.make(Op::expm1, g.scale(-1, x))));
}

Id cosh(Graph& g, Id x) {
  return g.scale(0.5, g.add(g.make(Op::exp, x), g.make(Op::exp, g.scale(-1, x))));
}

Number sin(Graph& g, Number z) {
  return {g.multiply(g.make(Op::sin, z.real), cosh(g, z.imaginary)),
          g.multiply(g.make(Op::cos, z.real), sinh(g, z.imaginary))};
}

Number cos(Graph& g, Number z) {
  return {g.multiply(g.make(Op::cos, z.real), cosh(g, z.imaginary)),
          g.scale(-1, g.multiply(g.make(Op::sin, z.real), sinh(g, z.imaginary)))};
}

Id sinc(Graph& g, Id x) {
  const Id angle = g.scale(detail::pi, x);
  const Id square = g.square(angle);
  // Near 0 the quotient's derivatives cancel, and those of the series do not.
  Id series = Graph::one;
  for (int n = 14; n > 0; n -= 2) {
    series = g.add(Graph::one, g.multiply(g.scale(-1.0 / (n * (n + 1)), square), series));
  }
  return g.select(g.make(Op::less, square, g.constant(0.25)), series,
                  g.divide(g.make(Op::sin, angle), angle));
}

Number log(Graph& g, Number z, bool complex) {
  if (!complex) return {g.make(Op::log, z.real)};
  return {g.make(Op::log, modulus(g, z)), angle(g, z)};
}

Number sqrt(Graph& g, Number z, bool complex) {
  if (!complex) return {g.make(Op::sqrt, z.real)};
  const Id larger = g.make(Op::sqrt, g.scale(0.5, g.add(modulus(g, z), g.make(Op::abs, z.real))));
  const Id other = g.multiply(g.scale(0.5, z.imaginary), g.make(Op::inverse, larger));
  const Id sign = g.select(g.make(Op::less, z.imaginary, Graph::zero), g.constant(-1), Graph::one);
  const Id is_left = g.make(Op::less, z.real, Graph::zero);
  return {g.select(is_left, g.multiply(sign, other), larger),
          g.select(is_left, g.multiply(sign, larger), other)};
}

Number power(Graph& g, Number base, Number exponent, bool complex) {
  const auto known = exponent.is_real() ? g.constant_in(exponent.real) : std::nullopt;
  if (known && std::abs(*known) <= 64 && 2 * *known == std::rint(2 * *known)) {
    const auto halves = static_cast<int>(std::abs(2 * *known));
    Number result = whole_power(g, base, halves / 2);
    if (halves % 2 == 1) result = multiply(g, result, sqrt(g, base, complex));
    return *known < 0 ? divide(g, {Graph::one}, result) : result;
  }
  if (!complex) return {g.make(Op::power, base.real, exponent.real)};
  const Number result = exp(g, multiply(g, exponent, log(g, base, true)));
  const Id size = modulus(g, base);
  return {g.select(size, result.real, g.make(Op::power, Graph::zero, exponent.real)),
          g.select(size, result.imaginary, Graph::zero)};
}

}  // namespace pairfold::formula::numbers
