#include "propagate_output.hpp"

#include <cmath>

namespace pairfold::cli {
namespace {

Names around_state(Names before, const Names& after) {
  before.insert(before.end(), {"x", "y", "z", "vx", "vy", "vz"});
  before.insert(before.end(), after.begin(), after.end());
  return before;
}

void append_state(std::vector<double>& rows, const std::vector<double>& states,
                  std::size_t number) {
  rows.insert(rows.end(), &states[6 * number], &states[6 * number] + 6);
}

}  // namespace

io::Table end_table(const Record& results, bool details) {
  const std::vector<double> states = values_in(results, "states");
  std::vector<std::vector<double>> further{values_in(results, "status")};
  for (const char* name : {"time", "segments", "iterations"}) {
    if (details) further.push_back(values_in(results, name));
  }
  std::vector<double> rows;
  for (std::size_t member = 0; member < states.size() / 6; ++member) {
    append_state(rows, states, member);
    for (const std::vector<double>& column : further) rows.push_back(column[member]);
  }
  return {
      around_state({}, details ? Names{"status", "t", "segments", "iterations"} : Names{"status"}),
      std::move(rows)};
}

io::Table sample_table(const Record& results) {
  const std::vector<double> times = values_in(results, "sample_times");
  const std::vector<double> samples = values_in(results, "samples");
  std::vector<double> rows;
  for (std::size_t at = 0; at < samples.size() / 6; ++at) {
    if (std::isnan(samples[6 * at])) continue;
    const std::size_t member = at / times.size();
    rows.insert(rows.end(), {static_cast<double>(member + 1), times[at % times.size()]});
    append_state(rows, samples, at);
  }
  return {around_state({"state", "t"}, {}), std::move(rows)};
}

io::Table crossing_table(const Record& results) {
  const std::vector<double> times = values_in(results, "crossing_times");
  const std::vector<double> states = values_in(results, "crossing_states");
  const std::vector<double> outward = values_in(results, "crossing_outward");
  const auto room = static_cast<std::size_t>(field_in(results, "crossing_times").extents[1]);
  std::vector<double> rows;
  for (std::size_t at = 0; at < times.size(); ++at) {
    if (std::isnan(times[at])) continue;
    const std::size_t member = at / room;
    rows.insert(rows.end(), {static_cast<double>(member + 1), times[at]});
    append_state(rows, states, at);
    rows.push_back(outward[at]);
  }
  return {around_state({"state", "t"}, {"outward"}), std::move(rows)};
}

void label_units(io::Table& table) {
  const std::size_t x = table.find_column("x").value();
  for (std::size_t c = 0; c < 6; ++c) {
    table.rename(x + c, table.names()[x + c] + (c < 3 ? " (km)" : " (km/s)"));
  }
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
    panels[2].series.push_back({drawn > 1 ? "state " + std::to_string(member + 1) : "", times, r});
  }
  return panels;
}

}  // namespace pairfold::cli
