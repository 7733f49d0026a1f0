// Brings two scans of one surface together, from any pose and with any overlap.
#pragma once

#include <optional>

#include "plane_fit.hpp"

namespace pairfold::registration {

/// Both sets lie about the origin, and the fixed one has a radius of 1.
struct ScanPair {
  const SortedCloud& fixed;
  const SortedCloud& moving;
  Freedom freedom;
  PointPairs landmarks;  ///< from the moving points to the fixed ones
};

struct SearchRules {
  Affine given;           ///< the pose that the moving points have come in
  double sigma = 0;       ///< how far off that may be; 0 for unknown
  bool anywhere = true;   ///< or else only near the given pose
  bool thorough = true;   ///< whether to try again, more finely, if nothing convinces
  double size_ratio = 1;  ///< of the fixed set's radius to the moving one's
};

struct Alignment {
  enum class Finding {
    none,
    sliding,  ///< The surfaces agree, but would as well if one slid along the other.
    firm
  };

  Finding finding = Finding::none;
  Affine map;
  double sigma = 0;        ///< within which the surfaces agree
  bool cluttered = false;  ///< whether only the dense cells have shown it
  bool from_given = false;
};

/// Nothing, if the sets have too few points to show a surface, or sizes beyond comparison.
std::optional<Alignment> search_poses(Executor& outer, const ScanPair& scans,
                                      const SearchRules& rules);

}  // namespace pairfold::registration
