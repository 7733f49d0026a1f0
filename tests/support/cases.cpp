#include "cases.hpp"

#include <cstdlib>

#include <pairfold/io/table.hpp>

namespace pairfold::test {

reference::Matrix<double> read_matrix(const std::filesystem::path& file) {
  const io::Table table = io::read_table(file);
  return reference::Matrix<double>::from(static_cast<int>(table.rows()),
                                         static_cast<int>(table.columns()), table);
}

reference::Matrix<double> stored_case(const std::string& name) {
  return read_matrix(std::filesystem::path(PAIRFOLD_TEST_DATA) / name);
}

std::optional<std::filesystem::path> public_cases(const std::string& algorithm) {
  const char* root = std::getenv("PAIRFOLD_CASES");
  if (root == nullptr || *root == '\0') return {};
  return std::filesystem::path(root) / algorithm / "public";
}

}  // namespace pairfold::test
