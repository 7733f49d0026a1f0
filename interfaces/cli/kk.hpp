#pragma once

#include "commands.hpp"

#include <pairfold/approximation.hpp>
#include <pairfold/io/spectrum_labels.hpp>
#include <pairfold/kramers_kronig/terms.hpp>

#include <optional>
#include <string>
#include <vector>

namespace pairfold::cli {

struct KkArguments : CommonArguments {
  std::filesystem::path spectrum;
  std::vector<std::string> columns;
  std::optional<io::Unit> x_unit;
  std::optional<io::Quantity> input;
  std::optional<double> thickness;  ///< In metres.
  KramersKronigRule rule = KramersKronigRule::linear;
  double n_inf = 1;
  std::optional<Anchor> anchor;
  Tail low_tail;
  Tail high_tail;
  std::filesystem::path at;
  double tolerance = 0;
  bool uncertainty = false;
  std::filesystem::path plot;
};

/// What to compute, after every check. Arrays hold one spectrum after another.
struct KkJob {
  io::Unit unit;
  io::Quantity quantity = io::Quantity::k;
  std::vector<double> x;
  std::vector<double> values;         ///< As fractions, where the file has percentages.
  std::vector<double> output_points;  ///< Empty for x.
  double thickness = 0;               ///< In metres, were x in `unit.base`.
  std::vector<std::string> warnings;
};

/// A part that the job neither gives nor asks for at its output points is empty.
struct KkResult {
  std::vector<double> imaginary;
  std::vector<double> real;
  std::vector<double> phase;
  std::vector<double> uncertainty;  ///< Of the part that the integral gives.
  Approximation approximation;
};

}  // namespace pairfold::cli
