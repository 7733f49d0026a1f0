// The field of the periodic images that do not touch a target's top box. It is smooth, so the top
// boxes exchange it at their Chebyshev points.
#pragma once

#include "far_field/regular/near_field.hpp"
#include "lattice_sum.hpp"

namespace pairfold::detail::far_field {

struct ImageSources {
  const Octree& tree;
  const NearLists& lists;
  const NearField& near;
  const Structure& structure;
};

struct FarImages {
  Span<double, 2> sums;  // channel, target along the curve
  double allowed = 0;    // the share of the kernel by which the coarser of two results may err
  double error = 0;      // their largest difference; the sums are the finer
};

/// Throws if the sum diverges for these weights.
void sum_far_images(const Problem& problem, const ImageSources& sources, Sampler& sampler,
                    double allowed, std::vector<SharedLattice>& kept, FarImages& images,
                    const Options& options);

/// What that takes, in cycles of a CPU core.
double far_images_cycles(const Problem& problem, const Cells& cells);

}  // namespace pairfold::detail::far_field
