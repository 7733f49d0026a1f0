#include "register_inputs.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include <pairfold/io/transform_file.hpp>

#include <cmath>

namespace pairfold::cli {

using io::counted;
using io::fail;

io::Table read_weights(const std::filesystem::path& path, const io::Table& fixed) {
  const io::Table table = io::read_table(path);
  auto column = table.find_column("weight");
  if (!column) column = table.find_column("weights");
  if (!column && table.columns() > 1) {
    fail(path, counted(table.columns(), "column") + ", but weights need 1, or one named weight");
  }
  io::Table chosen = table.select({column.value_or(0)});
  const std::vector<double>& weights = chosen.values();
  if (weights.size() != fixed.rows()) {
    fail(path, counted(weights.size(), "weight") + ", but " + fixed.file().string() + " has " +
                   counted(fixed.rows(), "point"));
  }
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (weights[row] >= 0) continue;
    throw Error(table.where(row) + ": the weight " + io::format_number(weights[row]) +
                " is negative");
  }
  if (*std::max_element(weights.begin(), weights.end()) == 0) fail(path, "all weights are 0");
  return chosen;
}

std::vector<double> read_landmarks(const std::filesystem::path& path, const io::Table& fixed,
                                   const io::Table& moving) {
  const io::Table table = io::read_table(path);
  const auto of_fixed = table.find_column("fixed");
  const auto of_moving = table.find_column("moving");
  if (!(of_fixed && of_moving) && (table.columns() != 2 || of_fixed == 1U || of_moving == 0U)) {
    fail(path, "landmarks need 2 columns, or a header that names both fixed and moving");
  }
  std::vector<double> landmarks;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto index_in = [&](const io::Table& points, std::size_t column) {
      const double index = table(row, column);
      if (index < 0 || index >= static_cast<double>(points.rows()) || index != std::floor(index)) {
        throw Error(table.where(row) + ": " + io::format_number(index) + " is not a point of " +
                    points.file().string() + ", which are numbered from 0 to " +
                    std::to_string(points.rows() - 1));
      }
      return index;
    };
    landmarks.insert(landmarks.end(), {index_in(fixed, of_fixed.value_or(0)),
                                       index_in(moving, of_moving.value_or(1))});
  }
  return landmarks;
}

Transform read_transform_for(const std::filesystem::path& path, const io::Table& points) {
  Transform transform = io::read_transform(path);
  require_dimensions(points, path, transform.translation.size());
  return transform;
}

void require_dimensions(const io::Table& points, const std::filesystem::path& other,
                        std::size_t dimensions) {
  if (points.columns() == dimensions) return;
  fail(points.file(), "the points have " + counted(points.columns(), "dimension") + ", but " +
                          other.string() + " has " + std::to_string(dimensions));
}

}  // namespace pairfold::cli
