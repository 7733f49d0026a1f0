// Formulas with each of the far field's traits, and the plain loop that they are tested against.
#pragma once

#include <pairfold/far_field.hpp>

#include "clouds.hpp"

namespace pairfold::test {

using Method = Approximation::Method;
using Route = detail::far_field::Terms::Route;
using Point3 = Vec<double, 3>;

struct Coulomb {
  static constexpr bool linear_in_weight = true;

  KOKKOS_FUNCTION double operator()(Point3 x, Weighted<double, 3> y) const {
    const double r2 = norm2(x - y.point);
    const double potential = y.weight * pairfold::rsqrt(r2);
    return r2 == 0 ? 0 : potential;
  }
};

/// exp(-decay r) / r^power, times 1 + tilt x. With a tilt it depends on more than the difference.
struct Screened {
  static constexpr bool linear_in_weight = true;
  double decay;
  double power;
  double tilt = 0;

  KOKKOS_FUNCTION double operator()(Point3 x, Weighted<double, 3> y) const {
    const double r2 = norm2(x - y.point);
    const double value = pairfold::exp(-decay * std::sqrt(r2) - power / 2 * pairfold::log(r2));
    return r2 == 0 ? 0 : y.weight * value * (1 + tilt * x[0]);
  }
};

struct TwoCharges {
  Point3 point;
  Vec<double, 2> weight;
};

/// The potential and its gradient, for each of two columns of charges.
struct TwoFields {
  static constexpr bool linear_in_weight = true;

  KOKKOS_FUNCTION Vec<double, 8> operator()(Point3 x, TwoCharges y) const {
    const Point3 r = x - y.point;
    const double any = pairfold::rsqrt(norm2(r));
    const double inverse = norm2(r) == 0 ? 0 : any;
    return Vec<double, 8>::from([&](int c) {
      return y.weight[c % 2] *
             (c < 2 ? inverse : -inverse * inverse * inverse * r[c / 2 - (c < 2 ? 0 : 1)]);
    });
  }
};

struct Vortex {
  Vec<double, 2> point;
  Complex<double> weight;
};

/// Cauchy's kernel, which leaves out a point's own term by its index.
struct Cauchy {
  static constexpr bool linear_in_weight = true;

  KOKKOS_FUNCTION Complex<double> operator()(Vec<double, 2> x, Vortex y, PairIndex pair) const {
    const Vec<double, 2> r = x - y.point;
    const double inverse = 1 / (norm2(r) + 1e-12);
    const double scale = pair.target == pair.source ? 0 : inverse;
    return y.weight * Complex<double>(scale * r[0], -scale * r[1]);
  }
};

struct Rod {
  Point3 start;
  Point3 end;
};

struct Probe {
  Point3 at;
};

/// The potential of a thin charged rod, at a target that is not a plain position.
struct RodPotential {
  KOKKOS_FUNCTION static Point3 target_position(const Probe& probe) { return probe.at; }
  KOKKOS_FUNCTION static Probe target_at(const Point3& x) { return {x}; }
  KOKKOS_FUNCTION static Capsule<double, 3> source_extent(const Rod& rod) {
    return {rod.start, rod.end, 0};
  }

  KOKKOS_FUNCTION double operator()(Probe x, Rod rod) const {
    const double around = std::sqrt(norm2(x.at - rod.start)) + std::sqrt(norm2(x.at - rod.end));
    const double length = std::sqrt(norm2(rod.end - rod.start));
    return pairfold::log((around + length) / (around - length + 1e-9));
  }
};

/// A Gaussian and its gradient, in float.
struct Blob {
  static constexpr bool linear_in_weight = true;
  float sigma;

  double softening() const { return 2 * sigma; }

  KOKKOS_FUNCTION Vec<float, 3> operator()(Vec<float, 2> x, Weighted<float, 2> y) const {
    const Vec<float, 2> r = (x - y.point) / sigma;
    return y.weight * pairfold::exp(-norm2(r) / 2) * Vec<float, 3>{1, r[0], r[1]};
  }
};

/// On a line: a wave that fades, less 1 beyond the distance `step`.
struct Wave {
  double turns;
  double step;

  KOKKOS_FUNCTION double operator()(double x, double y) const {
    const double r = std::abs(x - y);
    return pairfold::sincos_turns(turns * r).cos / (r + 1e-3) - (r > step ? 1 : 0);
  }
};

template <class T>
using Items = Kokkos::View<T*>;

template <class T>
Items<T> on_device(const std::vector<T>& items) {
  Items<T> view("items", items.size());
  Arena(Device{}).upload(items.data(), Span<T, 1>(view));
  return view;
}

template <class T>
std::vector<T> on_host(const Items<T>& view) {
  return Arena(Device{}).download(Span<T, 1>(view));
}

/// Items whose real numbers are a table's rows.
template <class T>
std::vector<T> rows_as(const Matrix<double>& table) {
  std::vector<T> items(table.rows);
  for (int i = 0; i < table.rows; ++i) {
    items[i] = detail::far_field::Scalars<T>::from([&](int c) { return table(i, c); });
  }
  return items;
}

template <class Value>
Matrix<double> as_rows(const std::vector<Value>& values) {
  using Scalars = detail::far_field::Scalars<Value>;
  return Matrix<double>::from(static_cast<int>(values.size()), Scalars::count,
                              [&](int i, int c) { return Scalars::get(values[i], c); });
}

/// Sources at these points, with weights between `lowest` and 1.
template <class Source>
std::vector<Source> with_weights(const Matrix<double>& points, int seed, double lowest = -1) {
  const auto at = rows_as<decltype(Source::point)>(points);
  const auto weights =
      rows_as<decltype(Source::weight)>(random_matrix<double>(points.rows, 2, seed, lowest, 1));
  std::vector<Source> sources(points.rows);
  for (int j = 0; j < points.rows; ++j) sources[j] = {at[j], weights[j]};
  return sources;
}

template <class Formula, class Target, class Source>
class Case {
 public:
  using Value = decltype(detail::evaluate(Formula{}, Target{}, Source{}, {}));

  Case(const Formula& formula, const std::vector<Target>& targets,
       const std::vector<Source>& sources)
      : formula_(formula),
        targets_(on_device(targets)),
        sources_(on_device(sources)),
        out_("out", targets.size()) {
    std::vector<Value> sums(targets.size(), Value{});
    for (Index i = 0; i < static_cast<Index>(targets.size()); ++i) {
      for (Index j = 0; j < static_cast<Index>(sources.size()); ++j) {
        sums[i] += detail::evaluate(formula, targets[i], sources[j], {i, j, 0});
      }
    }
    expected_ = as_rows(sums);
  }

  Approximation sum(double tolerance, const FarFieldOptions& options = {}) const {
    Kokkos::deep_copy(out_, Value{});
    return approximate_sum(Device{}, formula_, targets_, sources_, out_, tolerance, options);
  }

  /// At sizes that a test can afford, the far field would often be passed over as too costly.
  Approximation sum_by_far_field(double tolerance, FarFieldPlan* plan = nullptr,
                                 Route route = Route::general) const {
    detail::far_field::Terms terms{tolerance};
    terms.route = route;
    Kokkos::deep_copy(out_, Value{});
    return detail::approximate_within(detail::Call("pairfold::test"), Device{}, formula_, targets_,
                                      sources_, out_, terms, plan, {});
  }

  Matrix<double> result() const { return as_rows(on_host(out_)); }
  double error() const { return error_over_peak(result(), expected_); }

 private:
  Formula formula_;
  Items<Target> targets_;
  Items<Source> sources_;
  Items<Value> out_;
  Matrix<double> expected_;
};

}  // namespace pairfold::test
