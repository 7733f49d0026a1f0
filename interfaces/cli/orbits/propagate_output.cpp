#include "propagate_output.hpp"

#include "operations/jobs/orbits/orbit_records.hpp"

#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>

namespace pairfold::cli {
namespace {

bool has_field(const Record& record, const std::string& name) {
  return operations::find_field(record, name) != nullptr;
}

Names state_names() { return {"x", "y", "z", "vx", "vy", "vz"}; }

/// Of a 6 x 6 matrix: all its elements, or those on and below the diagonal.
struct Elements {
  Names names;
  std::vector<std::size_t> places;
};

Elements elements_of(const std::string& matrix, bool symmetric) {
  Elements elements;
  for (std::size_t at = 0; at < 36; ++at) {
    if (symmetric && at % 6 > at / 6) continue;
    elements.names.push_back(io::element_name(matrix, at / 6, at % 6));
    elements.places.push_back(at);
  }
  return elements;
}

}  // namespace

/// A table that grows by columns. Each row is one of `count` results that each member has room for.
struct OrbitWriter::Rows {
  std::size_t count;
  std::vector<std::size_t> places = {};
  std::vector<double> times = {};  ///< Each row's, if the table has them.
  Names names = {};
  std::vector<std::function<double(std::size_t place)>> columns = {};

  void add(const std::string& name, std::function<double(std::size_t)> column) {
    names.push_back(name);
    columns.push_back(std::move(column));
  }

  /// `width` values for each place, of which those at `offsets` get a column.
  void add(const Names& some, std::vector<double> values, std::size_t width,
           const std::vector<std::size_t>& offsets) {
    const auto shared = std::make_shared<std::vector<double>>(std::move(values));
    for (std::size_t i = 0; i < some.size(); ++i) {
      add(some[i], [shared, width, offset = offsets[i]](std::size_t at) {
        return (*shared)[width * at + offset];
      });
    }
  }

  void add(const std::string& name, std::vector<double> values) {
    add({name}, std::move(values), 1, {0});
  }
  void add_states(std::vector<double> states) {
    add(state_names(), std::move(states), 6, {0, 1, 2, 3, 4, 5});
  }

  void add_matrices(const Record& results, const std::string& prefix) {
    for (const auto& [field, name] :
         {std::pair("transitions", "phi"), std::pair("covariances", "cov")}) {
      if (!has_field(results, prefix + field)) continue;
      const Elements elements = elements_of(name, name == std::string("cov"));
      add(elements.names, values_in(results, prefix + field), 36, elements.places);
    }
  }

  /// Keeps the places that have a state, and starts their rows with the member and the time.
  void start_with_states(std::vector<double> states,
                         const std::function<double(std::size_t)>& time) {
    for (std::size_t at = 0; at < states.size() / 6; ++at) {
      if (std::isnan(states[6 * at])) continue;
      places.push_back(at);
      times.push_back(time(at));
    }
    add("state", [each = count](std::size_t at) {
      const std::size_t member = at / each;
      return static_cast<double>(member + 1);
    });
    add("t", time);
    add_states(std::move(states));
  }
};

OrbitWriter::OrbitWriter(Run& run, const Record& results, bool labels_units)
    : run_(run), results_(results), labels_units_(labels_units) {
  if (!has_field(results, "ids")) return;
  for (const std::string& id : field_in<Names>(results, "ids")) {
    const double number = io::parse_number(id).value_or(NAN);
    // A larger one would lose digits.
    if (!(std::abs(number) < 9e15)) {
      numeric_ids_.clear();
      return;
    }
    numeric_ids_.push_back(number);
  }
}

/// With `as_numbers`, the ids are left to the caller.
std::vector<io::TextColumn> OrbitWriter::label_columns(const Rows& rows, bool as_numbers) const {
  std::vector<io::TextColumn> texts;
  for (const std::string name : {"id", "name"}) {
    if (!has_field(results_, name + 's') || (name == "id" && as_numbers)) continue;
    const Names* labels = &field_in<Names>(results_, name + 's');
    texts.push_back({name, [&rows, labels](std::size_t row) {
                       return (*labels)[rows.places[row] / rows.count];
                     }});
  }
  return texts;
}

void OrbitWriter::write(const Path& path, Rows rows) const {
  const bool is_csv = io::is_csv_path(path);
  const bool as_numbers = !is_csv && !numeric_ids_.empty();
  if (as_numbers) rows.add("id", [&](std::size_t at) { return numeric_ids_[at / rows.count]; });
  std::vector<io::TextColumn> texts = label_columns(rows, as_numbers);
  const auto make_row = [&](std::size_t row, double* values) {
    for (const auto& column : rows.columns) *values++ = column(rows.places[row]);
  };
  if (!is_csv) {
    if (!texts.empty() && io::lower_case(path.extension().string()) == ".npy") {
      run_.note(path.string() + " holds only numbers, so the " + texts[0].name + "s are left out");
    }
    std::vector<double> values(rows.places.size() * rows.names.size());
    for (std::size_t row = 0; row < rows.places.size(); ++row)
      make_row(row, &values[row * rows.names.size()]);
    return io::write_table(path, {rows.names, std::move(values)}, {}, texts);
  }

  const auto x = std::find(rows.names.begin(), rows.names.end(), "x");
  for (int i = 0; i < 6 && labels_units_; ++i) x[i] += i < 3 ? " (km)" : " (km/s)";
  if (has_field(results_, "epoch") && rows.times.size() == rows.places.size()) {
    const io::Date epoch = io::parse_date(field_in<std::string>(results_, "epoch")).value();
    const auto date = [&rows, epoch](std::size_t row) {
      return io::format_date(epoch + rows.times[row]);
    };
    texts.insert(texts.begin(), {"utc", date});
  }
  io::write_csv(path, rows.names, rows.places.size(), make_row, texts);
}

void OrbitWriter::write_oem(const Path& path, const Record& results) const {
  for (const std::string& warning : io::write_oem(path, operations::ephemerides_in(results)))
    run_.warn(warning);
}

void OrbitWriter::write_ends(const Path& path, bool details) const {
  if (io::is_oem_path(path)) {
    Record ends = results_;
    const auto is_sampled = [](const operations::Field& field) {
      return field.name == "sample_times";
    };
    ends.erase(std::remove_if(ends.begin(), ends.end(), is_sampled), ends.end());
    return write_oem(path, ends);
  }
  Rows rows{1, std::vector<std::size_t>(field_in(results_, "time").size())};
  std::iota(rows.places.begin(), rows.places.end(), 0);
  rows.add_states(values_in(results_, "states"));
  rows.add("status", values_in(results_, "status"));
  if (details) {
    rows.times = values_in(results_, "time");
    rows.add("t", rows.times);
    for (const char* name : {"segments", "iterations"}) rows.add(name, values_in(results_, name));
  }
  rows.add_matrices(results_, "");
  write(path, std::move(rows));
}

void OrbitWriter::write_samples(const Path& path) const {
  if (io::is_oem_path(path)) return write_oem(path, results_);
  const std::vector<double> times = values_in(results_, "sample_times");
  Rows rows{times.size()};
  rows.start_with_states(values_in(results_, "samples"),
                         [&](std::size_t at) { return times[at % times.size()]; });
  rows.add_matrices(results_, "sample_");
  write(path, std::move(rows));
}

void OrbitWriter::write_crossings(const Path& path) const {
  const std::vector<double> times = values_in(results_, "crossing_times");
  Rows rows{static_cast<std::size_t>(field_in(results_, "crossing_times").extents[1])};
  rows.start_with_states(values_in(results_, "crossing_states"),
                         [&](std::size_t at) { return times[at]; });
  rows.add("outward", values_in(results_, "crossing_outward"));
  write(path, std::move(rows));
}

std::vector<io::Panel> orbit_panels(const Record& results) {
  const std::vector<double> times = values_in(results, "sample_times");
  const std::vector<double> samples = values_in(results, "samples");
  const std::size_t count = times.size();
  const std::size_t drawn = samples.size() / 6 / count;
  std::vector<io::Panel> panels{{"From above", "x (km)", "y (km)", {}, true},
                                {"From the side", "x (km)", "z (km)", {}, true},
                                {"Distance from the centre", "t (s)", "r (km)", {}, false}};
  for (std::size_t member = 0; member < drawn; ++member) {
    std::vector<double> x(count);
    std::vector<double> y(count);
    std::vector<double> z(count);
    std::vector<double> r(count);
    for (std::size_t n = 0; n < count; ++n) {
      const double* state = &samples[6 * (member * count + n)];
      r[n] = std::hypot(x[n] = state[0], y[n] = state[1], z[n] = state[2]);
    }
    panels[0].series.push_back({"", x, y});
    panels[1].series.push_back({"", x, z});
    const std::string label = has_field(results, "ids") ? field_in<Names>(results, "ids")[member]
                                                        : "state " + std::to_string(member + 1);
    panels[2].series.push_back({drawn > 1 ? label : "", times, r});
  }
  return panels;
}

}  // namespace pairfold::cli
