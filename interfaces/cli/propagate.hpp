#pragma once

#include "commands.hpp"

#include <optional>
#include <vector>

namespace pairfold::cli {

/// The most rows of samples or of crossings in one run.
inline constexpr double max_result_rows = 1e7;

struct PropagateArguments : CommonArguments {
  std::filesystem::path states;
  double from = 0;
  double until = 0;

  std::optional<double> mu;
  std::optional<double> radius;
  std::vector<double> zonal;
  std::filesystem::path gravity;
  std::optional<int> degree;
  std::optional<double> rotation_rate;
  double rotation_angle = 0;

  std::optional<double> tolerance;
  std::optional<int> max_segments;
  std::optional<int> series_degree;
  std::optional<int> segments;
  double limit = 0;

  std::filesystem::path samples;
  std::vector<double> times;
  std::optional<double> every;
  std::filesystem::path crossings;
  double event_radius = 0;
  bool stop = false;
  bool details = false;
  std::filesystem::path plot;
};

void run_propagate(const PropagateArguments& arguments);

}  // namespace pairfold::cli
