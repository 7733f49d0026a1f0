#pragma once

#include <array>

namespace pairfold {

/// The distance along x, y and z after which the sources repeat, or 0 along an axis where they do
/// not. docs/guides/far-field.md defines the endless sum.
using Period = std::array<double, 3>;

/// How a sum with a tolerance went.
struct Approximation {
  enum class Method {
    direct,  ///< All pairs were summed: no tolerance was given, or nothing cheaper could meet it.
    far_field,  ///< Distant sources were interpolated.
    fell_back   ///< The far field missed the tolerance, so all pairs were summed after it.
  };

  Method method = Method::direct;

  /// The estimated largest error over the largest output, from a sample of targets that were summed
  /// directly too. It is at most the tolerance, and 0 where all pairs were summed.
  double error = 0;

  /// The pairs that were evaluated, checks and failed attempts included, over N x M.
  double work = 1;
};

}  // namespace pairfold
