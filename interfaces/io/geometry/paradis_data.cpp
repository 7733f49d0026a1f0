#include <pairfold/io/paradis.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "paradis_nodes.hpp"
#include "paradis_words.hpp"

namespace pairfold::io::detail {
namespace {

/// Versions 1 to 3 start with their bare number.
bool is_old_version(std::string_view word) { return is_one_of(word, {"1", "2", "3"}); }

std::string unsupported(const std::string& version) {
  return "is version " + version + " of ParaDiS's .data format; only versions 4 and 5 are read";
}

std::vector<double> required(const ParadisSettings& header, const ParadisWords& words,
                             const std::string& name, std::size_t count) {
  const auto values = header.numbers(name, count);
  if (!values) fail(words.path(), words.line(), "the header ends without " + name);
  return *values;
}

Box read_box(const ParadisSettings& header, const ParadisWords& words) {
  const std::vector<double> low = required(header, words, "minCoordinates", 3);
  const std::vector<double> high = required(header, words, "maxCoordinates", 3);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (high[axis] > low[axis] && std::isfinite(high[axis] - low[axis])) continue;
    header.refuse("maxCoordinates", "must be above minCoordinates");
  }
  return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

ParadisNodes::Tag read_tag(ParadisWords& words, const char* what) {
  const std::string_view first = words.peek();
  const std::int32_t domain = words.whole_number(what);
  if (!words.peek().empty() && words.peek() != ",") words.refuse({first, words.line()}, what);
  words.take(what);
  return {domain, words.whole_number(what)};
}

void read_node(ParadisWords& words, ParadisNodes& file) {
  const auto tag = read_tag(words, "a node's tag, as in 0,12");
  const std::size_t line = words.line();
  const auto position = words.triple("a node's x, y and z");
  const std::int32_t arms = words.whole_number("a node's number of arms");
  const bool constrained = words.number("a node's constraint") != 0;
  for (std::int32_t arm = 0; arm < arms; ++arm) {
    const auto neighbour = read_tag(words, "an arm's tag, as in 0,12");
    const std::size_t arm_line = words.line();
    file.arms.push_back(
        {file.nodes.size(), neighbour, words.triple("an arm's Burgers vector"), arm_line});
    words.triple("an arm's glide normal");
  }
  file.nodes.push_back({tag, position, constrained, line});
}

}  // namespace

bool is_paradis_data(std::string_view text, const std::filesystem::path& path) {
  ParadisWords words(text, path);
  if (words.peek().empty()) return false;
  const Line first = words.take("a word");
  if (is_old_version(first.text)) {
    if (words.peek().empty()) return false;
    // A row of segments under it makes it their count.
    const std::size_t next_line = words.take("a word").number;
    std::size_t count = 1;
    while (count < 9 && !words.peek().empty() && words.take("a word").number == next_line) ++count;
    return next_line > first.number && count < 9;
  }
  return words.peek() == "=" &&
         is_one_of(lower_case(first.text),
                   {"datafileversion", "numfilesegments", "mincoordinates", "maxcoordinates",
                    "nodecount", "datadecomptype", "datadecompgeometry"});
}

Network parse_paradis_data(std::string_view text, const std::filesystem::path& path,
                           const PeriodicAxes& periodic) {
  ParadisWords words(text, path);
  if (is_old_version(words.peek())) {
    const Line version = words.take("a version");
    fail(path, version.number, "this " + unsupported(std::string(version.text)));
  }
  const ParadisSettings header(words);
  const double version = required(header, words, "dataFileVersion", 1)[0];
  if (version != 4 && version != 5) {
    header.refuse("dataFileVersion", "says that this " + unsupported(format_number(version)));
  }
  ParadisNodes file{path, read_box(header, words), {}, {}};
  const double count = required(header, words, "nodeCount", 1)[0];

  while (lower_case(words.take("nodalData =").text) != "nodaldata") continue;
  words.expect("=", "= after nodalData");
  while (!words.peek().empty()) read_node(words, file);
  if (static_cast<double>(file.nodes.size()) != count) {
    const bool in_parts = header.number("numFileSegments").value_or(1) > 1;
    fail(path, words.line(),
         "the file ends after " + counted(file.nodes.size(), "node") + ", but nodeCount is " +
             format_number(count) + (in_parts ? "; join its parts with cat" : ""));
  }
  return connect(file, periodic);
}

}  // namespace pairfold::io::detail
