#include <pairfold/io/states.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>
#include "quantities.hpp"
#include "state_columns.hpp"

namespace pairfold::io {

const char* state_component(std::size_t index) {
  constexpr std::array names{"x", "y", "z", "vx", "vy", "vz"};
  return names.at(index);
}

std::string element_name(const std::string& matrix, std::size_t row, std::size_t column) {
  return matrix + '_' + state_component(row) + '_' + state_component(column);
}

std::vector<double> read_covariance(const std::filesystem::path& path) {
  const Table file = read_table(path);
  if (file.rows() != 6 || file.columns() < 6) {
    fail(path, counted(file.rows(), "row") + " of " + counted(file.columns(), "column") +
                   ", but a covariance is 6 x 6");
  }
  const detail::StateColumns found = detail::find_state_columns(file);
  if (found.kind != detail::StateColumns::Kind::cartesian ||
      !std::is_sorted(found.columns.begin(), found.columns.end())) {
    fail(path, "a covariance's rows and columns must be x, y, z, vx, vy and vz, in that order");
  }
  const Table table = file.select(found.columns);
  std::vector<double> values = table.values();
  std::size_t with_units = 0;
  for (std::size_t i = 0; i < 6; ++i) {
    with_units += parse_label(table.names()[i]).unit.empty() ? 0 : 1;
    const double factor =
        factor_to_km_and_s(table, i, i < 3 ? detail::Dimension::length : detail::Dimension::speed);
    for (std::size_t j = 0; j < 6; ++j) {
      values[6 * i + j] *= factor;
      values[6 * j + i] *= factor;
    }
  }
  if (with_units % 6 != 0) fail(path, "give all six columns a unit, or none");
  return values;
}

}  // namespace pairfold::io
