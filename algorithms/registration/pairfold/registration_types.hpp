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
///     T(y) = A y + t + sum_k w_k exp(-|A (y - c_k)|^2 / (2 width^2)) + offset(y)
///
/// Rigid and affine maps have only A and t. The offset is known at some anchors, and interpolated
/// between them. It parts limbs that touch, which Gaussians cannot. Matrices are row-major.
struct Transform {
  std::vector<double> matrix;        ///< A, D x D. A rigid map's is its scale times its rotation.
  std::vector<double> translation;   ///< t, D values
  std::vector<double> centres;       ///< c, K x D, in the coordinates of y
  std::vector<double> coefficients;  ///< w, K x D
  double width = 0;
  std::vector<double> anchors = {};  ///< J x D, in the coordinates of y, for D up to 3
  std::vector<double> offsets = {};  ///< J x D
};

/// How the moving points may move.
enum class Motion { rigid, affine, nonrigid };

/// Two points that are known to correspond, by their rows.
struct Landmark {
  std::int64_t fixed = 0;
  std::int64_t moving = 0;
};

/// The options of `register_points`. One that is left unset gets the value that suits the points,
/// or with `classic` the one in brackets.
struct RegistrationOptions : SolverOptions {
  Motion motion = Motion::rigid;
  /// The algorithm of Myronenko and Song as it is, with pycpd's conventions: one descent from the
  /// pose that the points come in.
  bool classic = false;
  /// Whether a rigid motion includes a uniform scale: false [true].
  std::optional<bool> scale;
  /// The share w of the fixed points that match nothing, from 0 up to but not including 1 [0].
  std::optional<double> outliers;
  /// Centre each set and scale it to a root-mean-square radius of 1. The outlier term, `beta`,
  /// `lambda` and `landmark_error` are then free of units. Results are in the caller's either way.
  bool normalize = true;

  /// Non-rigid: the width of the Gaussians that make up the displacement [2].
  std::optional<double> beta;
  /// Non-rigid: the displacement's stiffness [2].
  std::optional<double> lambda;
  /// Non-rigid: the share of the displacement that follows distances along the surface, from 0 to
  /// 1. It is 0.35 for a 3-D surface of 2,000 points or more whose limbs lie close, or else 0.
  std::optional<double> geodesic;

  int max_iterations = 500;
  /// Converged when an iteration gains less than this in log-likelihood per unit of weight. With 0,
  /// exactly `max_iterations` run. The default is 1e-6, or 1e-4 for a non-rigid motion.
  std::optional<double> stop;
  /// The relative error allowed in each sum of Gaussians: 1e-4 [0]. With 0, only what rounding
  /// would lose is left out.
  std::optional<double> tolerance;
  /// Sum over the pairs in float even if the points are double: faster, and it keeps their digits.
  bool float_pairs = false;

  /// A rigid or affine map to start from. The fit then stays near it, unless `rotations` or
  /// `landmarks` offer a better pose.
  Transform start;
  /// The first sigma^2, in the squared units of the fixed points. With 0, it is chosen.
  double sigma2 = 0;
  /// How many starting rotations to try on a sample of the points: 24 in 3-D and 8 in 2-D [1]. With
  /// 1, no other orientation is looked for.
  std::optional<int> rotations;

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
  bool converged = false;  ///< never if the verdict is wrong
  /// The share of the better covered set that lies on the other: within two of that one's spacings,
  /// or 1% of the smaller set's width. Both this and the residual are found from samples.
  double overlap = 0;
  double residual = 0;  ///< the root-mean-square distance of those points from the other set
  std::vector<Match> fixed_matches;   ///< N, if asked for
  std::vector<Match> moving_matches;  ///< M, if asked for
  /// Wrong if no alignment was found, or if the fit did not converge although `stop` is above 0.
  Verdict verdict;
};

}  // namespace pairfold
