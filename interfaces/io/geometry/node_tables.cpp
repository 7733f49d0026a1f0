// A table of nodes and a table of links, as DDLab and OpenDiS keep them.
#include "node_graph.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "io/columns.hpp"
#include "lengths.hpp"

#include <cmath>
#include <map>

namespace pairfold::io {
namespace {

using detail::Columns;

std::optional<std::size_t> column_called(const Table& table,
                                         std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const auto column = table.find_column(name)) return column;
  }
  return std::nullopt;
}

bool is_all_whole(const Table& table, std::size_t column) {
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (table(row, column) != std::floor(table(row, column))) return false;
  }
  return true;
}

struct NodeColumns {
  Columns position;
  std::optional<std::size_t> number;
  std::optional<std::size_t> constraint;
};

NodeColumns node_columns(const Table& table) {
  const auto x = table.find_column("x");
  const auto y = table.find_column("y");
  const auto z = table.find_column("z");
  if (x && y && z) {
    NodeColumns named{{*x, *y, *z},
                      column_called(table, {"id", "node", "nodeid", "tag", "number", "index"}),
                      column_called(table, {"constraint", "flag", "pinned", "fixed"})};
    if (named.number && table.text_in(*named.number) != nullptr) named.number.reset();
    // The index that pandas keeps when it sorts or filters a table.
    const bool unnamed = table.names()[0].empty() || starts_with(table.names()[0], "Unnamed");
    if (!named.number && unnamed && table.text_in(0) == nullptr && !detail::counts_rows(table, 0))
      named.number = 0;
    return named;
  }
  if (x || y || z) fail(table.file(), "the header names only some of x, y and z");
  if (table.columns() == 3) return {{0, 1, 2}, {}, {}};
  if (table.columns() > 3 && table.columns() < 6 && table.rows() > 1 &&
      detail::counts_rows(table, 0)) {
    return {{1, 2, 3}, 0, table.columns() == 5 ? std::optional<std::size_t>(4) : std::nullopt};
  }
  // DDLab's flags are 0, and 7 for a node that is fixed.
  bool ends_in_flags = table.columns() == 4 && is_all_whole(table, 3);
  for (std::size_t row = 0; ends_in_flags && row < table.rows(); ++row)
    ends_in_flags = table(row, 3) >= 0 && table(row, 3) < 10;
  if (ends_in_flags) return {{0, 1, 2}, {}, 3};
  throw Error(table.where(0) + ": " + counted(table.columns(), "column") +
              ", but nodes need x y z, then perhaps a flag, or a header that names x, y and z");
}

/// The two nodes, and the Burgers vector.
Columns link_columns(const Table& table) {
  constexpr std::pair<const char*, const char*> ends[] = {
      {"n0", "n1"},     {"n1", "n2"},   {"node0", "node1"},   {"node1", "node2"},
      {"start", "end"}, {"from", "to"}, {"source", "target"}, {"i", "j"}};
  const auto bx = column_called(table, {"bx", "burgersx", "burgx"});
  const auto by = column_called(table, {"by", "burgersy", "burgy"});
  const auto bz = column_called(table, {"bz", "burgersz", "burgz"});
  for (const auto& [start, end] : ends) {
    const auto from = table.find_column(start);
    const auto to = table.find_column(end);
    if (from && to && bx && by && bz) return {*from, *to, *bx, *by, *bz};
  }
  Columns data = detail::data_columns(table, table.columns() == 6 ? 5 : 8);
  if ((data.size() != 5 && data.size() != 8) || (bx && *bx != data[2]) || (by && *by != data[3])) {
    throw Error(table.where(0) +
                ": links need the columns n0 n1 bx by bz, in that order or by name, and then "
                "perhaps a normal");
  }
  data.resize(5);
  return data;
}

/// The number that the links give the first node, where the nodes have none of their own.
double first_number(const Table& links, const Columns& columns, std::size_t count) {
  double lowest = links(0, columns[0]);
  double highest = lowest;
  for (std::size_t row = 0; row < links.rows(); ++row) {
    lowest = std::min({lowest, links(row, columns[0]), links(row, columns[1])});
    highest = std::max({highest, links(row, columns[0]), links(row, columns[1])});
  }
  if (lowest <= 0) return 0;
  if (highest >= static_cast<double>(count)) return 1;
  fail(links.file(), "the links use neither node 0 nor node " + std::to_string(count) +
                         ", so they may count from 0 or from 1; give the nodes a column named id");
}

}  // namespace

Network read_nodes_and_links(const std::filesystem::path& nodes_path,
                             const std::filesystem::path& links_path, const Periods& periods) {
  const detail::TitledTable file = detail::decode_titled_table(read_bytes(nodes_path), nodes_path);
  const Table& nodes = file.table;
  const NodeColumns of_nodes = node_columns(nodes);
  const Table positions =
      detail::in_one_unit(detail::with_title_unit(nodes.select(of_nodes.position), 3, file), 3);
  const Table links = read_table(links_path);
  const Columns columns = link_columns(links);

  detail::NodeGraph graph{nodes_path, links_path, {}, {}};
  std::map<double, std::size_t> rows;
  const double first = of_nodes.number ? 0 : first_number(links, columns, nodes.rows());
  for (std::size_t row = 0; row < nodes.rows(); ++row) {
    const double number =
        of_nodes.number ? nodes(row, *of_nodes.number) : first + static_cast<double>(row);
    if (!rows.emplace(number, row).second)
      throw Error(nodes.where(row) + ": node " + format_number(number) + " is given twice");
    // With no flags, any loose end may be a pinned one.
    const bool constrained = !of_nodes.constraint || nodes(row, *of_nodes.constraint) != 0;
    graph.nodes.push_back(
        {{positions(row, 0), positions(row, 1), positions(row, 2)}, constrained, nodes.line(row)});
  }
  for (std::size_t row = 0; row < links.rows(); ++row) {
    const auto node = [&](std::size_t end) {
      const auto found = rows.find(links(row, columns[end]));
      if (found != rows.end()) return found->second;
      throw Error(links.where(row) + ": node " + format_number(links(row, columns[end])) +
                  " is not in " + nodes_path.string());
    };
    graph.links.push_back({node(0),
                           node(1),
                           {links(row, columns[2]), links(row, columns[3]), links(row, columns[4])},
                           links.line(row)});
  }

  // The Burgers vectors take the positions' unit, by the rules of a table of segments.
  Network network = detail::join(graph, periods);
  for (std::size_t c = 0; c < 9; ++c) {
    const std::string& name = c < 6 ? positions.names()[c % 3] : links.names()[columns[c - 4]];
    if (!name.empty()) network.segments.rename(c, name);
  }
  network.segments = detail::in_one_unit(std::move(network.segments), 6);
  return network;
}

}  // namespace pairfold::io
