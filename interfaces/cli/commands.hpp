#pragma once

#include "precision.hpp"

#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Each command's arguments, already checked against their ranges, and the function that runs it.
namespace pairfold::cli {

struct CommonArguments {
  std::filesystem::path output;  ///< Empty for standard output.
  Precision precision = Precision::Double;
};

struct Anchor {
  double x = 0;
  double n = 0;
};

struct KkArguments : CommonArguments {
  std::filesystem::path spectrum;
  std::string x_unit;                ///< Empty if not given.
  std::vector<std::string> columns;  ///< Likewise.
  double n_inf = 1;
  std::optional<Anchor> anchor;
};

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

void run_info();
/// Writes the results into the folder too, unless its path is empty.
void run_demo(const std::filesystem::path& folder);
void run_kk(const KkArguments& arguments);
void run_stress(const StressArguments& arguments);
void run_traction(const TractionArguments& arguments);

}  // namespace pairfold::cli
