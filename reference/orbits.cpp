#include <pairfold/reference/orbits.hpp>

#include <stdexcept>

namespace pairfold::reference {
namespace {

std::array<double, 3> j2_gravity(double x, double y, double z) {
  const double r2 = x * x + y * y + z * z;
  const double central = -earth_mu / (r2 * std::sqrt(r2));
  const double bulge = 1.5 * earth_j2 * earth_radius * earth_radius / r2;
  const double equatorial = central * (1 + bulge * (1 - 5 * z * z / r2));
  return {equatorial * x, equatorial * y, central * (1 + bulge * (3 - 5 * z * z / r2)) * z};
}

/// origin + scale * matrix * values, for three columns.
Matrix<double> integral(const Matrix<double>& matrix, const Matrix<double>& values, double scale,
                        const double* origin) {
  Matrix<double> sum(values.rows, 3);
  for (int d = 0; d < 3; ++d) {
    for (int k = 0; k < values.rows; ++k) {
      for (int j = 0; j < values.rows; ++j) sum(j, d) += matrix(j, k) * values(k, d);
    }
    for (int j = 0; j < values.rows; ++j) sum(j, d) = origin[d] + scale * sum(j, d);
  }
  return sum;
}

}  // namespace

Matrix<double> low_orbits(int count) {
  constexpr double centre[] = {2209.318308,  5083.724995,  4161.009937,
                               -6.572886996, -0.274243294, 3.846807228};
  const auto offsets = random_matrix<double>(count, 6, 5, -1, 1);
  return Matrix<double>::from(
      count, 6, [&](int i, int c) { return centre[c] + (c < 3 ? 1 : 1e-3) * offsets(i, c); });
}

Harmonics earthlike_harmonics(int degree, std::uint64_t seed) {
  const int count = (degree + 1) * (degree + 2) / 2;
  const auto unit = random_matrix<double>(count, 2, seed, -std::sqrt(3.0), std::sqrt(3.0));
  Harmonics field{std::vector<double>(count), std::vector<double>(count)};
  for (int n = 2, at = 3; n <= degree; ++n) {
    for (int m = 0; m <= n; ++m, ++at) {
      field.c[at] = 1e-5 / (n * n) * unit(at, 0);
      field.s[at] = m > 0 ? 1e-5 / (n * n) * unit(at, 1) : 0;
    }
  }
  field.c[0] = 1;
  field.c.at(3) = -earth_j2 / std::sqrt(5.0);
  return field;
}

double state_error(const Matrix<double>& actual, const Matrix<double>& expected) {
  const int dimension = expected.columns / 2;
  double worst = 0;
  for (int row = 0; row < expected.rows; ++row) {
    for (const int first : {0, dimension}) {
      double difference = 0;
      double size = 0;
      for (int c = first; c < first + dimension; ++c) {
        difference = std::hypot(difference, actual(row, c) - expected(row, c));
        size = std::hypot(size, expected(row, c));
      }
      if (std::isnan(difference)) return std::numeric_limits<double>::infinity();
      worst = std::max(worst, difference / size);
    }
  }
  return worst;
}

PicardMatrices picard_matrices(int degree) {
  const int count = degree + 1;
  const double pi = std::acos(-1.0);
  const auto chebyshev = Matrix<double>::from(count + 1, count, [&](int k, int j) {
    return std::cos(pi * (k * j % (2 * degree)) / degree);
  });
  const auto weight = [&](int j) { return j == 0 || j == degree ? 0.5 : 1; };
  const auto fit = Matrix<double>::from(count, count, [&](int k, int j) {
    return 2 * weight(k) * weight(j) * chebyshev(k, j) / degree;
  });
  const auto a = [&](int k, int j) { return k > degree ? 0 : (k == 0 ? 2 : 1) * fit(k, j); };
  const auto integrate = Matrix<double>::from(count, count, [&](int i, int j) {
    double sum = 0;
    for (int k = count; k > 0; --k) {
      sum += (chebyshev(k, i) - chebyshev(k, degree)) * (a(k - 1, j) - a(k + 1, j)) / (2 * k);
    }
    return sum;
  });
  return {fit, integrate, chebyshev.block(1, 1, 0, count).values};
}

PlainOrbit plain_picard(const PicardMatrices& matrices, std::array<double, 6> start, double span,
                        int segments, double limit) {
  const int count = matrices.fit.rows;
  const double half_step = span / segments / 2;
  PlainOrbit orbit{start, 0};
  std::array<double, 6>& state = orbit.end;
  Matrix<double> force(count, 3);
  for (int segment = 0; segment < segments; ++segment) {
    auto v = Matrix<double>::from(count, 3, [&](int, int d) { return state[3 + d]; });
    auto x = Matrix<double>::from(count, 3, [&](int j, int d) {
      return state[d] + half_step * (1 + matrices.nodes[j]) * state[3 + d];
    });
    for (int sweep = 0, small_changes = 0; small_changes < 2; ++sweep, ++orbit.sweeps) {
      if (sweep == 100) throw std::runtime_error("the plain Picard iteration does not converge");
      for (int j = 0; j < count; ++j) {
        const std::array<double, 3> gravity = j2_gravity(x(j, 0), x(j, 1), x(j, 2));
        for (int d = 0; d < 3; ++d) force(j, d) = gravity[d];
      }
      const Matrix<double> next = integral(matrices.integrate, force, half_step, &state[3]);
      double change = 0;
      for (int i = 0; i < 3 * count; ++i)
        change = std::max(change, std::abs(next.values[i] - v.values[i]));
      small_changes = change < limit ? small_changes + 1 : 0;
      v = next;
      x = integral(matrices.integrate, v, half_step, state.data());
    }
    state = {x(0, 0), x(0, 1), x(0, 2), v(0, 0), v(0, 1), v(0, 2)};
  }
  return orbit;
}

}  // namespace pairfold::reference
