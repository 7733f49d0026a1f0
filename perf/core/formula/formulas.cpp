// Formulas that are given as text: beside the same formulas as functors, and beside their peers.
#include <algorithm>
#include <cmath>
#include <string>

#include <pairfold/formula.hpp>
#include <pairfold/kernel_sums.hpp>
#include <pairfold/reduce.hpp>
#include <pairfold/reference/transfer.hpp>
#include <pairfold/registration.hpp>

#include "support/peer.hpp"

namespace pairfold::perf {
namespace {

using reference::download;
using reference::error_over_peak;
using reference::Matrix;
using reference::random_matrix;
using reference::upload;
using Role = Variable::Role;
using Point = Vec<float, 3>;
using Source = Weighted<float, 3>;

constexpr float rate = 7;

struct Gaussian {
  static constexpr const char* text = "exp(-g * sqdist(x, y)) * b";
  using Reducer = Sum;

  KOKKOS_FUNCTION float operator()(const Source& x, const Source& y) const {
    return pairfold::exp(-rate * norm2(x.point - y.point)) * y.weight;
  }
};

struct Matern {
  static constexpr const char* text = "r = g * norm(x - y); (1 + r + r^2 / 3) * exp(-r) * b";
  using Reducer = Sum;

  KOKKOS_FUNCTION float operator()(const Source& x, const Source& y) const {
    const float r = rate * std::sqrt(norm2(x.point - y.point));
    return (1 + r + r * r * (1.0F / 3)) * pairfold::exp(-r) * y.weight;
  }
};

struct SoftMinimum {
  static constexpr const char* text = "b - g * sqdist(x, y)";
  using Reducer = LogSumExp;

  KOKKOS_FUNCTION float operator()(const Source& x, const Source& y) const {
    return y.weight - rate * norm2(x.point - y.point);
  }
};

struct GaussianGradient {
  static constexpr const char* text = "grad(exp(-g * sqdist(x, y)) * b, x, e)";
  using Reducer = Sum;

  KOKKOS_FUNCTION Point operator()(const Source& x, const Source& y) const {
    const Point gap = x.point - y.point;
    return (-2 * rate * x.weight * y.weight * pairfold::exp(-rate * norm2(gap))) * gap;
  }
};

std::vector<Rival> peers(const std::vector<std::string>& names, const std::string& job) {
  std::vector<Rival> rivals;
  rivals.reserve(names.size());
  for (const std::string& name : names) {
    rivals.push_back(python_peer(name, "core/formula/formula_peers.py", (name + ' ').append(job)));
  }
  return rivals;
}

Kokkos::View<float**, Kokkos::LayoutRight> noise(int rows, int columns, int seed) {
  return upload(random_matrix<float>(rows, columns, seed));
}

/// The time includes reading the text, as it does for a script.
template <class Functor>
void add_beside_functor(const std::string& name) {
  add_benchmark("functor/" + name, [name](benchmark::State& state) {
    const int count = mode().quick ? 4000 : 20000;
    constexpr bool is_vector = std::is_same_v<Functor, GaussianGradient>;
    const auto x = noise(count, 3, 1);
    const auto y = noise(count, 3, 2);
    const auto e = reference::upload_column(random_matrix<float>(count, 1, 3));
    const auto b = reference::upload_column(random_matrix<float>(count, 1, 4));
    const auto g = reference::upload_column(random_matrix<float>(1, 1, 0, rate, rate));
    const auto sums = noise(count, is_vector ? 3 : 1, 0);
    const auto expected = noise(count, is_vector ? 3 : 1, 0);
    Workspace workspace;
    FormulaOptions options{{{&workspace}}};
    if (std::is_same_v<Functor, SoftMinimum>) options.reduction = Reduction::logsumexp;
    const auto interpreted = [&] {
      const Formula formula(Functor::text, {{"x", Role::target, 3},
                                            {"e", Role::target},
                                            {"y", Role::source, 3},
                                            {"b", Role::source},
                                            {"g"}});
      reduce_formula(Device{}, formula, {x, e, y, b, g}, sums, {}, options);
    };
    const auto compiled_into = [&](const auto& out) {
      reduce(Device{}, Functor{}, weighted(rows<3>(x), e), weighted(rows<3>(y), b), out,
             typename Functor::Reducer{}, options);
    };
    const auto compiled = [&] {
      if constexpr (is_vector) {
        compiled_into(rows<3>(expected));
      } else {
        compiled_into(Span<float, 2>(expected).layer(1, 0));
      }
    };
    std::vector<Rival> rivals = peers({"keops", "jax"}, name + ' ' + std::to_string(count));
    rivals.push_back({"functor", [&] { return best_seconds(compiled); }});
    hold_contest(state, interpreted, rivals);
    compiled();
    state.counters["pairs"] = 1.0 * count * count;
    report_error(state, error_over_peak(download(sums), download(expected)), 2e-6);
  });
}

/// A formula that nothing has seen, with no memory kept from an earlier call.
void first_result(benchmark::State& state) {
  const Matrix<float> points = random_matrix<float>(1000, 3, 1);
  const auto x = upload(points);
  const auto sums = noise(1000, 3, 0);
  int number = 0;
  const auto sum = [&] {
    const Formula formula(
        "r = " + std::to_string(++number) + " * norm(x - y); grad(exp(-r) * (1 + r), x)",
        {{"x", Role::target, 3}, {"y", Role::source, 3}});
    reduce_formula(Device{}, formula, {x, x}, sums);
  };
  state.counters["first_ms"] = 1000 * once_seconds(sum);
  hold_contest(state, sum, {});
  // The forces between all pairs cancel.
  double total = 0;
  for (const float force : download(sums).values) total += force;
  report_error(state, std::abs(total), 1e-2);
}

double squared_distance(const Matrix<float>& x, int i, const Matrix<float>& y, int j) {
  double sum = 0;
  for (int d = 0; d < x.columns; ++d) sum += std::pow(double{x(i, d)} - y(j, d), 2);
  return sum;
}

constexpr int wide = 700;
constexpr double wide_rate = 0.02;

void wide_gaussian(benchmark::State& state, int columns) {
  const int count = mode().quick ? 500 : 5000;
  const auto targets = random_matrix<float>(count, wide, 1);
  const auto sources = random_matrix<float>(count, wide, 2);
  const auto weights = random_matrix<float>(count, columns, 3);
  const auto x = upload(targets);
  const auto y = upload(sources);
  const auto b = upload(weights);
  const auto sums = noise(count, columns, 0);
  Workspace workspace;
  const auto sum = [&] {
    const Formula formula(
        "exp(-" + std::to_string(wide_rate) + " * sqdist(x, y)) * b",
        {{"x", Role::target, wide}, {"y", Role::source, wide}, {"b", Role::source, columns}});
    reduce_formula(Device{}, formula, {x, y, b}, sums, {}, {{{&workspace}}});
  };
  const std::string job = (columns == 1 ? "wide " : "wide_weights ") + std::to_string(count);
  hold_contest(state, sum, peers({"numpy", "products"}, job));
  Matrix<double> expected(1, columns);
  for (int j = 0; j < count; ++j) {
    const double kernel = std::exp(-wide_rate * squared_distance(targets, 0, sources, j));
    for (int c = 0; c < columns; ++c) expected(0, c) += kernel * weights(j, c);
  }
  report_error(state, error_over_peak(download(sums).every(count), expected), 2e-6);
}

void wide_estep(benchmark::State& state) {
  const int count = mode().quick ? 500 : 5000;
  const Matrix<float> fixed = random_matrix<float>(count, wide, 1);
  const auto x = upload(fixed);
  const auto y = noise(count, wide, 2);
  const auto px = noise(count, wide, 0);
  const Kokkos::View<float*> p1("p1", count);
  const Kokkos::View<float*> pt1("pt1", count);
  Workspace workspace;
  const auto step = [&] {
    cpd_estep(Device{}, x, {}, y, 1 / (2 * wide_rate), p1, pt1, px, {{{&workspace}}});
  };
  hold_contest(state, step, peers({"numpy"}, "estep " + std::to_string(count)));
  // Without outliers, each fixed point is shared out whole.
  const auto totals = [count](const Matrix<float>& rows) {
    return Matrix<double>::from(1, wide, [&](int, int d) {
      double total = 0;
      for (int n = 0; n < count; ++n) total += rows(n, d);
      return total;
    });
  };
  report_error(state, error_over_peak(totals(download(px)), totals(fixed)), 2e-6);
}

void neighbours(benchmark::State& state, int k) {
  const int count = mode().quick ? 10'000 : 100'000;
  const auto targets = random_matrix<float>(count, 3, 1);
  const auto sources = random_matrix<float>(count, 3, 2);
  const auto x = upload(targets);
  const auto y = upload(sources);
  const auto distances = noise(count, k, 0);
  const Kokkos::View<Index**, Kokkos::LayoutRight> indices("indices", count, k);
  Workspace workspace;
  hold_contest(
      state, [&] { nearest_neighbours(Device{}, x, y, indices, distances, {{&workspace}}); },
      peers({"scipy"}, "neighbours_" + std::to_string(k) + ' ' + std::to_string(count)));
  const int step = count / 10;
  Matrix<double> expected(10, k);
  for (int row = 0; row < expected.rows; ++row) {
    std::vector<double> squares(count);
    for (int j = 0; j < count; ++j) squares[j] = squared_distance(targets, row * step, sources, j);
    std::sort(squares.begin(), squares.end());
    for (int n = 0; n < k; ++n) expected(row, n) = std::sqrt(squares[n]);
  }
  report_error(state, error_over_peak(download(distances).every(step), expected), 1e-6);
}

}  // namespace

void add_benchmarks() {
  add_benchmark("first_result", first_result);
  add_beside_functor<Gaussian>("gaussian");
  add_beside_functor<Matern>("matern");
  add_beside_functor<SoftMinimum>("logsumexp");
  add_beside_functor<GaussianGradient>("gradient");
  add_benchmark("wide/gaussian", [](benchmark::State& state) { wide_gaussian(state, 1); });
  add_benchmark("wide/weights", [](benchmark::State& state) { wide_gaussian(state, wide); });
  add_benchmark("wide/estep", wide_estep);
  for (const int k : {1, 100}) {
    add_benchmark("neighbours/" + std::to_string(k),
                  [k](benchmark::State& state) { neighbours(state, k); });
  }
}

}  // namespace pairfold::perf
