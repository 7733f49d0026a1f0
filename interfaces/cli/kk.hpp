#pragma once

#include "commands.hpp"

#include <optional>
#include <string>
#include <vector>

namespace pairfold::cli {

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

}  // namespace pairfold::cli
