#pragma once

#include <vector>

#include <pairfold/registration_types.hpp>

#include "cloud.hpp"

namespace pairfold::registration {

/// The points of a set that take part in a fit.
struct Usable {
  Cloud cloud;
  Span<Index, 1> rows;  ///< the caller's
};

/// Leaves out a depth camera's holes, which are NaN. With `thrifty`, also points with no weight,
/// and an origin that is repeated, as a LiDAR's is for each ray that did not return. One side of
/// the landmarks is kept and numbered anew.
Usable usable_points(Executor& executor, const Cloud& all, bool thrifty,
                     std::vector<Landmark>& landmarks, std::int64_t Landmark::*side);

/// One side of the landmarks, on the device.
Span<Index, 1> landmark_rows(Executor& executor, const std::vector<Landmark>& landmarks,
                             std::int64_t Landmark::*side);

}  // namespace pairfold::registration
