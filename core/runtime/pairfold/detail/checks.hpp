// Checks of an array's values, on the device that holds it. Each costs a fence.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

#include <pairfold/backends/math.hpp>
#include <pairfold/backends/shape.hpp>
#include <pairfold/detail/call.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/detail/scramble.hpp>
#include <pairfold/span.hpp>

namespace pairfold::detail {

/// The element at a position counted with the last index fastest, whatever the layout.
template <class T, int Rank>
KOKKOS_FUNCTION T& element_at(const Span<T, Rank>& array, std::int64_t position) {
  std::int64_t offset = 0;
  for (int axis = Rank - 1; axis > 0; --axis) {
    offset += position % array.extent(axis) * array.stride(axis);
    position /= array.extent(axis);
  }
  return array.data()[offset + position * array.stride(0)];
}

template <class T, int Rank, class Rule>
struct FirstBreach {
  Span<T, Rank> array;
  Rule rule;

  KOKKOS_FUNCTION void operator()(std::int64_t position, std::int64_t& first) const {
    if (position < first && !rule(element_at(array, position))) first = position;
  }
};

/// Whether an array's elements fill one block of memory, in some order of its axes.
template <class T, int Rank>
bool is_dense(const Span<T, Rank>& array) {
  for (std::int64_t filled = 1; filled < array.size();) {
    int axis = 0;
    while (axis < Rank && (array.stride(axis) != filled || array.extent(axis) == 1)) ++axis;
    if (axis == Rank) return false;
    filled *= array.extent(axis);
  }
  return true;
}

/// A thread takes a run of elements.
template <class T, class Rule, int Run>
struct CountBreaches {
  T* values;
  std::int64_t count;
  Rule rule;

  KOKKOS_FUNCTION void operator()(std::int64_t run, std::int64_t& total) const {
    const std::int64_t end = (run + 1) * Run < count ? (run + 1) * Run : count;
    int breaches = 0;
    for (std::int64_t i = run * Run; i < end; ++i) breaches += rule(values[i]) ? 0 : 1;
    total += breaches;
  }
};

template <class ExecutionSpace, class T, class Rule>
bool all_obey(const ExecutionSpace& space, T* values, std::int64_t count, const Rule& rule) {
  constexpr int run = backends::run_length<ExecutionSpace, 1024>;
  std::int64_t breaches = 0;
  reduce_to_host("pairfold::check_values", space, divide_up(count, run),
                 CountBreaches<T, Rule, run>{values, count, rule}, breaches);
  return breaches == 0;
}

/// The position of the first element that breaks a rule; at least the array's size if none does.
template <class ExecutionSpace, class T, int Rank, class Rule>
std::int64_t first_breach(const ExecutionSpace& space, const Span<T, Rank>& array,
                          const Rule& rule) {
  std::int64_t first = 0;
  if (array.size() == 0) return first;
  if (is_dense(array) && all_obey(space, array.data(), array.size(), rule)) return array.size();
  reduce_to_host("pairfold::check_values", space, array.size(),
                 FirstBreach<T, Rank, Rule>{array, rule}, Kokkos::Min<std::int64_t>(first));
  return first;
}

/// Fails with "`argument`(i, j) `problem`" at the first element that breaks a rule.
template <class ExecutionSpace, class T, int Rank, class Rule>
void require_each(const Call& call, const ExecutionSpace& space, const char* argument,
                  const Span<T, Rank>& array, const Rule& rule, const char* problem) {
  std::int64_t first = first_breach(space, array, rule);
  if (first >= array.size()) return;
  std::string indices;
  for (int axis = Rank - 1; axis >= 0; --axis) {
    indices.insert(0, (axis > 0 ? ", " : "") + std::to_string(first % array.extent(axis)));
    first /= array.extent(axis);
  }
  call.fail(argument + ('(' + indices + ") ") + problem);
}

struct IsFinite {
  template <class Real>
  KOKKOS_FUNCTION bool operator()(Real x) const {
    return std::abs(x) < backends::infinity<Real>;
  }
  template <class Real>
  KOKKOS_FUNCTION bool operator()(const Complex<Real>& z) const {
    return (*this)(0 * z.real() + 0 * z.imag());  // NaN unless both are finite, with no branch
  }
};

/// From `low` to `high`, both included.
struct InRange {
  double low;
  double high = backends::infinity<double>;

  static InRange about_zero(double most) { return {-most, most}; }
  static InRange positive(double most) { return {std::numeric_limits<double>::denorm_min(), most}; }

  KOKKOS_FUNCTION bool operator()(double x) const { return x >= low && x <= high; }
};

template <class T, int Rank>
struct SampleBits {
  Span<const T, Rank> array;
  std::int64_t step;

  KOKKOS_FUNCTION void operator()(std::int64_t number, std::uint64_t& sum) const {
    std::uint64_t words[2] = {};
    static_assert(sizeof(T) <= sizeof words);
    memcpy(words, &element_at(array, number * step), sizeof(T));
    sum += scramble(scramble(words[0] + number) + words[1]);
  }
};

/// Ranks that each pass their own share of the input would get a mixture of the results. A few
/// thousand elements show that.
template <class ExecutionSpace, class T, int Rank>
void require_same_on_ranks(const Call& call, const ExecutionSpace& space, const char* argument,
                           const Span<const T, Rank>& array, Communicator& ranks) {
  const std::int64_t step = array.size() / 4096 | 1;
  std::uint64_t bits = 0;
  reduce_to_host("pairfold::fingerprint", space, divide_up(array.size(), step),
                 SampleBits<T, Rank>{array, step}, bits);
  Exchange::require_equal(ranks, bits + scramble(array.size() + 1),
                          call.name() + std::string(": ") + argument +
                              " differs between the ranks, which must each pass all of it");
}

/// Checks an input's shape and memory, and its values if the options ask for that.
template <class ExecutionSpace, class T, int Rank>
void require_input(const Call& call, const ExecutionSpace& space, const char* argument,
                   const Span<const T, Rank>& array, std::initializer_list<std::int64_t> shape,
                   const SolverOptions& options) {
  call.require_array(space, argument, array, shape);
  if (options.check_finite) require_each(call, space, argument, array, IsFinite{}, "is not finite");
  if (options.communicator != nullptr && options.communicator->size() > 1) {
    require_same_on_ranks(call, space, argument, array, *options.communicator);
  }
}

}  // namespace pairfold::detail
