// matio believes the sizes in a file of version 5: it allocates what they claim, recurses as deep
// as they nest, and reads short data without complaint. This check comes before it.
#pragma once

#include "mat_stream.hpp"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io::detail {

/// Where the numbers of a variable lie, or those of one of its cells.
struct MatNumbers {
  struct Part {
    std::uint32_t type;  ///< MATLAB may store whole numbers more narrowly than their class.
    std::uint64_t start;
  };

  std::string name;
  std::optional<std::size_t> cell;
  MatBlock block;
  std::uint32_t number_class;
  std::vector<std::size_t> shape;
  std::vector<Part> parts;  ///< Real, and perhaps imaginary.
};

struct MatLayout {
  bool is_hdf5 = false;  ///< Version 7.3, which has no blocks.
  std::vector<MatBlock> blocks = {};
  std::vector<std::string> names = {};
  std::vector<MatNumbers> arrays = {};
};

/// Throws Error unless the version is 5 to 7.3, and each shape in version 5 has data to match.
MatLayout check_mat_layout(const std::filesystem::path& path);

}  // namespace pairfold::io::detail
