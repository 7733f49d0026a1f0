// The corrected rule by the direct sum. With u = x / h, it is
//
//     pi (n_i - n_inf) = sum_{j != i} 2 u_j k_j / ((j - i) (u_j + u_i)) + k_i / (2 u_i) + h k'_i
//
// The difference comes from the indices: taken from the frequencies, it has no digits left in
// float.
#include <pairfold/kramers_kronig.hpp>

#include <cmath>
#include <limits>

#include <pairfold/detail/constants.hpp>
#include <pairfold/detail/scan.hpp>
#include <pairfold/reduce.hpp>

namespace pairfold {
namespace {

constexpr std::int64_t most_samples = std::int64_t{1} << 24;  // float holds each index exactly

template <class Real>
struct Pole {
  Real index;
  Real frequency;  // over the highest one, so that products of denominators stay in range
};

template <class Real>
struct Sample {
  Pole<Real> at;
  Real strength;  // 2 frequency k
};

/// Division sets the pace, so two samples share one.
template <class Real>
struct TwoTerms {
  struct Fraction {
    Real over;
    Real under;
  };

  PAIRFOLD_INLINE static Fraction term(const Pole<Real>& pole, const Sample<Real>& sample) {
    const Real gap = sample.at.index - pole.index;
    const Real under = gap * (sample.at.frequency + pole.frequency);
    return {gap == 0 ? 0 : sample.strength, gap == 0 ? 1 : under};
  }

  PAIRFOLD_INLINE Real operator()(const Pole<Real>& pole, const Vec<Sample<Real>, 2>& two) const {
    const Fraction a = term(pole, two[0]);
    const Fraction b = term(pole, two[1]);
    return (a.over * b.under + b.over * a.under) / (a.under * b.under);
  }
};

/// The terms that stand in for the pole's own sample.
template <class Real>
KOKKOS_FUNCTION double pole_correction(const Span<const Real, 1>& k, std::int64_t i, double u) {
  const std::int64_t below = i > 0 ? i - 1 : i;
  const std::int64_t above = i + 1 < k.extent(0) ? i + 1 : i;
  const double slope =
      (static_cast<double>(k(above)) - k(below)) / static_cast<double>(above - below);
  return slope + (u > 0 ? k(i) / u : slope) / 2;
}

/// For rising frequencies, the first of which is `first_u` steps above zero.
template <class ExecutionSpace, class Real>
void sum_rising(const detail::Call& call, const ExecutionSpace& space, double first_u,
                Span<const Real, 1> k, Span<Real, 1> n, const KramersKronigOptions& options) {
  const std::int64_t count = k.extent(0);
  const double last_u = first_u + static_cast<double>(count - 1);
  detail::Scratch<ExecutionSpace> scratch(space, options);
  const auto pairs = scratch.template take<Vec<Sample<Real>, 2>>(detail::divide_up(count, 2));
  const auto corrections = scratch.template take<Real>(count);

  detail::for_each(
      "pairfold::kramers_kronig::prepare", space, 2 * pairs.size(), KOKKOS_LAMBDA(std::int64_t i) {
        const double u = first_u + static_cast<double>(i);
        const double strength = i < count ? 2 * (u / last_u) * k(i) : 0;  // pads an odd count
        pairs(i / 2)[i % 2] = {{static_cast<Real>(i), static_cast<Real>(u / last_u)},
                               static_cast<Real>(strength)};
        if (i < count) corrections(i) = static_cast<Real>(pole_correction(k, i, u));
      });

  const double n_inf = options.n_inf;
  const auto pole = KOKKOS_LAMBDA(Index i) { return pairs(i / 2)[i % 2].at; };
  const auto finish = KOKKOS_LAMBDA(Index i, Real sum) {
    n(i) = static_cast<Real>(n_inf + (sum + corrections(i)) / detail::pi);
  };
  detail::reduce_within(call, space, TwoTerms<Real>{}, computed(count, pole), pairs,
                        computed(count, finish), Sum{}, scratch.stage(0, 1));
}

template <class T>
Span<T, 1> reversed(const Span<T, 1>& array) {
  return {&array(array.size() - 1), array.extents(), {-array.stride(0)}, array.reach()};
}

struct IsZero {
  KOKKOS_FUNCTION bool operator()(double x) const { return x == 0; }
};

template <class ExecutionSpace, class Real>
void transform(const ExecutionSpace& space, UniformGrid grid, Span<const Real, 1> k,
               Span<Real, 1> n, const KramersKronigOptions& options) {
  const detail::Call call("pairfold::kramers_kronig");
  const std::int64_t count = k.extent(0);
  call.require("the number of samples", static_cast<double>(count),
               count != 1 && count <= most_samples, "0, or from 2 to 16777216");
  call.require("grid.start", grid.start, grid.start >= 0, "at least 0");
  call.require("grid.step", grid.step, grid.step != 0, "other than 0");
  call.require("n_inf", options.n_inf, true, "finite");
  call.require_array(space, "n", n, {count});
  detail::require_input(call, space, "k", k, {count}, options);
  if (count == 0) return;

  double first_u = grid.start / std::abs(grid.step);
  if (grid.step < 0) {
    const double rounding = 4 * std::numeric_limits<double>::epsilon() * first_u;
    first_u -= static_cast<double>(count - 1);
    if (std::abs(first_u) <= rounding) first_u = 0;
    k = reversed(k);
    n = reversed(n);
  }
  call.require("the lowest frequency", first_u * std::abs(grid.step), first_u >= 0, "at least 0");
  if (options.check_finite && first_u == 0) {
    const Span<const Real, 1> at_zero(k.data(), {1}, k.reach());
    detail::require_each(call, space, "k", at_zero, IsZero{}, "at zero frequency must be 0");
  }
  sum_rising(call, space, first_u, k, n, options);
}

}  // namespace

void kramers_kronig(const Space& space, UniformGrid grid, Span<const double, 1> k,
                    Span<double, 1> n, const KramersKronigOptions& options) {
  space.visit([&](const auto& instance) { transform(instance, grid, k, n, options); });
}

void kramers_kronig(const Space& space, UniformGrid grid, Span<const float, 1> k, Span<float, 1> n,
                    const KramersKronigOptions& options) {
  space.visit([&](const auto& instance) { transform(instance, grid, k, n, options); });
}

}  // namespace pairfold
