// Kokkos Kernels has no eigensolver without LAPACK, so this has Householder's reduction and the QL
// iteration.
#include "clutter_basis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace pairfold::bf {
namespace {

/// The sum of conj(a) b.
std::complex<double> overlap(const Course& a, const Course& b) {
  std::complex<double> sum = 0;
  for (std::size_t f = 0; f < a.size(); ++f) sum += std::conj(a[f]) * b[f];
  return sum;
}

/// a -= factor b, from `first` on.
void take_off(Course& a, std::complex<double> factor, const Course& b, std::size_t first = 0) {
  for (std::size_t f = first; f < a.size(); ++f) {  // by parts, which vectorises
    a[f] -= std::complex(factor.real() * b[f].real() - factor.imag() * b[f].imag(),
                         factor.real() * b[f].imag() + factor.imag() * b[f].real());
  }
}

Course conjugated(Course a) {
  for (auto& value : a) value = std::conj(value);
  return a;
}

/// Zero stays zero.
void normalise(Course& a) {
  const double length = std::sqrt(overlap(a, a).real());
  for (auto& value : a) value /= length > 0 ? length : 1;
}

/// The matrix is Q T Q^H. T is real and tridiagonal, and Q is the product of the reflections in
/// `normals`, followed by the diagonal matrix of `phases`.
struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;  ///< Its last is 0.
  std::vector<Course> normals;
  Course phases;
};

Tridiagonal tridiagonalise(std::vector<Course> a) {
  const std::size_t n = a.size();
  Tridiagonal t{std::vector<double>(n), std::vector<double>(n), {}, Course(n, 1)};
  for (std::size_t k = 0; k + 1 < n; ++k) {
    const std::size_t next = k + 1;
    Course normal(n);
    for (std::size_t i = next; i < n; ++i) normal[i] = a[i][k];
    t.beside[k] = std::sqrt(overlap(normal, normal).real());
    const std::complex<double> phase = std::polar(1.0, std::arg(normal[next]));
    normal[next] += phase * t.beside[k];
    normalise(normal);
    t.phases[next] = -phase * t.phases[k];

    // With v the normal, A becomes A - 2 v w^H - 2 w v^H, where w = A v - (v^H A v) v.
    Course w(n);
    for (std::size_t j = next; j < n; ++j) take_off(w, -std::conj(normal[j]), a[j], next);
    w = conjugated(w);
    take_off(w, overlap(normal, w), normal);
    const Course normal_row = conjugated(normal);
    const Course w_row = conjugated(w);
    for (std::size_t i = next; i < n; ++i) {
      take_off(a[i], 2.0 * normal[i], w_row, next);
      take_off(a[i], 2.0 * w[i], normal_row, next);
    }
    t.normals.push_back(normal);
  }
  for (std::size_t k = 0; k < n; ++k) t.diagonal[k] = a[k][k].real();
  return t;
}

/// One QL step with Wilkinson's shift on the rows from `first` to `last`, which turns `vectors`
/// too.
void chase_bulge(Tridiagonal& t, std::size_t first, std::size_t last,
                 std::vector<std::vector<double>>& vectors) {
  std::vector<double>& d = t.diagonal;
  std::vector<double>& e = t.beside;
  const double half_gap = (d[first + 1] - d[first]) / (2 * e[first]);
  double g =
      d[last] - d[first] + e[first] / (half_gap + std::copysign(std::hypot(half_gap, 1), half_gap));
  double sin = 1;
  double cos = 1;
  double moved = 0;
  for (std::size_t i = last; i-- > first;) {
    const double bulge = sin * e[i];
    const double kept = cos * e[i];
    const double length = e[i + 1] = std::hypot(bulge, g);
    sin = length > 0 ? bulge / length : 0;
    cos = length > 0 ? g / length : 1;
    const double lower = d[i + 1] - moved;
    const double mixed = (d[i] - lower) * sin + 2 * cos * kept;
    moved = sin * mixed;
    d[i + 1] = lower + moved;
    g = cos * mixed - kept;
    for (std::size_t f = 0; f < d.size(); ++f) {
      const double below = vectors[i + 1][f];
      vectors[i + 1][f] = sin * vectors[i][f] + cos * below;
      vectors[i][f] = cos * vectors[i][f] - sin * below;
    }
  }
  d[first] -= moved;
  e[first] = g;
  e[last] = 0;
}

/// Leaves the eigenvalues in the diagonal, and returns T's eigenvectors. Its scale must be about 1.
std::vector<std::vector<double>> diagonalise(Tridiagonal& t) {
  constexpr int most_steps = 60;  // two or three are usual
  const std::size_t n = t.diagonal.size();
  std::vector vectors(n, std::vector<double>(n));
  for (std::size_t k = 0; k < n; ++k) vectors[k][k] = 1;
  for (std::size_t first = 0; first < n; ++first) {
    for (int step = 0; step < most_steps; ++step) {
      std::size_t last = first;
      while (std::abs(t.beside[last]) > std::numeric_limits<double>::epsilon()) ++last;
      if (last == first) break;
      chase_bulge(t, first, last, vectors);
    }
  }
  return vectors;
}

}  // namespace

std::vector<Course> polynomial_basis(int frames, int count) {
  std::vector<Course> basis;
  Course next(frames, 1);
  for (int degree = 0; degree < count; ++degree) {
    // The recurrence of three terms would drift at a high degree.
    for (int pass = 0; pass < 2; ++pass) {
      for (const Course& lower : basis) take_off(next, overlap(lower, next), lower);
    }
    normalise(next);
    basis.push_back(next);
    for (int f = 0; f < frames; ++f) next[f] *= f - (frames - 1) / 2.0;
  }
  return basis;
}

std::vector<Course> leading_eigenvectors(std::vector<Course> matrix, int count) {
  const std::size_t n = matrix.size();
  double scale = std::numeric_limits<double>::min();
  for (std::size_t k = 0; k < n; ++k) scale = std::max(scale, std::abs(matrix[k][k]));
  for (Course& row : matrix) {
    for (auto& value : row) value /= scale;
  }
  Tridiagonal t = tridiagonalise(std::move(matrix));
  const auto vectors = diagonalise(t);
  std::vector<std::size_t> order(n);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t i, std::size_t j) { return t.diagonal[i] > t.diagonal[j]; });

  std::vector<Course> leading(count, t.phases);
  for (int k = 0; k < count; ++k) {
    for (std::size_t f = 0; f < n; ++f) leading[k][f] *= vectors[order[k]][f];
    for (auto normal = t.normals.rbegin(); normal != t.normals.rend(); ++normal) {
      take_off(leading[k], 2.0 * overlap(*normal, leading[k]), *normal);
    }
  }
  return leading;
}

}  // namespace pairfold::bf
