// A spectrum's axis as files give it: with rounded digits, and rows that may be out of order.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pairfold/io/spectrum_labels.hpp>

#include "operations/arguments.hpp"

namespace pairfold::operations {

/// The rows of the argument x, on an axis that only rises or only falls.
struct Axis {
  std::vector<double> x;
  /// Both are empty if the rows were in order already.
  std::vector<std::size_t> point_of_row = {};
  std::vector<std::size_t> row_of_point = {};

  bool reordered() const { return !point_of_row.empty(); }
  std::int64_t row(std::size_t point) const {
    return static_cast<std::int64_t>(reordered() ? row_of_point[point] : point);
  }
};

/// Refuses too many points, one that is negative or not finite, and a wavelength of 0.
void check_points(const Arguments& given, const std::string& name, const std::vector<double>& x,
                  const io::Unit& unit);

/// Sorts rows that are out of order, and gives those that repeat an x one point.
Axis axis_of(std::vector<double> x);

/// Spectra that are the columns of `values`, with a row for each point of the axis. Repeated rows
/// are averaged. Refuses those that disagree, and a stray row whose x may be mistyped.
std::vector<double> on_axis(const Arguments& given, const Axis& axis, std::vector<double> values);

/// The x with even steps in frequency that the axis holds to within the rounding of its digits, if
/// there are any.
std::optional<std::vector<double>> even_axis(const Axis& axis, const io::Unit& unit);

[[noreturn]] void refuse_uneven(const Arguments& given, const Axis& axis, const io::Unit& unit);

}  // namespace pairfold::operations
