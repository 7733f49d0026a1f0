#pragma once

#include <pairfold/io/spectrum_labels.hpp>
#include <pairfold/io/table.hpp>
#include "io/columns.hpp"
#include "io/text/lines.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

namespace pairfold::io::detail {

/// x and the spectra that a header's labels choose. It may add a note. Throws Error.
Columns choose_spectrum_columns(const Table& table, std::optional<Quantity> wanted,
                                std::vector<std::string>& notes);

/// With no header and more than two columns, the first two need not be x and a spectrum.
void refuse_doubtful_columns(const Table& table, bool has_commas);

/// The columns among `among` whose labels name an axis.
Columns axis_columns(const Table& table, const Columns& among);

/// The column of n or eps1 that belongs with a column of k or eps2.
std::optional<std::size_t> real_part_beside(const Table& table, std::size_t column,
                                            Quantity imaginary);

/// One of the spectra in an instrument's file.
struct SpectrumBlock {
  std::string title;
  Table table;  ///< x and y, named by their units. A missing value is NaN.
};

bool is_jcamp(std::string_view text);
bool is_opus(std::string_view bytes);
bool is_spa(std::string_view bytes);
bool is_spc(std::string_view bytes);

// Each gives at least one block.
std::vector<SpectrumBlock> parse_jcamp(std::string_view text, const std::filesystem::path& path);
std::vector<SpectrumBlock> parse_opus(std::string_view bytes, const std::filesystem::path& path);
std::vector<SpectrumBlock> parse_spa(std::string_view bytes, const std::filesystem::path& path);
std::vector<SpectrumBlock> parse_spc(std::string_view bytes, const std::filesystem::path& path);

/// x and the blocks that `columns` names or numbers, or else those of the wanted quantity. Rows
/// with a missing value are left out.
Table join_blocks(const std::vector<SpectrumBlock>& blocks, const std::vector<std::string>& columns,
                  std::optional<Quantity> wanted, std::vector<std::string>& notes);

/// n at a wavelength in micrometres, or NaN outside its range.
using RealIndex = std::function<double(double)>;

struct RefractiveIndexPage {
  Table table;
  RealIndex n;  ///< Empty unless the page gives n apart from that table.
};

/// The table of n if that is wanted, and else of k, from a YAML or CSV file of
/// refractiveindex.info. Nothing if the lines are neither.
std::optional<RefractiveIndexPage> parse_refractive_index_page(const Lines& lines,
                                                               std::optional<Quantity> wanted,
                                                               const std::filesystem::path& path);

/// Straight lines through two columns of a table.
RealIndex interpolated(const Table& table, std::size_t x_column = 0, std::size_t column = 1);

/// n and k at a point in `unit`. Either may be empty.
struct Dispersion {
  RealIndex n;
  RealIndex k;
  Unit unit;
};

/// All that such a page says, be it only a formula.
std::optional<Dispersion> parse_page_dispersion(const Lines& lines,
                                                const std::filesystem::path& path);

/// n by one of that site's nine formulas, or NaN.
double dispersion_formula(int number, std::vector<double> coefficients, double um);

}  // namespace pairfold::io::detail
