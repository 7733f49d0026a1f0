#include "records.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/transform_file.hpp>

#include "arguments.hpp"
#include "arrays.hpp"

namespace pairfold::operations {

Record statement_of(const io::Spectrum& spectrum) {
  Record record;
  if (const auto& unit = spectrum.unit) {
    record.push_back({"unit", unit->name == "cm-1" ? "per_cm" : unit->name});
  }
  if (const auto quantity = spectrum.quantity) {
    record.push_back(
        {"quantity", quantity == io::Quantity::other ? "other" : io::name_of(*quantity)});
  }
  if (const auto& anchor = spectrum.anchor) {
    record.push_back({"anchor", array_of<double>({anchor->x, anchor->value})});
  }
  return record;
}

Record cell_of(const io::Box& box, const io::PeriodicAxes& periodic) {
  std::vector<double> corners(box.low.begin(), box.low.end());
  corners.insert(corners.end(), box.high.begin(), box.high.end());
  return {{"box", rows_of(std::move(corners), 3)},
          {"periodic", array_of(std::vector<bool>(periodic.begin(), periodic.end()))}};
}

Record record_of(const Transform& transform) {
  const std::size_t dimensions = transform.translation.size();
  return {{"matrix", rows_of(transform.matrix, dimensions)},
          {"translation", array_of(transform.translation)},
          {"centres", rows_of(transform.centres, dimensions)},
          {"coefficients", rows_of(transform.coefficients, dimensions)},
          {"width", scalar(transform.width)},
          {"anchors", rows_of(transform.anchors, dimensions)},
          {"offsets", rows_of(transform.offsets, dimensions)}};
}

Transform transform_in(Arguments& given) {
  if (given.has("homogeneous")) {
    const std::int64_t columns = given.array("homogeneous", 2).extents[1];
    const std::vector<double> values = given.rows("homogeneous", columns);
    try {
      return io::from_homogeneous(values, columns);
    } catch (const Error& error) {
      given.fail(error.what());
    }
  }
  Transform transform;
  transform.translation = given.numbers("translation");
  const auto dimensions = static_cast<std::int64_t>(transform.translation.size());
  transform.matrix = given.rows("matrix", dimensions);
  if (given.has("centres")) transform.centres = given.rows("centres", dimensions);
  if (given.has("coefficients")) transform.coefficients = given.rows("coefficients", dimensions);
  given.read("width", transform.width);
  if (given.has("anchors")) transform.anchors = given.rows("anchors", dimensions);
  if (given.has("offsets")) transform.offsets = given.rows("offsets", dimensions);
  return transform;
}

Transform transform_in(const Record& record) {
  const Caller caller;
  Arguments given({}, record, caller);
  return transform_in(given);
}

}  // namespace pairfold::operations
