// The corrected rule. With u = x / h, the integral at node i is
//
//     sum_{j != i} f_j / (j - i)  +  mirror sum_j f_j / (u_j + u_i)  +  h f'_i
//
// The difference comes from the indices: taken from the frequencies, it has no digits left in
// float. The direct sum and the FFT both leave the last term, and the mirror's term for i = j = 0,
// to `add_pole_terms`.
#pragma once

#include <pairfold/reduce.hpp>

#include "kramers_kronig/frequencies.hpp"
#include "kramers_kronig/rows.hpp"

namespace pairfold::kk {

/// Division sets the pace, so this many neighbouring samples share one.
inline constexpr int group_size = 4;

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
  Vec<Real, group_size> strengths;  // 2 v f for an imaginary part, and 2 f for a real part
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

template <class Real>
struct UniformSpectra {
  Frequencies u;
  Span<Real, 2> f;
  double mirror;

  KOKKOS_FUNCTION double v(Index i) const { return u(i) / u(u.count - 1); }

  KOKKOS_FUNCTION Pole<Real> pole(Index i) const {
    return {static_cast<Real>(i), static_cast<Real>(v(i)), static_cast<Real>(i - i % group_size)};
  }

  KOKKOS_FUNCTION Group<Real> group(Index b, Index first) const {
    using Reals = Vec<Real, group_size>;
    const auto strength = [&](int m) {
      return first + m < u.count ? 2 * (mirror > 0 ? v(first + m) : 1) * f(b, first + m) : 0;
    };
    const auto offset = [&](int m) { return m * (v(first) + v(first + m)); };
    return {static_cast<Real>(first), static_cast<Real>(v(first)), Reals::from(strength),
            Reals::from(offset)};
  }

  /// Both sums at node i, given the terms of the other groups.
  KOKKOS_FUNCTION double with_own_group(Index b, Index i, double others) const {
    double sum = mirror > 0 ? others : v(i) * others;
    const Index first = i - i % group_size;
    for (Index j = first; j < detail::smaller(first + group_size, u.count); ++j) {
      if (j != i) sum += static_cast<double>(f(b, j)) / (j - i);
      if (i + j > 0) sum += mirror * f(b, j) / (u(j) + u(i));
    }
    return sum;
  }

  /// At zero frequency an imaginary part's integrand 2 f / u tends to 2 f', and has half a weight.
  /// A real part gives 0.
  KOKKOS_FUNCTION double first_pole_terms(Index b) const {
    const double slope = static_cast<double>(f(b, 1)) - f(b, 0);
    if (u(0) > 0) return slope + mirror * f(b, 0) / (2 * u(0));
    return mirror > 0 ? slope : 0;
  }

  /// h f' comes from central differences, and one-sided ones at the ends.
  PAIRFOLD_INLINE void add_pole_terms(Run run, Real* sums) const {
    const Index last = u.count - 1;
    const Real* const row = &f(run.b, 0);
    run.within(1, last).for_each([&](std::int64_t i) { sums[i] += (row[i + 1] - row[i - 1]) / 2; });
    if (run.holds(0)) sums[0] += static_cast<Real>(first_pole_terms(run.b));
    if (run.holds(last)) sums[last] += row[last] - row[last - 1];
  }
};

template <class ExecutionSpace, class Real>
void sum_groups(const detail::Call& call, const ExecutionSpace& space,
                const UniformSpectra<Real>& spectra, Span<Real, 2> sums, const Options& options) {
  const std::int64_t batch = sums.extent(0);
  const std::int64_t count = sums.extent(1);
  Arena arena(space, options);
  const auto groups = arena.take<Group<Real>>(batch, detail::divide_up(count, group_size));
  detail::for_each_cell(
      "pairfold::kramers_kronig::groups", space, batch, groups.extent(1),
      KOKKOS_LAMBDA(Index b, Index g) { groups(b, g) = spectra.group(b, g * group_size); });

  const auto pole = KOKKOS_LAMBDA(Index i) { return spectra.pole(i); };
  const auto store = KOKKOS_LAMBDA(Index b, Index i, Real others) {
    sums(b, i) = static_cast<Real>(spectra.with_own_group(b, i, others));
  };
  detail::reduce_within(call, space, GroupTerms<Real>{}, computed(count, pole), batched(groups),
                        computed(batch, count, store), Sum{}, arena.stage(0, 1));
}

/// The weight of node j in the whole rule for an imaginary part, at node i.
KOKKOS_INLINE_FUNCTION double corrected_weight(const Frequencies& u, Index i, Index j) {
  const Index above = detail::smaller(i + 1, u.count - 1);
  const Index below = detail::larger(i - 1, 0);
  double weight = j != i ? 1.0 / (j - i) : 0.0;
  if (u(i) + u(j) > 0) weight += 1 / (u(i) + u(j));
  if (j == above) weight += 1.0 / (above - below);
  if (j == below) weight -= 1.0 / (above - below);
  return weight;
}

}  // namespace pairfold::kk
