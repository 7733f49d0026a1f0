// The restart files of ExaDiS: lines that start with a name, and then the nodes and the segments.
#include "node_graph.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>
#include "paradis_words.hpp"

#include <cmath>

namespace pairfold::io::detail {
namespace {

struct RestartHeader {
  std::vector<double> periodic;
  std::vector<double> edges;
  std::vector<double> origin;
  std::vector<double> stress;
  std::size_t edges_line = 0;
};

/// Up to and including the word Nnodes.
RestartHeader read_restart_header(ParadisWords& words) {
  RestartHeader header;
  for (std::size_t last_line = 0;;) {
    const Line word = words.take("Nnodes");
    if (std::exchange(last_line, word.number) == word.number) continue;
    const std::string name = lower_case(word.text);
    const auto read = [&](std::vector<double>& values, std::size_t count, const char* what) {
      values.resize(count);
      for (double& value : values) value = words.number(what);
    };
    if (name == "nnodes") return header;
    if (name == "pbc") read(header.periodic, 3, "three flags after pbc");
    if (name == "origin") read(header.origin, 3, "three numbers after origin");
    if (name == "extstress") read(header.stress, 6, "six numbers after extstress");
    if (name == "h") {
      read(header.edges, 9, "nine numbers after H");
      header.edges_line = word.number;
    }
  }
}

Box box_in(const RestartHeader& header, const ParadisWords& words) {
  if (header.periodic.empty() || header.edges.empty() || header.origin.empty()) {
    fail(words.path(), words.line(), "the nodes come before one of pbc, H and origin");
  }
  Box box{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.low.at(axis) = header.origin[axis];
    box.high.at(axis) = header.origin[axis] + header.edges[4 * axis];
    if (header.periodic[axis] == 0) continue;
    const double size = box.high.at(axis) - box.low.at(axis);
    if (!(size > 0 && std::isfinite(size)))
      fail(words.path(), header.edges_line, "the cell's sizes must be above 0");
    // The columns of H are the cell's edges.
    for (std::size_t other = 0; other < 3; ++other) {
      if (other == axis || std::abs(header.edges[3 * other + axis]) <= 1e-12 * size) continue;
      fail(words.path(), header.edges_line,
           "the cell is triclinic or turned, but pairfold's periods lie along x, y and z");
    }
  }
  return box;
}

/// The numbers on the next line, of which there must be from `least` to `most`.
std::vector<double> next_row(ParadisWords& words, std::size_t least, std::size_t most,
                             const char* what) {
  std::vector<double> row{words.number(what)};
  while (words.has_more_on_line() && row.size() <= most) row.push_back(words.number(what));
  if (row.size() < least || row.size() > most)
    fail(words.path(), words.line(), std::string("expected ") + what);
  return row;
}

}  // namespace

bool is_exadis_restart(std::string_view text) {
  const std::size_t start = std::min(text.find_first_not_of(" \t\r\n#"), text.size());
  return starts_with(lower_case(text.substr(start, 14)), "exadis restart");
}

Network parse_exadis_restart(std::string_view text, const std::filesystem::path& path,
                             const PeriodicAxes& periodic) {
  ParadisWords words(text, path);
  const RestartHeader header = read_restart_header(words);
  const Box box = box_in(header, words);
  NodeGraph graph{path, path, {}, {}};
  for (std::int32_t left = words.whole_number("the number of nodes"); left > 0; --left) {
    // Versions differ in how they label a node, and segments go by its place in the list.
    const std::vector<double> row =
        next_row(words, 5, 7, "a line of a node's label, x, y, z and constraint");
    const double* x = &row[row.size() - 4];
    graph.nodes.push_back({{x[0], x[1], x[2]}, x[3] != 0, words.line()});
  }
  if (const Line word = words.take("Nsegs"); lower_case(word.text) != "nsegs")
    words.refuse(word, "Nsegs");
  for (std::int32_t left = words.whole_number("the number of segments"); left > 0; --left) {
    const std::vector<double> row =
        next_row(words, 8, 8, "a line of two nodes, a Burgers vector and a glide normal");
    const auto node = [&](double number) {
      if (number >= 0 && number < static_cast<double>(graph.nodes.size()) &&
          number == std::floor(number))
        return static_cast<std::size_t>(number);
      fail(path, words.line(), "this segment goes to a node that is missing");
    };
    graph.links.push_back({node(row[0]), node(row[1]), {row[2], row[3], row[4]}, words.line()});
  }
  if (!words.peek().empty())
    words.refuse(words.take("a word"), "the end of the file after the last segment");

  PeriodicAxes repeats{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    repeats.at(axis) = periodic.at(axis) && header.periodic[axis] != 0;
  Network network = join(graph, periods_of(box, repeats));
  network.box = box;
  network.periodic = repeats;
  if (const std::vector<double>& s = header.stress; !s.empty()) {  // xx, yy, zz, xy, xz, yz
    network.applied_stress = {s[0], s[1], s[2], s[3], s[5], s[4]};
  }
  return network;
}

}  // namespace pairfold::io::detail
