#include <pairfold/io/burns.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>
#include "io/formats.hpp"
#include "quantities.hpp"
#include "state_columns.hpp"

namespace pairfold::io {
namespace {

std::optional<std::size_t> column_among(const Table& table, const Words& keys) {
  std::optional<std::size_t> found;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const std::string& name = table.names()[column];
    if (std::count(keys.begin(), keys.end(), parse_label(name).key()) == 0) continue;
    if (found) fail(table.file(), in_quotes(name) + " repeats an earlier column");
    found = column;
  }
  return found;
}

/// The letters of the components give their frame, and digits give none.
struct DeltaV {
  detail::Columns columns;
  std::optional<Burn::Frame> frame;
};

DeltaV find_delta_v(const Table& table) {
  using Frame = Burn::Frame;
  const std::pair<std::string_view, std::optional<Frame>> axes[] = {
      {"xyz", Frame::inertial}, {"rtn", Frame::rtn}, {"ric", Frame::rtn},
      {"rsw", Frame::rtn},      {"vnb", Frame::vnb}, {"123", std::nullopt}};
  for (const auto& [letters, frame] : axes) {
    DeltaV found{{}, frame};
    for (const char c : letters) {
      const std::string axis(1, c);
      const auto column = column_among(table, {"dv" + axis, "deltav" + axis, "Δv" + axis});
      if (column) found.columns.push_back(*column);
    }
    if (found.columns.size() == 3) return found;
  }
  fail(table.file(),
       "burns need dv_x, dv_y and dv_z, or dv_r, dv_t and dv_n, or dv_v, dv_n and dv_b, but " +
           detail::describe_names(table));
}

std::vector<double> ignition_times(const Table& table, const detail::Columns& delta_v,
                                   const std::optional<Date>& epoch) {
  const detail::TimeColumns found =
      detail::time_columns(table, {detail::StateColumns::Kind::cartesian, delta_v});
  if (found.dates.empty() && found.times.empty()) {
    fail(table.file(),
         "burns need a column \"t (s)\" or \"date\", but " + detail::describe_names(table));
  }
  if (found.dates.empty()) return found.times;
  if (!epoch) fail(table.file(), "the burns have dates, so the run needs an epoch");
  return detail::dated_times(table, found, epoch).times;
}

Burn::Frame frame_of_row(const Table& table, std::size_t row, std::optional<std::size_t> column,
                         const DeltaV& delta_v) {
  if (!column && !delta_v.frame) fail(table.file(), "dv1, dv2 and dv3 need a column \"frame\"");
  if (!column) return *delta_v.frame;
  const std::string& name = table.cells(*column)[row];
  const std::optional<Burn::Frame> frame = burn_frame_named(name);
  if (!frame)
    throw Error(table.where(row) + ": " + in_quotes(name) + " is not inertial, rtn or vnb");
  // x, y and z are the axes of any frame.
  if (delta_v.frame.value_or(Burn::Frame::inertial) != Burn::Frame::inertial &&
      frame != delta_v.frame) {
    throw Error(table.where(row) + ": the frame contradicts the names of the columns");
  }
  return *frame;
}

}  // namespace

std::optional<Burn::Frame> burn_frame_named(std::string_view name) {
  const std::string key = lower_case(trim(name));
  if (is_one_of(key, {"inertial", "gcrf", "icrf", "eci"})) return Burn::Frame::inertial;
  if (is_one_of(key, {"rtn", "rsw", "ric", "qsw"})) return Burn::Frame::rtn;
  if (is_one_of(key, {"vnb", "vnc"})) return Burn::Frame::vnb;
  return {};
}

std::vector<Burn> read_burns(const std::filesystem::path& path, const std::optional<Date>& epoch) {
  const std::string text = read_text(path);
  const Table table = detail::parse_text_table(
      detail::split_lines(text, path), path, detail::Holes::refused,
      [](const std::string& name) { return parse_label(name).key() == "frame"; });
  const DeltaV delta_v = find_delta_v(table);
  const auto duration = column_among(table, {"duration", "dur", "burnduration"});
  const auto frame = column_among(table, {"frame"});
  const std::vector<double> times = ignition_times(table, delta_v.columns, epoch);

  // A unit on one component is meant for all.
  const auto has_unit = [&](std::size_t column) {
    return !parse_label(table.names()[column]).unit.empty();
  };
  const auto stated = std::find_if(delta_v.columns.begin(), delta_v.columns.end(), has_unit);
  std::array<double, 3> factors{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t own = delta_v.columns[axis];
    const bool borrows = !has_unit(own) && stated != delta_v.columns.end();
    factors.at(axis) = factor_to_km_and_s(table, borrows ? *stated : own, detail::Dimension::speed);
  }
  const double seconds =
      duration ? factor_to_km_and_s(table, *duration, detail::Dimension::time) : 0;

  std::vector<Burn> burns(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    Burn& burn = burns[row];
    burn = {times[row],
            duration ? seconds * table(row, *duration) : 0,
            {},
            frame_of_row(table, row, frame, delta_v)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      burn.delta_v.at(axis) = factors.at(axis) * table(row, delta_v.columns[axis]);
    }
    if (burn.duration < 0) throw Error(table.where(row) + ": the duration is negative");
    if (!std::isfinite(burn.duration + burn.delta_v[0] + burn.delta_v[1] + burn.delta_v[2])) {
      throw Error(table.where(row) + ": the burn is too large in km and s");
    }
  }
  return burns;
}

}  // namespace pairfold::io
