// Complex arithmetic, and the functions that are made of others, as nodes of a graph.
#pragma once

#include "graph.hpp"

namespace pairfold::formula {

/// A real number's imaginary part is the constant 0, so it costs nothing.
struct Number {
  Id real;
  Id imaginary = Graph::zero;

  bool is_real() const { return imaginary == Graph::zero; }
};

namespace numbers {

Number add(Graph& g, Number a, Number b);
Number subtract(Graph& g, Number a, Number b);
Number multiply(Graph& g, Number a, Number b);
Number divide(Graph& g, Number a, Number b);
Number conjugate(Graph& g, Number z);
Number exp(Graph& g, Number z);
Number sin(Graph& g, Number z);
Number cos(Graph& g, Number z);
Id squared_modulus(Graph& g, Number z);
Id modulus(Graph& g, Number z);
Id angle(Graph& g, Number z);
Id sinh(Graph& g, Id x);
Id cosh(Graph& g, Id x);
Id sinc(Graph& g, Id x);

// With `complex`, these take a negative number to the complex plane and not to NaN.
Number log(Graph& g, Number z, bool complex);
Number sqrt(Graph& g, Number z, bool complex);
Number power(Graph& g, Number base, Number exponent, bool complex);

}  // namespace numbers
}  // namespace pairfold::formula
