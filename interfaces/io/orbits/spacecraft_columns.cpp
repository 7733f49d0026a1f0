#include "state_columns.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>
#include "quantities.hpp"

namespace pairfold::io::detail {
namespace {

std::string whole_key(const std::string& name) {
  const Words words = words_in(name);
  return joined(words.begin(), words.end());
}

bool names_id(const std::string& name) {
  return is_one_of(whole_key(name),
                   {"id", "objectid", "satid", "satelliteid", "spacecraftid", "norad", "noradid",
                    "noradcatid", "satnum", "satno", "catalognumber", "cospar", "cosparid"});
}

bool names_name(const std::string& name) {
  return is_one_of(whole_key(name), {"name", "objectname", "satname", "satellitename", "object",
                                     "sat", "satellite", "spacecraft", "label"});
}

std::vector<std::string> first_labels(const Table& table, bool (*is_named)(const std::string&)) {
  const auto found = std::find_if(table.names().begin(), table.names().end(), is_named);
  if (found == table.names().end()) return {};
  return table.cells(found - table.names().begin());
}

std::vector<double> areas_in(const Table& table, std::initializer_list<std::string_view> names) {
  return quantity_in(table, names, {{"m2", 1}, {"cm2", 1e-4}, {"km2", 1e6}}, "m^2");
}

/// C A / m, from its own column or from those of its three factors.
std::vector<double> area_to_mass(const Table& table, std::initializer_list<std::string_view> whole,
                                 std::initializer_list<std::string_view> coefficient,
                                 std::initializer_list<std::string_view> area) {
  std::vector<double> values =
      quantity_in(table, whole, {{"m2kg", 1}, {"cm2g", 0.1}, {"km2kg", 1e6}}, "m^2/kg");
  if (!values.empty()) return values;
  values = quantity_in(table, coefficient, {}, "a plain number");
  if (values.empty()) return {};
  std::vector<double> areas = areas_in(table, area);
  if (areas.empty()) areas = areas_in(table, {"area"});
  const std::vector<double> masses =
      quantity_in(table, {"mass", "totalmass", "wetmass"}, {{"kg", 1}, {"g", 1e-3}}, "kg");
  if (areas.empty() || masses.empty()) {
    fail(table.file(), "the coefficient " + in_quotes(*coefficient.begin()) +
                           " needs the columns area and mass beside it");
  }
  for (std::size_t row = 0; row < table.rows(); ++row) {
    values[row] *= areas[row] / masses[row];
    if (!std::isfinite(values[row])) throw Error(table.where(row) + ": the mass must be above 0");
  }
  return values;
}

std::vector<double> covariances_in(const Table& table) {
  if (!table.find_column(element_name("cov", 0, 0))) return {};
  std::vector<double> all(36 * table.rows());
  for (std::size_t i = 0; i < 6; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const std::string name = element_name("cov", i, j);
      const std::optional<std::size_t> column = table.find_column(name);
      if (!column) fail(table.file(), "the covariance lacks the column " + name);
      if (!parse_label(table.names()[*column]).unit.empty()) {
        fail(table.file(), name + " must be in km and s, and state no unit");
      }
      for (std::size_t row = 0; row < table.rows(); ++row) {
        all[36 * row + 6 * i + j] = all[36 * row + 6 * j + i] = table(row, *column);
      }
    }
  }
  return all;
}

}  // namespace

bool names_label(const std::string& name) { return names_id(name) || names_name(name); }

void read_spacecraft_columns(const Table& table, States& states) {
  states.ids = first_labels(table, names_id);
  (states.ids.empty() ? states.ids : states.names) = first_labels(table, names_name);
  try {
    states.drag = area_to_mass(table, {"drag", "cdam", "cdaom"},
                               {"cd", "dragcoeff", "dragcoefficient"}, {"dragarea"});
    states.radiation = area_to_mass(table, {"radiation", "srp", "cram", "craom"},
                                    {"cr", "solarradcoeff"}, {"srparea", "solarradarea"});
  } catch (const Error&) {
    // Without an epoch these columns have no effect, and so no fault.
    if (states.epoch) throw;
    states.awaits_epoch = true;
  }
  for (const std::string& name : table.names()) {
    const Words words = words_in(name);
    if (!states.epoch || !states.drag.empty() || !has_word(words, {"ballistic", "bc"})) continue;
    states.warnings.push_back(table.file().string() + ": " + in_quotes(name) +
                              " has several definitions, and is left out; give C_D A / m as "
                              "\"drag (m^2/kg)\"");
  }
  states.covariances = covariances_in(table);
  if (states.converted && !states.covariances.empty()) {
    fail(table.file(), "beside a covariance, the states must be in km and km/s");
  }
}

}  // namespace pairfold::io::detail
