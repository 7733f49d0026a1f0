// The matrices are formed in long double: a bias in them would add up over every segment of a run.
#include <pairfold/detail/picard/tables.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <new>
#include <numeric>
#include <random>
#include <vector>

namespace pairfold::detail::picard {
namespace {

using Wide = long double;
using Square = std::vector<std::vector<Wide>>;

template <class Element>
Square square(int size, const Element& element) {
  Square matrix(size, std::vector<Wide>(size));
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) matrix[i][j] = element(i, j);
  }
  return matrix;
}

Square operator*(const Square& a, const Square& b) {
  const auto size = static_cast<int>(a.size());
  const Square columns = square(size, [&](int i, int j) { return b[j][i]; });
  return square(size, [&](int i, int j) {
    return std::inner_product(a[i].begin(), a[i].end(), columns[j].begin(), Wide{0});
  });
}

class Chebyshev {
 public:
  explicit Chebyshev(int degree) : degree_(degree), cosines_(2 * degree) {
    const Wide pi = std::acos(Wide{-1});
    // As a sine, the middle node is exactly 0.
    for (int j = 0; j < 2 * degree; ++j)
      cosines_[j] = std::sin(pi * (degree - 2 * j) / (2 * degree));
  }

  /// T_k(tau_j)
  Wide at(int k, int j) const { return cosines_[k * j % (2 * degree_)]; }

  /// What the value at node j adds to the coefficient of T_k.
  Wide fit(int k, int j) const {
    return k > degree_ ? 0 : 2 * weight(k) * weight(j) * at(k, j) / degree_;
  }

  /// The integral of T_k from 0 to tau_j if k is even, and from -1 if it is odd.
  Wide integral(int k, int j) const {
    const auto rise = [&](int n) {
      return n == 0 ? 0 : (at(n, j) - (n % 2 == 0 ? 1 : 0)) / (2 * n);
    };
    return k == 0 ? at(1, j) : rise(k + 1) - rise(k - 1);
  }

 private:
  Wide weight(int j) const { return j == 0 || j == degree_ ? Wide{0.5} : 1; }

  int degree_;
  std::vector<Wide> cosines_;
};

/// Numerov's rule for uneven gaps, made exact for a constant force. A node that is repeated has no
/// gap to its twin, and only the last of them has a kick.
template <class Real>
void fill_march(const TableLayout<Real>& layout, const Chebyshev& basis, Real* tables) {
  const int degree = layout.degree;
  const auto node = [&](int n) {  // counted from the start
    const int pair = std::min(layout.in_time(n) % layout.half(), layout.pairs() - 1);
    return n < layout.half() ? pair : degree - pair;
  };
  const auto gap_after = [&](int k) {
    return k < 0 || k >= degree ? Wide{0} : basis.at(1, k) - basis.at(1, k + 1);
  };
  const auto weight = [&](int k) { return gap_after(k - 1) * gap_after(k) / 12; };
  const auto slope_after = [&](int k) {
    return gap_after(k) > 0 ? (weight(k + 1) - weight(k)) / gap_after(k) : 0;
  };
  for (int n = 0; n < layout.row(); ++n) {
    const int j = layout.in_time(n);
    const int k = node(n);
    const bool has_twin = n + 1 < layout.row() && node(n + 1) == k;
    const Wide kick = (gap_after(k - 1) + gap_after(k)) / 2 - (slope_after(k) - slope_after(k - 1));
    tables[layout.drifts() + j] = has_twin ? 0 : static_cast<Real>(gap_after(k));
    tables[layout.kicks() + j] = has_twin ? 0 : static_cast<Real>(kick);
    tables[layout.half_gaps() + j] = static_cast<Real>(gap_after(k - 1) / 2);
    tables[layout.numerov() + j] = static_cast<Real>(weight(k));
  }
}

template <class Real>
void fill(const TableLayout<Real>& layout, Real* tables) {
  const Chebyshev basis(layout.degree);
  const int pairs = layout.pairs();
  const int half = layout.half();
  const auto put = [&](Real* row, const auto& first_half, const auto& second_half) {
    for (int j = 0; j < half; ++j) {
      row[j] = static_cast<Real>(first_half(std::min(j, pairs - 1)));
      row[half + j] = static_cast<Real>(second_half(std::min(j, pairs - 1)));
    }
  };
  const auto put_matrix = [&](int offset, const Square& even, const Square& odd) {
    for (int k = 0; k < pairs; ++k) {
      put(
          tables + offset + k * layout.row(), [&](int j) { return even[j][k]; },
          [&](int j) { return odd[j][k]; });
    }
  };
  put(
      tables + layout.nodes(), [&](int j) { return basis.at(1, j); },
      [&](int j) { return -basis.at(1, j); });

  fill_march(layout, basis, tables);
  std::minstd_rand random;
  for (int j = 0; j < 2 * layout.row(); ++j) {
    const Real draw = static_cast<Real>(random() % 4096) / 1024 - 2;
    tables[layout.jitter() + j] = draw + std::copysign(Real{1}, draw);
  }

  Square fit[2];
  Square once[2];
  for (const int parity : {0, 1}) {
    fit[parity] = square(pairs, [&](int i, int j) {
      return basis.fit(2 * i + parity, j) / (2 * j == layout.degree ? 2 : 1);  // folded onto itself
    });
    once[parity] = square(pairs, [&](int j, int i) { return basis.integral(2 * i + parity, j); }) *
                   fit[parity];
  }
  const Square even = once[1] * once[0];
  const Square odd = once[0] * once[1];
  put_matrix(layout.fit(), fit[0], fit[1]);
  put_matrix(layout.once(), once[0], once[1]);
  put_matrix(layout.twice(),
             square(pairs, [&](int j, int k) { return 2 * even[j][k] + once[0][0][k]; }),
             square(pairs, [&](int j, int k) { return 2 * odd[j][k]; }));

  constexpr int last = probe_nodes - 1;
  const Chebyshev probes(last);
  for (int j = 0; j <= last; ++j) {
    tables[layout.probes() + j] = static_cast<Real>(probes.at(1, last - j));
    for (int k = 0; k <= last; ++k) {
      tables[layout.probe_fit() + j * probe_nodes + k] = static_cast<Real>(probes.fit(k, last - j));
    }
  }
}

}  // namespace

template <class Real>
std::shared_ptr<const Real[]> host_tables(int degree) {
  thread_local int kept_degree = 0;
  thread_local std::shared_ptr<const Real[]> kept;
  if (degree != kept_degree) {
    static constexpr std::align_val_t alignment{64};
    const TableLayout<Real> layout{degree};
    const std::shared_ptr<Real[]> tables(new (alignment) Real[layout.size()],
                                         [](Real* data) { ::operator delete[](data, alignment); });
    fill(layout, tables.get());
    kept = tables;
    kept_degree = degree;
  }
  return kept;
}

template std::shared_ptr<const float[]> host_tables(int);
template std::shared_ptr<const double[]> host_tables(int);

}  // namespace pairfold::detail::picard
