// matio believes the sizes in a file of version 5: it allocates what they claim, recurses as deep
// as they nest, and reads short data without complaint. This check comes before it.
#pragma once

#include "mat_stream.hpp"

#include <cstdint>
#include <filesystem>
#include <vector>

namespace pairfold::io::detail {

struct MatLayout {
  bool is_hdf5 = false;  ///< Version 7.3, which has no blocks.
  std::vector<MatBlock> blocks = {};
};

/// Throws Error unless the version is 5 to 7.3, and each shape in version 5 has data to match.
MatLayout check_mat_layout(const std::filesystem::path& path);

}  // namespace pairfold::io::detail
