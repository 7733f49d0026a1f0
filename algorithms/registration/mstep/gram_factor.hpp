#pragma once

#include <cstdint>
#include <vector>

#include <pairfold/registration_types.hpp>

#include "registration/algebra/products.hpp"

namespace pairfold::registration {

/// The covariance of a warp between two moving points, at a distance r in space and g along their
/// surface (Hirose, 2023). The narrow term lets a limb bend.
///
///     (1 - geodesic) gauss(r, beta) + geodesic (0.94 gauss(g, beta) + 0.06 gauss(g, 0.3 beta))
struct WarpKernel {
  double beta;
  double geodesic = 0;
  Matrix unfolded = {};  ///< coordinates in which distances are those along the surface
};

/// G = L L^T + E, for the kernel's Gram matrix. It is a pivoted Cholesky factorisation, which grows
/// by a column of L at a time and never forms G.
class GramFactor {
 public:
  static constexpr std::int64_t most_columns = 3000;
  static constexpr std::int64_t most_values = 500'000'000;

  /// `features` holds the moving points' coordinates and a row of ones. Memory is taken at once for
  /// `room` columns, and later for any more.
  GramFactor(Executor& executor, Matrix features, const WarpKernel& kernel, std::int64_t room = 0);

  /// Whether the mean of E's diagonal is above `limit`, and more than rounding.
  bool coarser_than(double limit) const {
    return largest_left_over_ > rounding_level && (pivots_.empty() || mean_left_over_ > limit);
  }

  /// Adds columns until it is not. Throws if that takes too many. The progress that it reports
  /// stays at `done`, and lets the caller cancel.
  void refine(Executor& executor, double limit, double done);

  /// The same, but it stops at a rank instead of throwing.
  void refine_up_to(Executor& executor, double limit, std::int64_t most, double done);

  /// The given features, then a row for each column of L.
  Matrix features() const { return storage_.slice(0, 0, given_ + rank()); }

  std::int64_t rank() const { return static_cast<std::int64_t>(pivots_.size()); }

  /// Adds the Gaussians of a fit [A | t | W] to its transform. `points` are the moving points as
  /// the caller has them, and `unit` is the fit's.
  void describe(Executor& outer, const HostMatrix& coefficients, Matrix points, double unit,
                Transform& transform) const;

 private:
  /// Below this, an element of E's diagonal is mostly the rounding of its own updates.
  static constexpr double rounding_level = 4e-15;

  /// Most fits end below this. The others can afford to ask whether the limit will be enough.
  static constexpr std::int64_t rank_to_look_ahead = 224;

  void grow(Executor& executor, std::int64_t most, double done);

  Matrix storage_;
  std::int64_t given_;
  WarpKernel kernel_;
  Span<double, 1> left_over_;  // E's diagonal
  double mean_left_over_ = 1;
  double largest_left_over_ = 1;
  Index next_pivot_ = 0;
  std::vector<Index> pivots_;
};

}  // namespace pairfold::registration
