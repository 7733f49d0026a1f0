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

/// Division sets the pace, so this many neighbouring samples share one.
constexpr int group_size = 4;

// Frequencies are held as v = u / (the highest u), so that products of denominators stay in range.
template <class Real>
struct Pole {
  Real index;
  Real frequency;
  Real own_group;  // the first index of the group that holds it
};

template <class Real>
struct Group {
  Real index;  // of its first sample, as is the frequency
  Real frequency;
  Vec<Real, group_size> strengths;  // 2 v k
  Vec<Real, group_size> offsets;    // each sample's denominator less the first's, for any pole
};

template <class Real>
struct Fraction {
  Real over;
  Real under;

  PAIRFOLD_INLINE Fraction operator+(const Fraction& other) const {
    return {over * other.under + other.over * under, under * other.under};
  }
};

/// A group's terms, or 0 for the pole's own group.
template <class Real>
struct GroupTerms {
  PAIRFOLD_INLINE Real operator()(const Pole<Real>& pole, const Group<Real>& group) const {
    const Real first = (group.index - pole.index) * (group.frequency + pole.frequency);
    const auto term = [&](int m) {
      return Fraction<Real>{group.strengths[m], m == 0 ? first : first + group.offsets[m]};
    };
    const Fraction<Real> sum = (term(0) + term(1)) + (term(2) + term(3));
    const Real value = sum.over / sum.under;
    return group.index == pole.own_group ? 0 : value;
  }
};

/// Rising frequencies, the first of which is `first_u` steps above zero.
template <class Real>
struct Spectrum {
  double first_u;
  Span<const Real, 1> k;

  KOKKOS_FUNCTION double u(std::int64_t i) const { return first_u + static_cast<double>(i); }
  KOKKOS_FUNCTION double v(std::int64_t i) const { return u(i) / u(k.size() - 1); }

  KOKKOS_FUNCTION Pole<Real> pole(std::int64_t i) const {
    return {static_cast<Real>(i), static_cast<Real>(v(i)), static_cast<Real>(i - i % group_size)};
  }

  KOKKOS_FUNCTION Group<Real> group(std::int64_t first) const {
    using Reals = Vec<Real, group_size>;
    const auto strength = [&](int m) {
      return first + m < k.size() ? 2 * v(first + m) * k(first + m) : 0;
    };
    const auto offset = [&](int m) { return m * (v(first) + v(first + m)); };
    return {static_cast<Real>(first), static_cast<Real>(v(first)), Reals::from(strength),
            Reals::from(offset)};
  }

  /// The terms of the pole's own group, with the two that stand in for its own sample.
  KOKKOS_FUNCTION double near_terms(std::int64_t i) const {
    const std::int64_t below = i > 0 ? i - 1 : i;
    const std::int64_t above = i + 1 < k.size() ? i + 1 : i;
    const double slope =
        (static_cast<double>(k(above)) - k(below)) / static_cast<double>(above - below);
    double sum = slope + (u(i) > 0 ? k(i) / u(i) : slope) / 2;
    const std::int64_t first = i - i % group_size;
    for (std::int64_t j = first; j < detail::smaller(first + group_size, k.size()); ++j) {
      if (j != i) sum += 2 * u(j) * k(j) / (static_cast<double>(j - i) * (u(j) + u(i)));
    }
    return sum;
  }
};

template <class ExecutionSpace, class Real>
void sum_rising(const detail::Call& call, const ExecutionSpace& space,
                const Spectrum<Real>& spectrum, Span<Real, 1> n,
                const KramersKronigOptions& options) {
  const std::int64_t count = n.size();
  detail::Scratch<ExecutionSpace> scratch(space, options);
  const auto groups = scratch.template take<Group<Real>>(detail::divide_up(count, group_size));
  const auto near = scratch.template take<Real>(count);
  // The only kernel that reads k, which is why n may overwrite it.
  detail::for_each(
      "pairfold::kramers_kronig::prepare", space, count, KOKKOS_LAMBDA(std::int64_t i) {
        if (i % group_size == 0) groups(i / group_size) = spectrum.group(i);
        near(i) = static_cast<Real>(spectrum.near_terms(i));
      });

  const double n_inf = options.n_inf;
  const auto pole = KOKKOS_LAMBDA(Index i) { return spectrum.pole(i); };
  const auto finish = KOKKOS_LAMBDA(Index i, Real far) {
    n(i) = static_cast<Real>(n_inf + (far + near(i)) / detail::pi);
  };
  detail::reduce_within(call, space, GroupTerms<Real>{}, computed(count, pole), groups,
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
    if (detail::first_breach(space, at_zero, IsZero{}) == 0)
      call.fail("k must be 0 at zero frequency");
  }
  sum_rising(call, space, Spectrum<Real>{first_u, k}, n, options);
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
