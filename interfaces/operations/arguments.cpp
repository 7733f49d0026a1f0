#include "arguments.hpp"

#include <cmath>

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include "arrays.hpp"

namespace pairfold::operations {
namespace {

void fit_matlab_rank(Array& array, std::size_t rank) {
  if (rank < 2 && array.extents.size() == 2 && array.extents[0] == 1) {
    array.extents.erase(array.extents.begin());
    array.strides.erase(array.strides.begin());
  }
  if (rank == 1 && array.extents == std::vector<std::int64_t>{0, 0}) array.extents[1] = 1;
  std::size_t kept = array.extents.size();
  while (kept > rank && array.extents[kept - 1] == 1) --kept;
  array.extents.resize(std::max(kept, rank), 1);
  array.strides.resize(array.extents.size(), 0);
}

}  // namespace

bool Arguments::has(const std::string& name) const { return find_field(record_, name) != nullptr; }

std::vector<std::string> Arguments::names() const {
  std::vector<std::string> all;
  all.reserve(record_.size());
  for (const Field& field : record_) all.push_back(field.name);
  return all;
}

bool Arguments::has_text(const std::string& name) const {
  return std::get_if<std::string>(find_field(record_, name)) != nullptr;
}

bool Arguments::has_array(const std::string& name) const {
  return std::get_if<Array>(find_field(record_, name)) != nullptr;
}

bool Arguments::has_valid(const Option& option) {
  const std::string& name = option.name;
  if (!has(name)) {
    if (option.required) refuse(name, "is required");
    return false;
  }
  if (option.type == Option::Type::object) return true;
  const auto refuse_value = [&](const std::string& value) {
    refuse(name, "is " + value + " but must be " + option.expectation());
  };
  if (has_text(name) || option.type == Option::Type::word || option.type == Option::Type::text) {
    if (!option.accepts(text(name))) refuse_value('"' + text(name) + '"');
    return true;
  }
  const auto count = option.count > 0 ? std::optional(option.count) : std::nullopt;
  const bool many = option.type == Option::Type::numbers;
  for (const double value : many ? numbers(name, count) : std::vector<double>(1, number(name))) {
    if (option.accepts(value)) continue;
    refuse_value((many ? "a list with " : "") + io::format_number(value));
  }
  return true;
}

std::string Arguments::reworded(const std::string& text) const {
  return caller_.spell ? operations::reworded(text, caller_.spell) : text;
}

std::string Arguments::where(const std::string& name, std::int64_t row) const {
  std::string place = caller_.locate ? caller_.locate(name, row) : "";
  if (!place.empty()) return place;
  return language() == Language::matlab ? "row " + std::to_string(row + 1) + " of " + name
                                        : name + '[' + std::to_string(row) + ']';
}

void Arguments::fail(const std::string& problem) const { throw Error(prefix_ + reworded(problem)); }

void Arguments::refuse(const std::string& name, const std::string& problem) const {
  const std::string whole = parent_ + name;
  throw Error(prefix_ + (caller_.spell ? caller_.spell(whole) : whole) + ' ' + reworded(problem));
}

void Arguments::refuse_row(const std::string& name, std::int64_t row,
                           const std::string& problem) const {
  throw Error(prefix_ + where(name, row) + ": " + reworded(problem));
}

template <class Kind>
const Kind& Arguments::get(const std::string& name, const char* kind) {
  const Value* value = find_field(record_, name);
  if (value == nullptr) refuse(name, "is missing");
  if (!std::holds_alternative<Kind>(*value)) refuse(name, std::string("must be ") + kind);
  read_.insert(name);
  return std::get<Kind>(*value);
}

const Array& Arguments::array(const std::string& name) { return get<Array>(name, "numeric"); }

Array Arguments::array(const std::string& name, int rank) {
  Array fitted = array(name);
  if (language() == Language::matlab) fit_matlab_rank(fitted, rank);
  if (static_cast<int>(fitted.extents.size()) == rank) return fitted;
  const char* const kinds[] = {"a number", "a vector", "a matrix", "an array of 3 axes",
                               "an array of 4 axes"};
  refuse(name, "is " + shape_text(array(name)) + " but must be " + kinds[rank]);
}

void Arguments::require_real_on_host(const std::string& name, const Array& given) const {
  if (is_complex(given.type)) refuse(name, "is complex but must be real");
  if (given.on_device()) refuse(name, "must be in host memory");
}

double Arguments::number(const std::string& name) {
  const Array given = array(name, 0);
  require_real_on_host(name, given);
  return doubles_of(given).front();
}

std::int64_t Arguments::whole(const std::string& name, std::int64_t least, std::int64_t most) {
  const double value = number(name);
  if (value != std::rint(value) || value < static_cast<double>(least) ||
      value > static_cast<double>(most)) {
    refuse(name, "is " + io::format_number(value) + " but must be a whole number from " +
                     std::to_string(least) + " to " + std::to_string(most));
  }
  return static_cast<std::int64_t>(value);
}

const std::string& Arguments::text(const std::string& name) {
  const auto& given = get<std::string>(name, "text");
  if (given.find('\0') != std::string::npos) refuse(name, "has a null character");
  return given;
}

std::vector<std::string> Arguments::texts(const std::string& name) {
  return get<std::vector<std::string>>(name, "a list of texts");
}

std::vector<double> Arguments::numbers(const std::string& name, std::optional<std::size_t> count) {
  const Array given = array(name, array(name).extents.empty() ? 0 : 1);
  require_real_on_host(name, given);
  if (count && *count != static_cast<std::size_t>(given.size())) {
    refuse(name, "is " + shape_text(given) + " but must be " + std::to_string(*count) + " numbers");
  }
  return doubles_of(given);
}

std::vector<double> Arguments::rows(const std::string& name, std::int64_t columns) {
  if (array(name).size() == 0) return {};
  const Array given = array(name, 2);
  require_real_on_host(name, given);
  if (given.extents[1] != columns) {
    refuse(name,
           "is " + shape_text(given) + " but must have " + std::to_string(columns) + " columns");
  }
  return doubles_of(given);
}

std::vector<Arguments*> Arguments::records(const std::string& name) {
  std::vector<Arguments*> all;
  for (const Record& one : get<std::vector<Record>>(name, "a structure")) {
    all.push_back(&nested_.emplace_back(prefix_, one, caller_, parent_ + name + '.'));
  }
  return all;
}

Arguments& Arguments::record(const std::string& name) {
  const std::vector<Arguments*> all = records(name);
  if (all.size() != 1) refuse(name, "must be a single structure");
  return *all.front();
}

void Arguments::read(const std::string& name, double& value) {
  if (has(name)) value = number(name);
}

void Arguments::read(const std::string& name, std::optional<double>& value) {
  if (has(name)) value = number(name);
}

void Arguments::read(const std::string& name, std::vector<double>& values) {
  if (has(name)) values = numbers(name);
}

void Arguments::require_within_float() const {
  for (const Field& field : record_) {
    const auto* given = std::get_if<Array>(&field.value);
    if (given == nullptr || given->size() != 1 || given->on_device() || is_complex(given->type))
      continue;
    const double value = doubles_of(*given).front();
    if (!overflows_float(value)) continue;
    refuse(field.name,
           "is " + io::format_number(value) + ", too large for float; use `precision` double");
  }
  for (const Arguments& inner : nested_) inner.require_within_float();
}

void Arguments::require_all_read() const {
  for (const Field& field : record_) {
    if (read_.count(field.name) == 0) refuse(field.name, "is not an option here");
  }
  for (const Arguments& inner : nested_) inner.require_all_read();
}

}  // namespace pairfold::operations
