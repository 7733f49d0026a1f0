// The files of refractiveindex.info. Both kinds hold one or two tables over micrometres.
#include <pairfold/io/detail/cells.hpp>
#include <pairfold/io/detail/formats.hpp>
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/spectrum_formats.hpp>
#include <pairfold/io/detail/text.hpp>

namespace pairfold::io::detail {
namespace {

struct Block {
  std::string letters;  // the columns after the wavelength: "n", "k" or "nk"
  std::size_t line = 0;
  Lines rows;
};

// Under the key DATA, each entry has a line "type: tabulated nk", and rows below "data: |".
std::optional<std::vector<Block>> yaml_blocks(const std::vector<Line>& lines) {
  auto line = std::find_if(lines.begin(), lines.end(), [](const Line& candidate) {
    return starts_with(candidate.text, "DATA:") && trim(candidate.text) == "DATA:";
  });
  if (line == lines.end() || ++line == lines.end() || !starts_with(trim(line->text), "- ")) {
    return std::nullopt;
  }
  std::vector<Block> blocks;
  bool in_rows = false;
  for (; line != lines.end() && (is_blank(line->text[0]) || line->text[0] == '-'); ++line) {
    std::string_view text = trim(line->text);
    if (starts_with(text, "- ")) {
      blocks.emplace_back();
      text = trim(text.substr(2));
    }
    constexpr std::string_view tabulated = "type:tabulated";
    if (text.find(':') == std::string_view::npos) {
      if (in_rows) blocks.back().rows.content.push_back(*line);
      continue;
    }
    in_rows = starts_with(text, "data:");
    if (const std::string key = name_key(text); starts_with(key, tabulated)) {
      blocks.back().letters = key.substr(tabulated.size());
      blocks.back().line = line->number;
    }
  }
  return blocks;
}

// The table "wl,n" has the table "wl,k" below it.
std::optional<std::vector<Block>> csv_blocks(const std::vector<Line>& lines) {
  std::vector<Block> blocks;
  for (const Line& line : lines) {
    const std::string_view text = trim(line.text);
    const bool header = text.size() == 4 && starts_with(text, "wl") && !is_digit(text.back());
    if (header) blocks.push_back({lower_case(text.substr(3)), line.number, {}});
    if (blocks.empty()) return std::nullopt;
    if (!header) blocks.back().rows.content.push_back(line);
  }
  if (blocks.size() != 2) return std::nullopt;
  return blocks;
}

Table table_of(const Block& block, const std::filesystem::path& path) {
  if (block.rows.content.empty()) fail(path, block.line, "the table has no rows");
  Table table = parse_text_table(block.rows, path);
  if (table.line(0) != block.rows.content.front().number) {
    const Line& first = block.rows.content.front();
    fail(path, first.number, in_quotes(trim(first.text)) + " is not a row of numbers");
  }
  if (table.columns() != block.letters.size() + 1) {
    fail(path, table.line(0),
         counted(table.columns(), "value") + ", but line " + std::to_string(block.line) +
             " announces " + std::to_string(block.letters.size() + 1));
  }
  table.rename(0, "wavelength (um)");
  for (std::size_t i = 0; i < block.letters.size(); ++i) table.rename(i + 1, {block.letters[i]});
  return table;
}

}  // namespace

std::optional<Table> parse_refractive_index_page(const Lines& lines, std::optional<Quantity> wanted,
                                                 const std::filesystem::path& path) {
  auto blocks = yaml_blocks(lines.content);
  if (!blocks) blocks = csv_blocks(lines.content);
  if (!blocks) return std::nullopt;
  const std::string letter = wanted == Quantity::n ? "n" : "k";
  for (const Block& block : *blocks) {
    if (block.letters == letter || block.letters == "nk") return table_of(block, path);
  }
  const auto has_n = [](const Block& block) { return block.letters == "n"; };
  const bool n_instead = std::any_of(blocks->begin(), blocks->end(), has_n);
  fail(path, "the file has no table of " + letter + (n_instead ? "; --input n reads its n" : ""));
}

}  // namespace pairfold::io::detail
