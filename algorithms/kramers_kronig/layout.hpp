// A plan's axis on the device, and how its sums are done.
#pragma once

#include <pairfold/kramers_kronig/terms.hpp>

#include "frequencies.hpp"

namespace pairfold::kk {

/// The grid's two rising bounds on the poles that each segment can be near.
struct Reaches {
  Frequencies highest;
  Frequencies lowest;
};

struct Layout {
  Frequencies nodes;
  Reaches reaches;
  Frequencies poles;
  Frequencies judged_poles;
  KramersKronigRule rule;
  bool by_fft;
  double tolerance;
};

}  // namespace pairfold::kk
