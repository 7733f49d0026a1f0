// Judges poses by how their surfaces agree, and against each other.
#pragma once

#include <vector>

#include "plane_fit.hpp"

namespace pairfold::registration {

/// What a try at a search allows for.
enum class Allows {
  noise,
  clutter,    ///< It sees only the dense cells.
  distortion  ///< It takes surfaces to agree that are further apart than their roughness.
};

struct Candidate : Pose {
  bool from_given = false;
  HostMatrix first_inverse = {};  ///< of the linear part that it began with
  Allows allowed = Allows::noise;
  double rival = 0;  ///< the best score of any other pose, or 0 if none was looked for

  double score() const;
  bool firm() const { return firmness > 0.003; }

  /// Real scans agree only in part, but still far more than in any wrong pose.
  bool stands_out() const;

  /// Whether it is an alignment.
  bool agrees() const;

  /// Whether to look no further.
  bool convinces() const;
};

/// The best few that are more than `spacing` apart, and the best of those from the given pose.
/// `radius` is the source's.
void keep_best(std::vector<Candidate>& candidates, std::size_t count, double spacing,
               double radius);

/// Of the best, in order. Without a search, the first has none.
void find_rivals(std::vector<Candidate>& candidates, bool searched);

/// Among poses that fit alike, as those of a symmetric shape do, the given one or the nearest to
/// it.
Candidate choose(const std::vector<Candidate>& candidates, const Affine& given, double radius);

}  // namespace pairfold::registration
