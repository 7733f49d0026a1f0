// A warp's iterations, from coarse and stiff to fine and soft.
#pragma once

#include <vector>

#include "anchors.hpp"
#include "registration/fit/em.hpp"
#include "registration/mstep/gram_factor.hpp"

namespace pairfold::registration {

struct Warped {
  Fit fit;
  int iterations = 0;
  double misfit2 = 0;  ///< sigma^2, were it not held above the cells' width
};

/// Fits are [s R | t | W], for the moving anchors.
class Stages {
 public:
  /// The anchors' masses may change between descents.
  Stages(Executor& executor, const Scans& scans, const Anchors& anchors,
         const RegistrationOptions& options);

  /// The rotation from which a rigid mixture fits best.
  HostMatrix likeliest_rotation(Executor& outer);

  /// Goes on from the start that does best in the first stage, or from the first if it is close.
  /// Unless the sets are to meet `whole`, the pose is kept and the warp is stiffer, since little
  /// holds the edges of the part that they share.
  Warped descend(Executor& outer, const std::vector<Affine>& starts, double sigma2, bool whole);

  /// The moved anchors.
  Matrix moved(Executor& executor, const Fit& fit) const;

  Transform transform_of(Executor& outer, const Fit& fit) const;

 private:
  struct Stage {
    std::int64_t cells;
    std::int64_t rank;
    double stiffness;    // lambda for each unit of weight
    double least_sigma;  // keeps a stiff warp from locking on to single points
  };

  Rules rules(Executor& executor) const;
  std::vector<Stage> schedule(double sigma2) const;
  double width_at(const Stage& stage) const;
  Level level_at(Executor& executor, const Rules& rules, const Stage& stage) const;
  Warped run(Executor& executor, const Stage& stage, int most, const Fit& start);

  const Scans& scans_;
  const Anchors& anchors_;
  const RegistrationOptions& given_;
  RegistrationOptions options_;
  double unit_;  // the fit's, in that of `beta` and `lambda`
  WarpKernel kernel_;
  std::int64_t rank_;
  GramFactor factor_;
  bool whole_ = true;
};

}  // namespace pairfold::registration
