// Turns from the frames that files use into the GCRF.
#pragma once

#include <array>

namespace pairfold::io::detail {

/// Its columns are a frame's axes in the GCRF.
using Rotation = std::array<std::array<double, 3>, 3>;

inline constexpr Rotation no_rotation{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// The frame bias, which is 23 milliarcseconds.
Rotation eme2000_axes();

/// Radial, transverse and normal; and along the velocity, inward and normal. A state without
/// angular momentum has neither, and gives axes of no length.
Rotation rtn_axes(const double* state);
Rotation tnw_axes(const double* state);

/// `stride` is the distance between the three components.
void rotate_vector(const Rotation& axes, double* vector, int stride = 1);
void rotate_state(const Rotation& axes, double* state);
/// 6 x 6. As the CCSDS has it, the frame stands still, so velocities only turn.
void rotate_covariance(const Rotation& axes, double* covariance);

}  // namespace pairfold::io::detail
