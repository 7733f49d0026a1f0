// The E-step of a rigid motion in one pass. Its M-step needs only sums over the fixed points, of
// the mean and the variance of each one's partners. Those are found among the moving points where
// they stand, so their tree is built once.
#pragma once

#include "estep.hpp"
#include "registration/mstep/mstep.hpp"
#include "registration/points/point_tree.hpp"

namespace pairfold::registration {

struct RigidExpectation {
  Expectation expected;
  NormalEquations sums;  ///< right for any change that leaves the map a similarity
};

class RigidRoute {
 public:
  /// The moving points' features are their coordinates and a 1, and their masses are 1 or more.
  RigidRoute(Executor& executor, const Cloud& moving, bool in_float);

  /// For each [s R | t]. `negligible` is the share of a moving point's Gaussian that may be left
  /// out, beside the nearest one's. It takes four launches and one wait for one problem.
  std::vector<RigidExpectation> expect(Executor& executor, const Cloud& fixed,
                                       const std::vector<HostMatrix>& maps,
                                       const std::vector<Gaussians>& mixtures,
                                       double negligible) const;

  /// A leaf's points, padded with points of no mass.
  template <class Real>
  struct Leaf {
    Real points[3][PointTree::leaf_size];
    Real masses[PointTree::leaf_size];
  };

 private:
  PointTree tree_;
  Span<Leaf<float>, 1> floats_;
  Span<Leaf<double>, 1> doubles_;
};

}  // namespace pairfold::registration
