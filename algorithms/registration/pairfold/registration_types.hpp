// The options and results of <pairfold/registration.hpp>, for code that need not include Kokkos.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <pairfold/options.hpp>
#include <pairfold/verdict.hpp>

namespace pairfold {

/// A map of D-dimensional points, in the units of the data:
///
///     T(y) = A y + t + sum_k w_k exp(-|A (y - c_k)|^2 / (2 width^2))
///
/// Rigid and affine maps have no terms in the sum. Matrices are row-major.
struct Transform {
  std::vector<double> matrix;        ///< A, D x D. A rigid map's is its scale times its rotation.
  std::vector<double> translation;   ///< t, D values
  std::vector<double> centres;       ///< c, K x D, in the coordinates of y
  std::vector<double> coefficients;  ///< w, K x D
  double width = 0;
};

/// How the moving points may move.
enum class Motion { rigid, affine, nonrigid };

/// Two points that are known to correspond, by their rows.
struct Landmark {
  std::int64_t fixed = 0;
  std::int64_t moving = 0;
};

/// The options of `register_points`.
struct RegistrationOptions : SolverOptions {
  Motion motion = Motion::rigid;
  /// Whether a rigid motion includes a uniform scale.
  bool scale = true;
  /// The share w of the fixed points that match nothing, from 0 up to but not including 1.
  double outliers = 0;
  /// Centre each set and scale it to a root-mean-square radius of 1. The outlier term, `beta`,
  /// `lambda` and `landmark_error` are then free of units. Results are in the caller's either way.
  bool normalize = true;

  /// Non-rigid: the width of the Gaussians that make up the displacement, and its stiffness.
  double beta = 2;
  double lambda = 2;

  int max_iterations = 500;
  /// Converged when an iteration gains less than this in log-likelihood per unit of weight. With 0,
  /// exactly `max_iterations` run. The default is 1e-6, or 1e-4 for a non-rigid motion.
  std::optional<double> stop;
  /// The relative error allowed in each sum of Gaussians, and in the non-rigid displacement. With
  /// 0, only what rounding would lose is left out.
  double tolerance = 0;
  /// Sum over the pairs in float even if the points are double: faster, and it keeps their digits.
  bool float_pairs = false;

  /// A rigid or affine map to start from; the sets are then not centred on each other.
  Transform start;
  /// The first sigma^2, in the squared units of the fixed points. With 0, it spans both sets.
  double sigma2 = 0;
  /// Try this many starting rotations on a sample of the points, and go on from the best.
  int rotations = 1;

  std::vector<Landmark> landmarks;
  /// The standard deviation of a landmark's position.
  double landmark_error = 1e-3;

  /// Fill in the result's matches.
  bool matches = false;
};

/// A point's likeliest partner in the other set.
struct Match {
  std::int64_t index = -1;  ///< -1 if the probability is below the tolerance
  double probability = 0;   ///< g_mn / s_n: that fixed point n came from moving point m
};

/// What `register_points` has found.
struct Registration {
  Transform transform;  ///< takes the moving points onto the fixed ones
  double sigma2 = 0;    ///< in the squared units of the fixed points
  int iterations = 0;
  bool converged = false;
  std::vector<Match> fixed_matches;   ///< N, if asked for
  std::vector<Match> moving_matches;  ///< M, if asked for
  /// Wrong if nothing matched, or if the fit did not converge although `stop` is above 0.
  Verdict verdict;
};

}  // namespace pairfold
