// Transforms of host matrices with one spectrum in each column, and an independent sum.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include <pairfold/kramers_kronig.hpp>

#include "support/common.hpp"

namespace pairfold::test {

using Column = Matrix<double>;
using Rule = KramersKronigRule;

enum class Want { real_part, imaginary_part, phase };

inline Span<const double, 1> points_of(const Column& x) { return {x.values.data(), {x.rows}}; }

template <class Function>
Column map(const Column& x, Function function) {
  return Column::from(x.rows, x.columns, [&](int i, int b) { return function(x(i, b)); });
}

inline Column even_points(double start, double step, int count) {
  return Column::from(count, 1, [&](int i, int) { return start + i * step; });
}

inline Column geometric_points(double first, double last, int count) {
  return map(even_points(0, 1.0 / (count - 1), count),
             [&](double t) { return first * std::pow(last / first, t); });
}

/// Rising, with steps that differ by up to a factor of 10^decades.
inline Column ragged_points(double start, int count, int seed, double decades) {
  Column x = random_matrix<double>(count, 1, seed, -decades, 0);
  x(0) = start;
  for (int i = 1; i < count; ++i) x(i) = x(i - 1) + std::pow(10, x(i));
  return x;
}

inline Column upside_down(const Column& m) {
  return Column::from(m.rows, m.columns, [&](int i, int b) { return m(m.rows - 1 - i, b); });
}

/// The columns of a matrix as the rows of Spectra, whose points are then not contiguous.
template <class Real>
Span<Real, 2> spectra_in(const Kokkos::View<Real**, Kokkos::LayoutRight>& view) {
  const Span<Real, 2> span(view);
  return {span.data(),
          {span.extent(1), span.extent(0)},
          {span.stride(1), span.stride(0)},
          span.reach()};
}

struct Request {
  Want want = Want::real_part;
  KramersKronigSettings settings;
  KramersKronigOptions options;

  explicit Request(Want wanted = Want::real_part, Rule rule = Rule::linear, bool fft = true)
      : want(wanted) {
    settings.rule = rule;
    settings.allow_fft = fft;
    options.at_infinity = 0;
    options.check_finite = true;
  }
};

struct Answer {
  Column values;
  Column uncertainty;
};

template <class Real = double>
Answer answer(KramersKronigPlan& plan, const Column& f, const Request& request) {
  using View = Kokkos::View<Real**, Kokkos::LayoutRight>;
  const auto others = request.settings.output_points.size();
  const auto given = upload(Matrix<Real>(f));
  const auto found = poisoned<View>(others > 0 ? others : f.rows, f.columns);
  const auto doubt = poisoned<View>(found.extent(0), f.columns);
  const Spectra<const Real> in = spectra_in(given);
  const Spectra<Real> out = spectra_in(found);
  if (request.want == Want::real_part) plan.real_part(in, out, spectra_in(doubt), request.options);
  if (request.want == Want::phase) plan.phase(in, out, spectra_in(doubt), request.options);
  if (request.want == Want::imaginary_part) {
    plan.imaginary_part(in, out, spectra_in(doubt), request.options);
  }
  return {Column(download(found)), Column(download(doubt))};
}

template <class Real = double>
Answer answer(const Column& x, const Column& f, const Request& request) {
  KramersKronigPlan plan(Device{}, points_of(x), request.settings);
  return answer<Real>(plan, f, request);
}

template <class Real = double>
Column transform(const Column& x, const Column& f, const Request& request = Request()) {
  return answer<Real>(x, f, request).values;
}

/// The transform of straight lines through (x, f), in long double, away from an end that is not 0.
/// A line adds its value at the pole times a logarithm, plus its rise.
inline double straight_lines(const std::vector<double>& x, const std::vector<double>& f, double at,
                             Want want) {
  const auto principal_value = [&](long double pole) {
    long double sum = 0;
    for (std::size_t j = 0; j + 1 < x.size(); ++j) {
      const long double from = x[j] - pole;
      const long double to = x[j + 1] - pole;
      const long double width = static_cast<long double>(x[j + 1]) - x[j];
      const long double rise = static_cast<long double>(f[j + 1]) - f[j];
      const auto log_of = [](long double d) { return d == 0 ? 0 : std::log(std::abs(d)); };
      const long double logarithm = std::min(std::abs(from), std::abs(to)) > width
                                        ? std::log1p(width / from)
                                        : log_of(to) - log_of(from);
      sum += (f[j] - rise * from / width) * logarithm + rise;
    }
    return sum;
  };
  const long double direct = principal_value(at);
  const long double mirrored = principal_value(-at);
  return static_cast<double>(want == Want::real_part ? direct + mirrored : mirrored - direct) / pi;
}

/// The same for one spectrum on a rising axis, tapered to 0 over a step at each end.
inline Column tapered_lines(const Column& x, const Column& f, const Column& at, Want want) {
  std::vector<double> nodes = x.values;
  std::vector<double> values = f.values;
  nodes.push_back(2 * x(x.rows - 1) - x(x.rows - 2));
  values.push_back(0);
  if (x(0) > 0) {
    nodes.insert(nodes.begin(), std::max(0.0, 2 * x(0) - x(1)));
    values.insert(values.begin(), 0);
  }
  return map(at, [&](double pole) { return straight_lines(nodes, values, pole, want); });
}

template <class Real>
constexpr double by_precision(double in_float, double in_double) {
  return sizeof(Real) == sizeof(float) ? in_float : in_double;
}

}  // namespace pairfold::test
