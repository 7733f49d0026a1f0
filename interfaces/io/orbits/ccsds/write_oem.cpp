#include <pairfold/io/ephemeris.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/text.hpp>
#include "io/output/output_file.hpp"

#include <array>
#include <charconv>
#include <ctime>

namespace pairfold::io {
namespace {

std::string oem_row(const double* values, std::size_t count) {
  std::string row;
  for (std::size_t i = 0; i < count; ++i) {
    std::array<char, 32> text{};
    // The standard allows 16 digits.
    char* const end = std::to_chars(text.data(), text.data() + text.size(), values[i],
                                    std::chars_format::scientific, 15)
                          .ptr;
    row.append(text.data(), end).push_back(i + 1 < count ? ' ' : '\n');
  }
  return row;
}

/// A line break in a name would start a keyword of its own.
std::string one_line(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' '; }, ' ');
  return trim(text).empty() ? "UNKNOWN" : text;
}

std::string oem_header() {
  constexpr double unix_zero = 2440587.5;
  const std::time_t now = std::time(nullptr);
  const std::time_t days = now / 86400;
  const Date midnight = from_julian(unix_zero, static_cast<double>(days), TimeScale::utc).value();
  return "CCSDS_OEM_VERS = 2.0\nCREATION_DATE = " +
         format_date(midnight + static_cast<double>(now % 86400)) + "\nORIGINATOR = pairfold\n";
}

void write_segment(detail::OutputFile& file, const Ephemeris& object, std::size_t first,
                   std::size_t end, std::size_t& next_covariance) {
  const auto date = [&](double time) { return format_date(object.epoch + time); };
  std::string text = "\nMETA_START\nOBJECT_NAME = " + one_line(object.name) +
                     "\nOBJECT_ID = " + one_line(object.id) +
                     "\nCENTER_NAME = EARTH\nREF_FRAME = GCRF\nTIME_SYSTEM = UTC\nSTART_TIME = " +
                     date(object.times[first]) + "\nSTOP_TIME = " + date(object.times[end - 1]) +
                     "\nMETA_STOP\n\n";
  const auto add = [&](const std::string& lines) {
    if (text.append(lines).size() < std::size_t{1} << 20) return;
    file.write(text);
    text.clear();
  };
  for (std::size_t at = first; at < end; ++at) {
    add(date(object.times[at]) + ' ' + oem_row(&object.states[6 * at], 6));
  }
  const auto is_due = [&] {
    return next_covariance < object.covariance_times.size() &&
           (end == object.times.size() ||
            object.covariance_times[next_covariance] <= object.times[end - 1]);
  };
  if (is_due()) {
    add("\nCOVARIANCE_START\n");
    for (; is_due(); ++next_covariance) {
      add("EPOCH = " + date(object.covariance_times[next_covariance]) + "\nCOV_REF_FRAME = GCRF\n");
      for (std::size_t i = 0; i < 6; ++i)
        add(oem_row(&object.covariances[36 * next_covariance + 6 * i], i + 1));
    }
    add("COVARIANCE_STOP\n");
  }
  file.write(text);
}

void write_object(const std::filesystem::path& path, const Ephemeris& object) {
  detail::OutputFile file(path);
  file.write(oem_header());
  const std::vector<double>& times = object.times;
  std::vector<double> breaks = object.breaks;
  std::sort(breaks.begin(), breaks.end());
  std::size_t next_covariance = 0;
  for (std::size_t first = 0, end = 0; first < times.size(); first = end) {
    const auto next = std::lower_bound(breaks.begin(), breaks.end(), times[first]);
    end = next == breaks.end()
              ? times.size()
              : std::upper_bound(times.begin(), times.end(), *next) - times.begin();
    write_segment(file, object, first, end, next_covariance);
  }
  file.commit();
}

}  // namespace

bool is_oem_path(const std::filesystem::path& path) {
  return lower_case(path.extension().string()) == ".oem";
}

std::vector<std::filesystem::path> oem_paths(const std::filesystem::path& path,
                                             std::size_t objects) {
  constexpr std::size_t most_files = 1000;
  const std::string name = path.filename().string();
  const std::size_t mark = name.find("{}");
  if (objects > most_files)
    fail(path,
         "an OEM for each of " + counted(objects, "member") + " is over the limit of 1000 files");
  if (mark == npos && objects > 1) {
    fail(path, "an OEM holds one object; put {} in the name, for each member's number");
  }
  std::vector<std::filesystem::path> paths(objects, path);
  for (std::size_t n = 0; n < objects && mark != npos; ++n) {
    paths[n].replace_filename(std::string(name).replace(mark, 2, std::to_string(n + 1)));
  }
  return paths;
}

std::vector<std::string> write_oem(const std::filesystem::path& path,
                                   const std::vector<Ephemeris>& objects) {
  const std::vector<std::filesystem::path> paths = oem_paths(path, objects.size());
  std::vector<std::string> warnings;
  OutputGroup group;
  for (std::size_t n = 0; n < objects.size(); ++n) {
    if (objects[n].times.empty()) {
      warnings.push_back(paths[n].string() + " is not written, since its member reached no sample");
    } else {
      write_object(paths[n], objects[n]);
    }
  }
  group.commit();
  return warnings;
}

}  // namespace pairfold::io
