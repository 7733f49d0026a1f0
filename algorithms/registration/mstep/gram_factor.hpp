#pragma once

#include <cstdint>
#include <vector>

#include "registration/algebra/products.hpp"

namespace pairfold::registration {

/// G = L L^T + E, for the Gram matrix G_mk = exp(-|y_m - y_k|^2 / (2 beta^2)). It is a pivoted
/// Cholesky factorisation, which grows by a column of L at a time and never forms G.
class GramFactor {
 public:
  static constexpr std::int64_t most_columns = 3000;
  static constexpr std::int64_t most_values = 500'000'000;

  /// `features` holds the moving points' coordinates and a row of ones.
  GramFactor(Executor& executor, Matrix features, double beta);

  /// Whether the mean of E's diagonal is above `limit`, and more than rounding.
  bool coarser_than(double limit) const {
    return largest_left_over_ > rounding_level && (pivots_.empty() || mean_left_over_ > limit);
  }

  /// Adds columns until it is not. Throws if that takes too many. The progress that it reports
  /// stays at `done`, and lets the caller cancel.
  void refine(Executor& executor, double limit, double done);

  /// The given features, then a row for each column of L.
  Matrix features() const { return storage_.slice(0, 0, given_ + rank()); }

  std::int64_t rank() const { return static_cast<std::int64_t>(pivots_.size()); }

  /// The points whose Gaussians span the columns of L.
  const std::vector<Index>& pivots() const { return pivots_; }

  /// Turns coefficients of the columns of L into those of the pivots' Gaussians.
  HostMatrix gaussian_coefficients(Executor& outer, const HostMatrix& coefficients) const;

 private:
  /// Below this, an element of E's diagonal is mostly the rounding of its own updates.
  static constexpr double rounding_level = 4e-15;

  /// Most fits end below this. The others can afford to ask whether the limit will be enough.
  static constexpr std::int64_t rank_to_look_ahead = 224;

  Matrix storage_;
  std::int64_t given_;
  double beta_;
  Span<double, 1> left_over_;  // E's diagonal
  double mean_left_over_ = 1;
  double largest_left_over_ = 1;
  Index next_pivot_ = 0;
  std::vector<Index> pivots_;
};

}  // namespace pairfold::registration
