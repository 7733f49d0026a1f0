// The reducers that add: plain sums, and sums weighted by exponentials.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include <pairfold/math.hpp>
#include <pairfold/span.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail {

/// The value that goes with a score when only the weights are wanted.
struct Nothing {
  template <class Real>
  PAIRFOLD_INLINE friend Nothing operator*(Real /*factor*/, Nothing /*x*/) {
    return {};
  }
  PAIRFOLD_INLINE Nothing operator+(Nothing /*x*/) const { return {}; }
  PAIRFOLD_INLINE Nothing operator-(Nothing /*x*/) const { return {}; }
};

/// Applies a function to each real number in a value.
template <class T, class Function>
PAIRFOLD_INLINE T each_scalar(const T& x, const Function& function) {
  static_assert(std::is_arithmetic_v<T>, "a sum takes numbers, complex numbers or Vecs of them");
  return function(x);
}

template <class Function>
PAIRFOLD_INLINE Nothing each_scalar(const Nothing& /*x*/, const Function& /*function*/) {
  return {};
}

template <class Real, class Function>
PAIRFOLD_INLINE Complex<Real> each_scalar(const Complex<Real>& z, const Function& function) {
  return {function(z.real()), function(z.imag())};
}

template <class T, int D, class Function>
PAIRFOLD_INLINE Vec<T, D> each_scalar(const Vec<T, D>& v, const Function& function) {
  return Vec<T, D>::from([&](int d) { return each_scalar(v[d], function); });
}

struct FiniteOrZero {
  template <class T>
  PAIRFOLD_INLINE T operator()(T x) const {
    if constexpr (std::is_floating_point_v<T>) x = std::abs(x) < backends::infinity<T> ? x : T{0};
    return x;
  }
};

/// A product in which a factor of 0 cancels even infinity and NaN.
template <class Real>
struct Share {
  Real factor;

  template <class T>
  PAIRFOLD_INLINE T operator()(T x) const {
    const T product = factor * x;
    return factor == 0 ? T{0} : product;
  }
};

/// Kahan's compensated sum, whose error does not grow with the number of terms.
template <class Value>
struct Compensated {
  Value sum;
  Value excess;  // what rounding has added to `sum`

  PAIRFOLD_INLINE void add(const Value& term) {
    const Value corrected = term - excess;
    const Value next = sum + corrected;
    // Left as it is, the excess of an infinite sum would turn that sum into NaN.
    excess = each_scalar((next - sum) - corrected, FiniteOrZero{});
    sum = next;
  }
  PAIRFOLD_INLINE void add(const Compensated& other) {
    excess = excess + other.excess;
    add(other.sum);
  }
  template <class Real>
  PAIRFOLD_INLINE Compensated times(Real factor) const {
    return {factor * sum, factor * excess};
  }
};

/// Adds plainly within a block, and with compensation across blocks.
template <class Value>
struct SumOf {
  using State = Compensated<Value>;

  PAIRFOLD_INLINE State start() const { return {}; }
  PAIRFOLD_INLINE Value open(const State& /*state*/) const { return {}; }
  PAIRFOLD_INLINE void add(Value& block, const Value& value, Index /*source*/) const {
    block = block + value;
  }
  PAIRFOLD_INLINE void close(State& state, const Value& block) const { state.add(block); }
  PAIRFOLD_INLINE void merge(State& state, const State& later) const { state.add(later); }
  PAIRFOLD_INLINE Value finish(const State& state) const { return state.sum; }
};

/// Sums exp(score - reference) and exp(score - reference) value, raising the reference as larger
/// scores arrive so that nothing overflows.
template <class Real, class Value>
struct ExponentialSums {
  struct Block {
    Real reference;
    Real weight;
    Value total;
  };
  struct State {
    Real reference;
    Compensated<Real> weight;
    Compensated<Value> total;
  };

  // Finite, so that a score of minus infinity has no weight.
  static constexpr Real lowest = std::numeric_limits<Real>::lowest();
  // Each rescaling rounds the whole sum, so slowly rising scores must not cause one each.
  static constexpr Real headroom = 4;

  PAIRFOLD_INLINE static Real gap(Real score, Real reference) {
    return score == reference ? Real{0} : score - reference;  // both may be infinite
  }

  PAIRFOLD_INLINE State start() const { return {lowest, {}, {}}; }
  PAIRFOLD_INLINE Block open(const State& state) const { return {state.reference, {}, {}}; }

  PAIRFOLD_INLINE void accumulate(Block& block, Real score, const Value& value) const {
    const Real above = gap(score, block.reference);
    const bool raise = above > headroom;
    const Real factor = pairfold::exp(raise ? -above : above);
    const Real old_share = raise ? factor : Real{1};
    const Real new_share = raise ? Real{1} : factor;
    block.reference = raise ? score : block.reference;
    block.weight = old_share * block.weight + new_share;
    block.total = old_share * block.total + each_scalar(value, Share<Real>{new_share});
  }

  PAIRFOLD_INLINE void close(State& state, const Block& block) const {
    state = rescaled(state, block.reference);
    state.weight.add(block.weight);
    state.total.add(block.total);
  }

  PAIRFOLD_INLINE void merge(State& state, const State& later) const {
    const bool raise = gap(later.reference, state.reference) > headroom;
    state = rescaled(state, raise ? later.reference : state.reference);
    const State addend = rescaled(later, state.reference);
    state.weight.add(addend.weight);
    state.total.add(addend.total);
  }

  PAIRFOLD_INLINE static State rescaled(const State& state, Real reference) {
    const Real factor = pairfold::exp(gap(state.reference, reference));
    return {reference, state.weight.times(factor), state.total.times(factor)};
  }
};

template <class Real>
struct LogSumExpOf : ExponentialSums<Real, Nothing> {
  using Sums = ExponentialSums<Real, Nothing>;

  PAIRFOLD_INLINE void add(typename Sums::Block& block, Real score, Index /*source*/) const {
    Sums::accumulate(block, score, {});
  }
  PAIRFOLD_INLINE Real finish(const typename Sums::State& state) const {
    return state.reference + pairfold::log(state.weight.sum);
  }
};

template <class Scored>
struct SoftmaxSumOf : ExponentialSums<decltype(Scored::score), decltype(Scored::value)> {
  using Real = decltype(Scored::score);
  using Value = decltype(Scored::value);
  using Sums = ExponentialSums<Real, Value>;

  PAIRFOLD_INLINE void add(typename Sums::Block& block, const Scored& term,
                           Index /*source*/) const {
    Sums::accumulate(block, term.score, term.value);
  }
  PAIRFOLD_INLINE Value finish(const typename Sums::State& state) const {
    return state.weight.sum == 0 ? Value{} : (1 / state.weight.sum) * state.total.sum;
  }
};

}  // namespace pairfold::detail
