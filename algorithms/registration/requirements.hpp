#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include <pairfold/registration.hpp>

#include "transform.hpp"

namespace pairfold::registration {

/// A few points of very many coordinates settle no motion, and take minutes to show it.
inline void require_points_as_rows(const detail::Call& call, const char* name, std::int64_t rows,
                                   std::int64_t columns) {
  const bool spatial = rows == 2 || rows == 3;
  if (rows == 0 || columns <= (spatial ? 4 : std::max<std::int64_t>(16, 4 * rows))) return;
  call.fail(name + (" has " + std::to_string(rows)) + " points of " + std::to_string(columns) +
            " coordinates; points are rows, so transpose it");
}

inline void require_start(const detail::Call& call, const Transform& start,
                          std::int64_t dimensions) {
  if (start.translation.empty() && start.matrix.empty() && start.centres.empty() &&
      start.anchors.empty())
    return;
  require_transform(call, "start", start);
  const auto own = static_cast<std::int64_t>(start.translation.size());
  if (own != dimensions) {
    call.fail("start has " + std::to_string(own) + " dimensions but the points have " +
              std::to_string(dimensions));
  }
  if (!start.centres.empty() || !start.anchors.empty()) {
    call.fail("start is non-rigid; apply it to the moving points, and register the result");
  }
}

inline void require_options(const detail::Call& call, const RegistrationOptions& options,
                            std::int64_t fixed_count, std::int64_t moving_count,
                            std::int64_t dimensions) {
  const auto require_moderate = [&](const char* name, double value) {
    call.require(name, value, value >= 1e-100 && value <= 1e100, "from 1e-100 to 1e100");
  };
  call.require("the number of dimensions", static_cast<double>(dimensions),
               dimensions <= most_dimensions, "at most 1000");
  // Kokkos Kernels counts its offsets in int.
  const auto values = static_cast<double>(std::max(fixed_count, moving_count) * dimensions);
  call.require("the number of coordinates in a set", values, values <= 5e8, "at most 500000000");
  const auto points = static_cast<double>(std::max(fixed_count, moving_count));
  call.require("the number of points in a set", points, points <= 2.5e8, "at most 250000000");
  call.require_share("outliers", options.outliers.value_or(0));
  call.require_share("tolerance", options.tolerance.value_or(0));
  require_moderate("beta", options.beta.value_or(1));
  require_moderate("lambda", options.lambda.value_or(1));
  require_moderate("landmark_error", options.landmark_error);
  call.require("max_iterations", options.max_iterations, options.max_iterations >= 0, "at least 0");
  call.require("stop", options.stop.value_or(0), options.stop.value_or(0) >= 0, "at least 0");
  call.require("sigma2", options.sigma2, options.sigma2 >= 0, "at least 0");
  const int rotations = options.rotations.value_or(1);
  call.require("rotations", rotations, rotations >= 1 && rotations <= 1000, "from 1 to 1000");
  const double geodesic = options.geodesic.value_or(0);
  call.require("geodesic", geodesic, geodesic >= 0 && geodesic <= 1, "from 0 to 1");
  call.require("geodesic", geodesic,
               geodesic == 0 || (!options.classic && (dimensions == 2 || dimensions == 3)),
               "0 with classic, and unless the points have 2 or 3 dimensions");
  require_start(call, options.start, dimensions);

  for (std::size_t l = 0; l < options.landmarks.size(); ++l) {
    const auto require_row = [&](const char* side, std::int64_t row, std::int64_t count) {
      if (row >= 0 && row < count) return;
      call.fail("landmarks[" + std::to_string(l) + "]." + side + " is " + std::to_string(row) +
                " but there are " + std::to_string(count) + ' ' + side + " points");
    };
    require_row("fixed", options.landmarks[l].fixed, fixed_count);
    require_row("moving", options.landmarks[l].moving, moving_count);
  }
}

}  // namespace pairfold::registration
