#include <pairfold/io/geometry.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/paradis.hpp>
#include <pairfold/io/text.hpp>
#include "io/columns.hpp"
#include "io/formats.hpp"
#include "lengths.hpp"
#include "node_graph.hpp"

namespace pairfold::io {
namespace {

using Names = std::vector<std::string>;
using detail::Columns;
using detail::NamedVector;
using Vectors = std::vector<NamedVector>;

std::optional<Columns> find_all(const Table& table, const Names& names) {
  Columns columns;
  for (const std::string& name : names) {
    const auto column = table.find_column(name);
    if (!column) return std::nullopt;
    columns.push_back(*column);
  }
  return columns;
}

// A header that has only some of the names must at least not contradict the usual order.
Table select_by_position(const Table& table, const Names& names, const Columns& columns) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto found = table.find_column(names[i]);
    if (!found || *found == columns[i]) continue;
    const auto absent = std::find_if(names.begin(), names.end(), [&](const std::string& name) {
      return !table.find_column(name);
    });
    fail(table.file(), "the header has " + names[i] + " in column " + std::to_string(*found + 1) +
                           ", not " + std::to_string(columns[i] + 1) + ", and no column " +
                           *absent);
  }
  return table.select(columns);
}

std::string describe_count(const Table& table, const Columns& data) {
  return counted(data.size(), "column") +
         (data.size() < table.columns() ? " beside the row numbers" : "");
}

// Tells DDLab's table from 9 columns with two more at the end.
void require_node_numbers(const Table& table, const Columns& columns) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const double node : {table(row, columns[0]), table(row, columns[1])}) {
      if (node >= 0 && node == std::floor(node)) continue;
      throw Error(table.where(row) + ": " + format_number(node) +
                  " is not a node number; 11 columns are read as n0 n1 bx by bz x1 y1 z1 x2 y2 z2");
    }
  }
}

void refuse_angles(const Table& table, const Columns& columns) {
  for (const std::size_t column : columns) {
    const Label label = parse_label(table.names()[column]);
    if ((label.measure && label.measure->kind == Measure::Kind::angle) ||
        has_word(label.words, {"theta", "phi", "θ", "φ", "angle", "azimuth", "lat", "lon",
                               "latitude", "longitude"})) {
      fail(table.file(),
           in_quotes(table.names()[column]) + " is an angle, but coordinates must be Cartesian");
    }
  }
}

// Other names for the two ends say nothing of their order, but the Burgers vector's do.
Columns with_burgers_last(const Table& table, Columns columns) {
  std::stable_partition(columns.begin(), columns.end(), [&](std::size_t column) {
    return !starts_with(name_key(table.names()[column]), "burg");
  });
  return columns;
}

// A last A is the angstrom, unless a B beside it shows that the two name the ends.
Table with_angstroms(Table table) {
  const auto ends_in = [](const std::string& name, char letter) {
    return name.size() > 2 && name.back() == letter &&
           is_one_of(name.substr(name.size() - 2, 1), {"_", " ", "/"});
  };
  const Names names = table.names();
  for (const std::string& name : names) {
    if (ends_in(name, 'B')) return table;
  }
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string& name = names[column];
    if (ends_in(name, 'A')) table.rename(column, name.substr(0, name.size() - 2) + " (Å)");
    // A small one may as well be the lattice parameter, which converts to nothing.
    if (ends_in(name, 'a') && name[0] == 'b')
      table.rename(column, name.substr(0, name.size() - 2) + " (lattice)");
  }
  return table;
}

bool is_spelt_burgers(const NamedVector& vector) {
  return vector.pattern.find("burg") != std::string::npos;
}

bool is_burgers(const NamedVector& vector) {
  return is_spelt_burgers(vector) || is_one_of(vector.pattern, {"b*", "bv*", "bvec*", "bvector*"});
}

bool are_start_and_end(const NamedVector& start, const NamedVector& end) {
  constexpr std::pair<std::string_view, std::string_view> pairs[] = {
      {"start", "end"},     {"start", "stop"}, {"begin", "end"},     {"from", "to"},
      {"first", "second"},  {"first", "last"}, {"source", "target"}, {"src", "dst"},
      {"initial", "final"}, {"s", "e"},        {"s", "t"},           {"i", "f"},
      {"i", "j"},           {"a", "b"},        {"0", "1"},           {"1", "2"}};
  return std::any_of(std::begin(pairs), std::end(pairs), [&](const auto& pair) {
    std::string pattern = start.pattern;
    const std::size_t place = pattern.rfind(pair.first);
    return place != std::string::npos &&
           pattern.replace(place, pair.first.size(), pair.second) == end.pattern;
  });
}

void refuse_as_end(const Table& table, const NamedVector& vector) {
  std::string stem = vector.pattern;
  stem.erase(stem.find('*'), 1);
  if (is_one_of(stem, {"t", "d", "l", "dl", "dr", "u", "n", "xi", "ξ"}) ||
      has_stem({stem}, {"tan", "dir", "line", "delta", "len", "norm", "mid", "cent"})) {
    fail(table.file(), in_quotes(table.names()[vector.columns[0]]) +
                           " is not an end; segments need x1 y1 z1 x2 y2 z2 bx by bz");
  }
}

/// The two ends and the Burgers vector, if the header's names for vectors settle them.
std::optional<Columns> named_segments(const Table& table, Vectors vectors) {
  constexpr std::size_t most_vectors = 20;
  auto found = std::find_if(vectors.begin(), vectors.end(), is_spelt_burgers);
  if (found == vectors.end()) found = std::find_if(vectors.begin(), vectors.end(), is_burgers);
  if (found == vectors.end() || vectors.size() > most_vectors) return {};
  const NamedVector burgers = *found;
  // Between ax and cx, bx is as likely to be an end.
  const bool is_sure = is_spelt_burgers(burgers) || found != vectors.begin() + 1;
  vectors.erase(found);
  Vectors ends;
  for (const NamedVector& start : vectors) {
    for (const NamedVector& end : vectors) {
      if (are_start_and_end(start, end)) ends.insert(ends.end(), {start, end});
    }
  }
  if (ends.empty() && is_sure && vectors.size() == 2) {
    for (const NamedVector& vector : vectors) refuse_as_end(table, vector);
    ends = vectors;
  }
  if (ends.size() != 2) return {};
  ends.push_back(burgers);
  Columns columns;
  for (const NamedVector& vector : ends) {
    columns.insert(columns.end(), vector.columns.begin(), vector.columns.end());
  }
  return columns;
}

Table segments_by_position(const Table& table, const Vectors& vectors, const Columns& order) {
  Table segments = select_by_position(table, segment_names(), order);
  const bool paired = vectors.size() > 1 && are_start_and_end(vectors[0], vectors[1]);
  const bool reversed = vectors.size() > 1 && are_start_and_end(vectors[1], vectors[0]);
  for (const NamedVector& vector : vectors) {
    const auto place =
        std::search(order.begin(), order.end(), vector.columns.begin(), vector.columns.end()) -
        order.begin();
    if (!is_burgers(vector) && !paired) refuse_as_end(table, vector);
    if (!reversed && (place == 6 || (!is_burgers(vector) && (place == 0 || place == 3)))) continue;
    fail(table.file(), in_quotes(table.names()[vector.columns[0]]) +
                           " and its like are out of the usual order; name the columns x1 "
                           "y1 z1 x2 y2 z2 bx by bz");
  }
  return segments;
}

Table points_in(const Table& table) {
  const Names names = {"x", "y", "z"};
  if (const auto columns = find_all(table, names)) return table.select(*columns);
  const Columns data = detail::data_columns(table, names.size());
  if (data.size() != names.size()) {
    for (const NamedVector& vector : detail::vectors_in(table, data, 3)) {
      if (vector.pattern == "points*") return table.select(vector.columns);  // ParaView's
    }
    throw Error(table.where(0) + ": " + describe_count(table, data) +
                ", but points need 3, or a header that names x, y and z");
  }
  refuse_angles(table, data);
  return select_by_position(table, names, detail::in_order_of_axes(table, data));
}

Table segments_in(const Table& table) {
  const Names names = segment_names();
  const Names names_from_zero = {"x0", "y0", "z0", "x1", "y1", "z1", "bx", "by", "bz"};
  if (const auto columns = find_all(table, names)) return table.select(*columns);
  if (const auto columns = find_all(table, names_from_zero)) return table.select(*columns);
  // The first of DDLab's columns may count the rows too.
  const Columns data = detail::data_columns(table, table.columns() == 11 ? 11 : 9);
  const Vectors vectors = detail::vectors_in(table, data, 3);
  if (const auto columns = named_segments(table, vectors)) return table.select(*columns);
  if (data.size() == 9) return segments_by_position(table, vectors, with_burgers_last(table, data));
  if (data.size() == 11) {
    require_node_numbers(table, data);
    Columns order(data.begin() + 5, data.end());
    order.insert(order.end(), data.begin() + 2, data.begin() + 5);
    return segments_by_position(table, vectors, order);
  }
  throw Error(table.where(0) + ": " + describe_count(table, data) +
              ", but segments need 9 (x1 y1 z1 x2 y2 z2 bx by bz) or DDLab's 11 (n0 n1 bx by bz x1 "
              "y1 z1 x2 y2 z2)");
}

Network network_in(detail::TitledTable file) {
  Table segments = segments_in(with_angstroms(std::move(file.table)));
  return {detail::in_one_unit(detail::with_title_unit(std::move(segments), 6, file), 6)};
}

}  // namespace

Table read_points(const std::filesystem::path& path) {
  detail::TitledTable file = detail::decode_titled_table(read_bytes(path), path);
  Table points = points_in(with_angstroms(std::move(file.table)));
  return detail::in_one_unit(detail::with_title_unit(std::move(points), 3, file), 3);
}

Names segment_names() { return {"x1", "y1", "z1", "x2", "y2", "z2", "bx", "by", "bz"}; }

Network read_network(const std::filesystem::path& path, const PeriodicAxes& periodic) {
  std::string bytes = read_bytes(path);
  if (detail::is_npy(bytes, path)) return network_in({detail::parse_npy_table(bytes, path)});
  const std::string text = decode_text(std::move(bytes), path);
  if (detail::is_exadis_restart(text)) return detail::parse_exadis_restart(text, path, periodic);
  if (detail::is_paradis_data(text, path)) return detail::parse_paradis_data(text, path, periodic);
  return network_in(detail::parse_titled_table(detail::split_lines(text, path), path));
}

}  // namespace pairfold::io
