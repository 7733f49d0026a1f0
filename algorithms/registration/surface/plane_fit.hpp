// Refines poses with Gaussians that are flat along the surface. A point x = A p + t of the source
// is paired with the target's nearest q, and has the residual and the weight
//
//     r = n . (x - q)        w = exp(-r^2 / (2 sigma^2))
//
// where n is their mean normal. The weight also fades as the normals differ, and as x passes the
// target's edge. A step is Gauss-Newton's on sum w r^2, so surfaces slide freely along each other.
#pragma once

#include <vector>

#include "surface.hpp"

namespace pairfold::registration {

enum class Freedom { rigid, similar, affine };

/// Points that are known to correspond, as columns.
struct PointPairs {
  HostMatrix from;
  HostMatrix to;
  double error = 1;

  /// `unit` is that of `to`, in that of `from`.
  PointPairs reversed(double unit) const { return {to, from, unit * error}; }
};

struct PlaneProblem {
  Cloud source;
  Span<Point3, 1> normals;  ///< the source's
  const Surface& target;
  double spacing;  ///< of the coarser of the two, in the target's units
  Freedom freedom;
  PointPairs landmarks;
  /// The inverse of sum n n^T over the source. It gives a few walls as much say as a wide floor.
  Vec<Point3, 3> rarity;
};

Vec<Point3, 3> rarity_of(Executor& outer, Span<Point3, 1> normals, int dimensions);

/// A placement of the source, and what the last step saw before it moved.
struct Pose {
  Affine map;
  double sigma = 0;

  double pairs = 0;      ///< sum w
  double support = 0;    ///< the share of the source that lies on the target, by rarity
  double agreement = 0;  ///< the share that does, of what passes within three spacings of it
  double firmness = 0;   ///< the least share of any motion that is across the surface
  double misfit = 0;     ///< the root-mean-square r
  double step = 0;       ///< the root-mean-square length of the step
};

/// One step for each pose, shortened by a factor. It takes four launches and one wait for one pose.
void step_planes(Executor& outer, const PlaneProblem& problem, const std::vector<Pose*>& poses,
                 double factor = 1);

}  // namespace pairfold::registration
