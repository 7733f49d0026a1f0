#pragma once

#include "commands.hpp"

#include <array>
#include <cstddef>
#include <optional>

namespace pairfold::cli {

struct DislocationArguments : CommonArguments {
  std::filesystem::path segments;
  double mu = 0;
  double nu = 0;
  double core = 0;
};

struct StressArguments : DislocationArguments {
  std::filesystem::path points;
};

struct TractionArguments : DislocationArguments {
  std::optional<std::filesystem::path> virtual_segments;
  std::array<double, 2> size{};
  std::array<std::size_t, 2> grid{};
  double half_thickness = 0;
};

void add_dislocation_options(const Command& command, DislocationArguments& arguments);

}  // namespace pairfold::cli
