#pragma once

#include <pairfold/registration_types.hpp>

#include "registration/points/overlap.hpp"

namespace pairfold::registration {

/// A result that has yet to be judged.
struct Fitted : Registration {
  bool matched = true;  ///< or else every fixed point was an outlier
  bool whole = true;    ///< whether all of each set was meant to lie on the other
  Overlap covers;

  const Registration& result() const { return *this; }

  void set_overlap(const Overlap& measured, double unit) {
    covers = measured;
    overlap = covers.larger().near;
    residual = unit * covers.larger().residual;
  }
};

}  // namespace pairfold::registration
