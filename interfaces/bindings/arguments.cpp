#include "arguments.hpp"

#include <cmath>
#include <limits>

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include "arrays.hpp"

namespace pairfold::bindings {
namespace {

const Value* find_field(const Record& record, const std::string& name) {
  for (const Field& field : record) {
    if (field.name == name) return &field.value;
  }
  return nullptr;
}

std::vector<double> as_doubles(const Array& array) {
  const Array copy = converted(array, Type::float64);
  const auto* values = static_cast<const double*>(copy.data);
  return {values, values + copy.size()};
}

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

bool Arguments::has_text(const std::string& name) const {
  return std::get_if<std::string>(find_field(record_, name)) != nullptr;
}

void Arguments::refuse(const std::string& name, const std::string& problem) const {
  throw Error(prefix_ + name + ' ' + problem);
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
  if (language_ == Language::matlab) fit_matlab_rank(fitted, rank);
  if (static_cast<int>(fitted.extents.size()) == rank) return fitted;
  const char* const kinds[] = {"a number", "a vector", "a matrix", "an array of 3 axes",
                               "an array of 4 axes"};
  refuse(name, "is " + shape_text(array(name)) + " but must be " + kinds[rank]);
}

void Arguments::require_real_on_host(const std::string& name, const Array& given) const {
  if (is_complex(given.type)) refuse(name, "is complex but must be real");
  if (given.on_device) refuse(name, "must be in host memory");
}

double Arguments::number(const std::string& name) {
  const Array given = array(name, 0);
  require_real_on_host(name, given);
  return as_doubles(given).front();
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
  return as_doubles(given);
}

std::vector<double> Arguments::rows(const std::string& name, std::int64_t columns) {
  if (array(name).size() == 0) return {};
  const Array given = array(name, 2);
  require_real_on_host(name, given);
  if (given.extents[1] != columns) {
    refuse(name,
           "is " + shape_text(given) + " but must have " + std::to_string(columns) + " columns");
  }
  return as_doubles(given);
}

std::vector<Arguments*> Arguments::records(const std::string& name) {
  std::vector<Arguments*> all;
  for (const Record& one : get<std::vector<Record>>(name, "a structure")) {
    all.push_back(&nested_.emplace_back(prefix_ + name + '.', one, language_));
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

void Arguments::read(const std::string& name, std::int64_t& value) {
  if (has(name)) value = whole(name, 0);
}

void Arguments::read(const std::string& name, int& value) {
  if (has(name)) value = static_cast<int>(whole(name, 0, std::numeric_limits<int>::max()));
}

void Arguments::read(const std::string& name, bool& value) {
  if (has(name)) value = whole(name, 0, 1) == 1;
}

void Arguments::read(const std::string& name, std::vector<double>& values) {
  if (has(name)) values = numbers(name);
}

void Arguments::require_all_read() const {
  for (const Field& field : record_) {
    if (read_.count(field.name) == 0) refuse(field.name, "is not an option here");
  }
  for (const Arguments& inner : nested_) inner.require_all_read();
}

}  // namespace pairfold::bindings
