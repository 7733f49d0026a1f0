#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>
#include "quantity_label.hpp"
#include "spectrum_formats.hpp"

#include <set>

namespace pairfold::io::detail {
namespace {

using Blocks = std::vector<SpectrumBlock>;

[[noreturn]] void refuse_choice(const Blocks& blocks, const std::string& cause) {
  constexpr std::size_t most_shown = 8;
  std::string list;
  for (std::size_t i = 0; i < std::min(blocks.size(), most_shown); ++i) {
    list += (i == 0 ? "" : ", ") + std::to_string(i + 2) + " is " + in_quotes(blocks[i].title) +
            " in " + in_quotes(blocks[i].table.names()[1]);
  }
  fail(blocks[0].table.file(), cause + "; choose with --columns 1,Y, where " + list +
                                   (blocks.size() > most_shown ? ", and so on" : ""));
}

/// Column 1 is x, and each block is a column under its title.
Columns blocks_named(const Blocks& blocks, const std::vector<std::string>& choices) {
  std::vector<std::string> names{"x"};
  for (const SpectrumBlock& block : blocks) names.push_back(block.title);
  if (blocks.size() == 1 && choices.size() == 2 && choices[1] != names[1]) {
    names[1] = blocks[0].table.names()[1];
  }
  if (name_key(choices[0]) == name_key(blocks[0].table.names()[0])) names[0] = choices[0];
  const std::filesystem::path& path = blocks[0].table.file();
  Columns chosen = resolve_columns(Table(names, {}, {path, {}, {}}), choices);
  if (chosen.size() < 2 || chosen[0] != 0 || std::count(chosen.begin(), chosen.end(), 0) > 1) {
    refuse_choice(blocks, "x must be column 1, and no other");
  }
  chosen.erase(chosen.begin());
  for (std::size_t& block : chosen) --block;
  return chosen;
}

Columns blocks_holding(const Blocks& blocks, std::optional<Quantity> wanted) {
  std::vector<std::optional<Quantity>> held;
  for (const SpectrumBlock& block : blocks) {
    const std::string& label = block.table.names()[1];
    held.push_back(wanted == Quantity::atr ? atr_quantity_in(label) : quantity_in(label));
  }
  std::set<std::optional<Quantity>> kinds(held.begin(), held.end());
  if (kinds.count(wanted.value_or(Quantity::k)) == 1) kinds = {wanted.value_or(Quantity::k)};
  if (kinds.size() > 1) kinds.erase(Quantity::other);
  if (kinds.size() > 1) refuse_choice(blocks, "the blocks hold different quantities");
  Columns chosen;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (held[i] == *kinds.begin()) chosen.push_back(i);
  }
  return chosen;
}

bool share_axis(const Table& a, const Table& b) {
  const auto unit = [](const Table& table) {
    return unit_in(table.names()[0]).value_or(Unit{}).name;
  };
  if (a.rows() != b.rows() || unit(a) != unit(b)) return false;
  for (std::size_t row = 0; row < a.rows(); ++row) {
    if (std::abs(a(row, 0) - b(row, 0)) > 1e-9 * std::abs(a(row, 0))) return false;
  }
  return true;
}

}  // namespace

Table join_blocks(const Blocks& blocks, const std::vector<std::string>& columns,
                  std::optional<Quantity> wanted, std::vector<std::string>& notes) {
  const Columns chosen =
      columns.empty() ? blocks_holding(blocks, wanted) : blocks_named(blocks, columns);
  const Table& first = blocks[chosen[0]].table;
  if (first.rows() * (chosen.size() + 1) > max_values) {
    fail(first.file(), "the blocks are over the limit of " + counted(max_values, "value"));
  }
  std::vector<std::string> names{first.names()[0]};
  for (const std::size_t block : chosen) {
    const Table& table = blocks[block].table;
    if (!share_axis(first, table)) refuse_choice(blocks, "the blocks have different axes");
    names.push_back(table.names()[1] + (chosen.size() > 1 ? '_' + std::to_string(block + 1) : ""));
  }

  std::vector<double> values;
  Table::Source source{first.file(), {}, {}};
  for (std::size_t row = 0; row < first.rows(); ++row) {
    const auto is_missing = [&](std::size_t block) {
      return std::isnan(blocks[block].table(row, 0)) || std::isnan(blocks[block].table(row, 1));
    };
    if (std::any_of(chosen.begin(), chosen.end(), is_missing)) continue;
    values.push_back(first(row, 0));
    for (const std::size_t block : chosen) values.push_back(blocks[block].table(row, 1));
    if (first.is_text()) source.lines.push_back(first.line(row));
  }
  if (values.empty()) fail(first.file(), "every point has a missing value");
  if (const std::size_t missing = first.rows() - values.size() / names.size(); missing > 0) {
    notes.push_back("left out " + counted(missing, "point") + " that the file marks " +
                    (first.is_text() ? "with ?" : "as missing"));
  }
  return {std::move(names), std::move(values), std::move(source)};
}

}  // namespace pairfold::io::detail
