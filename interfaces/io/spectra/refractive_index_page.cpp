// The files of refractiveindex.info. Both kinds hold one or two tables over micrometres.
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "io/formats.hpp"
#include "io/text/cells.hpp"
#include "spectrum_formats.hpp"

namespace pairfold::io::detail {
namespace {

struct Block {
  std::string letters;  // the columns after the wavelength: "n", "k" or "nk"
  std::size_t line = 0;
  Lines rows;
  int formula = 0;  // or else, the number of one for n
  std::vector<double> coefficients = {};
  std::vector<double> range = {};
};

std::vector<double> numbers_after_colon(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view cell : split_cells(text.substr(text.find(':') + 1), ' ')) {
    numbers.push_back(parse_number(cell).value_or(NAN));
  }
  return numbers;
}

std::string_view without_comment(std::string_view line) {
  return trim(line.substr(0, line.find(" #")));
}

// Under the key DATA, each entry has a line "type: tabulated nk", and rows below "data: |".
std::optional<std::vector<Block>> yaml_blocks(const std::vector<Line>& lines) {
  auto line = std::find_if(lines.begin(), lines.end(), [](const Line& candidate) {
    return starts_with(candidate.text, "DATA:") && without_comment(candidate.text) == "DATA:";
  });
  if (line == lines.end() || ++line == lines.end() || !starts_with(trim(line->text), "- ")) {
    return std::nullopt;
  }
  std::vector<Block> blocks;
  bool in_rows = false;
  for (; line != lines.end() && (is_blank(line->text[0]) || line->text[0] == '-'); ++line) {
    std::string_view text = without_comment(line->text);
    if (starts_with(text, "- ") || text == "-") {
      blocks.emplace_back();
      text = trim(text.substr(1));
    }
    constexpr std::string_view tabulated = "type:tabulated";
    if (text.find(':') == std::string_view::npos) {
      if (in_rows) blocks.back().rows.content.push_back(*line);
      continue;
    }
    in_rows = starts_with(text, "data:");
    std::string key = name_key(text);
    key.erase(std::remove_if(key.begin(), key.end(), [](char c) { return c == '"' || c == '\''; }),
              key.end());
    if (starts_with(key, tabulated)) {
      blocks.back().letters = key.substr(tabulated.size());
      blocks.back().line = line->number;
    }
    if (starts_with(key, "type:formula")) blocks.back().formula = key.back() - '0';
    if (starts_with(key, "coefficients:")) blocks.back().coefficients = numbers_after_colon(text);
    if (starts_with(key, "wavelengthrange:") || starts_with(key, "range:")) {
      blocks.back().range = numbers_after_colon(text);
    }
  }
  return blocks;
}

bool is_header(const Line& line, std::string_view letter) {
  return std::any_of(separators.begin(), separators.end(), [&](char separator) {
    const Cells cells = split_cells(line.text, separator);
    return filled_width(cells) == 2 && lower_case(cells[0]) == "wl" &&
           lower_case(cells[1]) == letter;
  });
}

// The table "wl,n" has the table "wl,k" below it.
std::optional<std::vector<Block>> csv_blocks(const std::vector<Line>& lines) {
  const auto first_row = std::find_if(lines.begin(), lines.end(), [](const Line& line) {
    return is_digit(line.text[line.text.find_first_not_of(" \t,;\"")]);
  });
  const auto n =
      std::find_if(lines.begin(), first_row, [](auto& line) { return is_header(line, "n"); });
  if (n == first_row) return std::nullopt;
  const auto k = std::find_if(n, lines.end(), [](auto& line) { return is_header(line, "k"); });
  if (k == lines.end()) return std::nullopt;
  return std::vector<Block>{{"n", n->number, {{n + 1, k}, {}}},
                            {"k", k->number, {{k + 1, lines.end()}, {}}}};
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

RealIndex index_among(const std::vector<Block>& blocks, const std::filesystem::path& path) {
  for (const Block& block : blocks) {
    if (block.letters == "n") return interpolated(table_of(block, path));
    if (block.formula == 0 || block.coefficients.empty()) continue;
    return [number = block.formula, c = block.coefficients, range = block.range](double um) {
      const bool outside = range.size() == 2 && (um < range[0] || um > range[1]);
      return outside ? NAN : dispersion_formula(number, c, um);
    };
  }
  return {};
}

std::optional<std::vector<Block>> page_blocks(const Lines& lines) {
  auto blocks = yaml_blocks(lines.content);
  return blocks ? blocks : csv_blocks(lines.content);
}

}  // namespace

std::optional<Dispersion> parse_page_dispersion(const Lines& lines,
                                                const std::filesystem::path& path) {
  const auto blocks = page_blocks(lines);
  if (!blocks) return std::nullopt;
  Dispersion found{index_among(*blocks, path), {}, {"um", AxisUnit::um}};
  for (const Block& block : *blocks) {
    if (block.letters != "k" && block.letters != "nk") continue;
    const Table table = table_of(block, path);
    found.k = interpolated(table, 0, block.letters.size());
    if (block.letters == "nk") found.n = interpolated(table);
  }
  return found;
}

std::optional<RefractiveIndexPage> parse_refractive_index_page(const Lines& lines,
                                                               std::optional<Quantity> wanted,
                                                               const std::filesystem::path& path) {
  const auto blocks = page_blocks(lines);
  if (!blocks) return std::nullopt;
  const std::string letter = wanted == Quantity::n ? "n" : "k";
  for (const Block& block : *blocks) {
    if (block.letters != letter && block.letters != "nk") continue;
    return RefractiveIndexPage{table_of(block, path),
                               block.letters == "k" ? index_among(*blocks, path) : nullptr};
  }
  const auto has_n = [](const Block& block) { return block.letters == "n"; };
  const bool n_instead = std::any_of(blocks->begin(), blocks->end(), has_n);
  fail(path, "the file has no table of " + letter + (n_instead ? "; --input n reads its n" : ""));
}

}  // namespace pairfold::io::detail
