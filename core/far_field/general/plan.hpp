#pragma once

#include <cstdint>
#include <optional>

#include "far_field/problem.hpp"
#include "lists.hpp"
#include "sample.hpp"

namespace pairfold::detail::far_field {

struct GeneralPlan {
  std::uint64_t fingerprint = 0;  // of the positions and the terms
  Frame frame;
  Tree targets;
  Tree sources;
  double error = 0;            // that the lists allow in one interpolation
  std::optional<Lists> lists;  // none if they would not pay
  Probes probes;
};

std::uint64_t fingerprint_of(const Problem& problem, const Located& located);

Frame choose_frame(const Space& space, Span<double, 2> targets, int axes, const Options& options);

void turn_into(const Space& space, const Frame& frame, const Located& located);

Tree tree_over(const Space& space, Span<double, 2> rows, int axes, const Options& options);

}  // namespace pairfold::detail::far_field
