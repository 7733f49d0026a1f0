#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include <pairfold/reference/matrix.hpp>

namespace pairfold::test {

reference::Matrix<double> read_matrix(const std::filesystem::path& file);

/// A table under tests/data.
reference::Matrix<double> stored_case(const std::string& name);

/// An algorithm's folder of other people's data, if PAIRFOLD_CASES says where those are.
std::optional<std::filesystem::path> public_cases(const std::string& algorithm);

}  // namespace pairfold::test
