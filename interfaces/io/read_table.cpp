#include <pairfold/io/table.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "formats.hpp"

#include <utility>

namespace pairfold::io {
namespace {

Table table_of(NpyArray array, const std::filesystem::path& path, detail::Holes holes) {
  const std::size_t rank = array.shape.size();
  if (rank != 1 && rank != 2) {
    fail(path, "the array has " + counted(rank, "dimension") + "; a table has 1 or 2");
  }
  if (array.values.empty()) fail(path, "the array is empty");
  if (!array.imaginary.empty()) fail(path, "the array is complex; a table is real");
  const std::size_t columns = rank == 2 ? array.shape[1] : 1;
  if (columns > max_line_bytes / 2) {
    fail(path, "the array has " + counted(columns, "column") + "; transpose it");
  }

  Table table(std::vector<std::string>(columns), std::move(array.values), {path, {}, {}});
  const std::vector<double>& values = table.values();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i]) || (holes == detail::Holes::kept && std::isnan(values[i])))
      continue;
    throw Error(table.where(i / columns) + ": in column " + std::to_string(i % columns + 1) + ", " +
                format_number(values[i]) + " is not a finite number");
  }
  return table;
}

}  // namespace

bool detail::is_npy(std::string_view bytes, const std::filesystem::path& path) {
  return starts_with(bytes, npy_magic) || lower_case(path.extension().string()) == ".npy";
}

Table detail::parse_npy_table(std::string_view bytes, const std::filesystem::path& path,
                              Holes holes) {
  return table_of(parse_npy(bytes, path), path, holes);
}

Table read_table(const std::filesystem::path& path) {
  std::string bytes = read_bytes(path);
  if (detail::is_npy(bytes, path)) return detail::parse_npy_table(bytes, path);
  const std::string text = decode_text(std::move(bytes), path);
  return detail::parse_text_table(detail::split_lines(text, path), path);
}

}  // namespace pairfold::io
