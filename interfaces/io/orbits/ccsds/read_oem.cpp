#include "message.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>
#include "io/text/cells.hpp"

#include <cmath>

namespace pairfold::io {
namespace detail {
namespace {

/// Dates that differ by less are one, since files round them.
constexpr double same_time = 1e-6;

/// The last of the times that are nearest. There must be one, and they never fall.
std::size_t nearest_time(const std::vector<double>& times, double time) {
  const std::size_t after =
      std::upper_bound(times.begin(), times.end(), time + same_time) - times.begin();
  if (after == 0) return 0;
  return after < times.size() && times[after] - time < time - times[after - 1] ? after : after - 1;
}

class OemReader {
 public:
  OemReader(std::string_view text, const std::filesystem::path& path)
      : lines_(message_lines(text, path)), path_(path) {}

  std::vector<Ephemeris> read() && {
    block_until("META_START");
    while (next_ < lines_.size()) {
      expect("META_START");
      const Keywords block = block_until("META_STOP");
      expect("META_STOP");
      const Metadata about(block);
      Ephemeris& object = read_states(block, about);
      if (!is_next("COVARIANCE_START")) continue;
      ++next_;
      while (next_ < lines_.size() && !is_next("COVARIANCE_STOP")) read_covariance(about, object);
      expect("COVARIANCE_STOP");
    }
    if (objects_.empty()) fail(path_, "the message has no META_START, and so no states");
    return std::move(objects_);
  }

 private:
  bool is_next(std::string_view keyword) const {
    return next_ < lines_.size() && lines_[next_].text.size() == keyword.size() &&
           keyword_of(lines_[next_]) == keyword;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    fail(path_, lines_[std::min(next_, lines_.size() - 1)].number, cause);
  }

  void expect(const std::string& keyword) {
    if (!is_next(keyword)) refuse(keyword + " is missing; the file may be cut short");
    ++next_;
  }

  Keywords block_until(std::string_view keyword) {
    Keywords block(path_);
    while (next_ < lines_.size() && !is_next(keyword)) block.add(lines_[next_++]);
    return block;
  }

  /// A segment continues its object, unless it goes back in time.
  Ephemeris& object_from(const Metadata& about, const Date& start) {
    const auto [known, is_new] = latest_.emplace(std::pair(about.id, about.name), objects_.size());
    if (!is_new) {
      Ephemeris& object = objects_[known->second];
      if (seconds_between(object.epoch, start) >= object.times.back()) {
        object.breaks.push_back(object.times.back());
        return object;
      }
      known->second = objects_.size();
    }
    return objects_.emplace_back(Ephemeris{about.id, about.name, start});
  }

  Ephemeris& read_states(const Keywords& block, const Metadata& about) {
    const auto bound = [&](const std::string& keyword) {
      return block.date(block.has("USEABLE_" + keyword) ? "USEABLE_" + keyword : keyword,
                        about.scale);
    };
    const Date start = bound("START_TIME");
    const Date stop = bound("STOP_TIME");
    constexpr double rounding = 1;  // s
    Ephemeris* object = nullptr;
    Date reached = start;
    for (; next_ < lines_.size() && is_digit(lines_[next_].text[0]); ++next_) {
      const Cells words = split_cells(lines_[next_].text, ' ');
      if (words.size() != 7 && words.size() != 10) {
        refuse("a row needs a date and 6 numbers, or 9 with the acceleration");
      }
      const std::optional<Date> date = message_date(words[0], about.scale);
      if (!date) refuse(in_quotes(words[0]) + " is not a date such as 2023-05-16T20:00:00");
      reached = *date;
      // Rows outside the usable span only serve to interpolate.
      if ((block.has("USEABLE_START_TIME") && *date - start < -same_time) ||
          (block.has("USEABLE_STOP_TIME") && *date - stop > same_time))
        continue;
      if (object == nullptr) object = &object_from(about, *date);
      const double time = seconds_between(object->epoch, *date);
      if (!object->times.empty() && time < object->times.back()) refuse("the dates must rise");
      object->times.push_back(time);
      for (int i = 1; i <= 6; ++i) {
        object->states.push_back(finite_word(words[i], path_, lines_[next_].number));
      }
      rotate_state(about.axes, &object->states[object->states.size() - 6]);
    }
    if (next_ < lines_.size() && !is_next("META_START") && !is_next("COVARIANCE_START")) {
      refuse(in_quotes(lines_[next_].text) + " is not a row of a date and a state");
    }
    if (object == nullptr) refuse("the segment has no states between its start and its stop");
    if (stop - reached > rounding)
      refuse("the states end before STOP_TIME; the file may be cut short");
    return *object;
  }

  void read_covariance(const Metadata& about, Ephemeris& object) {
    Keywords block(path_);
    while (next_ < lines_.size() && lines_[next_].text.find('=') != npos)
      block.add(lines_[next_++]);
    if (!block.has("EPOCH")) refuse("a covariance needs an EPOCH before it");
    const double time = seconds_between(object.epoch, block.date("EPOCH", about.scale));
    if (!object.covariance_times.empty() && time < object.covariance_times.back()) {
      block.refuse("EPOCH", "the dates must rise");
    }
    std::array<double, 36> matrix{};
    for (std::size_t i = 0; i < 6; ++i, ++next_) {
      const Cells words = next_ < lines_.size() ? split_cells(lines_[next_].text, ' ') : Cells{};
      if (words.size() != i + 1)
        refuse("this row of a covariance needs " + counted(i + 1, "number"));
      for (std::size_t j = 0; j <= i; ++j) {
        matrix.at(6 * i + j) = matrix.at(6 * j + i) =
            finite_word(words[j], path_, lines_[next_].number);
      }
    }
    const std::size_t at = nearest_time(object.times, time);
    const bool has_state = std::abs(object.times[at] - time) <= same_time;
    rotate_covariance(
        block.covariance_axes(about.axes, has_state ? &object.states[6 * at] : nullptr),
        matrix.data());
    object.covariance_times.push_back(time);
    object.covariances.insert(object.covariances.end(), matrix.begin(), matrix.end());
  }

  std::vector<Line> lines_;
  std::filesystem::path path_;
  std::size_t next_ = 0;
  std::vector<Ephemeris> objects_;
  std::map<std::pair<std::string, std::string>, std::size_t> latest_;
};

}  // namespace

std::vector<Ephemeris> parse_oem(std::string_view text, const std::filesystem::path& path) {
  return OemReader(text, path).read();
}

States starts_of(const std::vector<Ephemeris>& objects, const std::filesystem::path& path,
                 const std::optional<Date>& epoch) {
  States states{
      Table(std::vector<std::string>(6), std::vector<double>(6 * objects.size()), {path, {}, {}})};
  states.states_units = true;
  states.epoch = epoch.value_or(objects[0].epoch + objects[0].times.back());
  bool any_covariance = false;
  for (const Ephemeris& object : objects) {
    const std::size_t at =
        epoch ? nearest_time(object.times, *epoch - object.epoch) : object.times.size() - 1;
    const double time = object.times[at];
    for (std::size_t i = 0; i < 6; ++i)
      states.table.set(states.ids.size(), i, object.states[6 * at + i]);
    states.times.push_back(seconds_between(*states.epoch, object.epoch + time));
    states.ids.push_back(object.id);
    states.names.push_back(object.name);
    if (object.covariances.empty()) continue;
    any_covariance = true;
    const std::size_t nearest = nearest_time(object.covariance_times, time);
    if (std::abs(object.covariance_times[nearest] - time) > same_time) continue;
    const double* matrix = &object.covariances[36 * nearest];
    states.covariances.insert(states.covariances.end(), matrix, matrix + 36);
  }
  states.notes.push_back(path.string() + ": the run starts from the state of " +
                         format_date(*states.epoch + states.times[0]) + " UTC, in the GCRF");
  if (any_covariance && states.covariances.size() != 36 * objects.size()) {
    states.covariances.clear();
    states.warnings.push_back(path.string() +
                              ": the covariances are left out, since a start has none at its date");
  }
  return states;
}

}  // namespace detail

std::vector<Ephemeris> read_oem(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  if (detail::message_kind(text, path) != detail::MessageKind::oem) {
    fail(path, "no CCSDS_OEM_VERS line, so this is not an OEM");
  }
  return detail::parse_oem(text, path);
}

}  // namespace pairfold::io
