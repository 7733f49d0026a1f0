#include <pairfold/io/input_file.hpp>
#include <pairfold/io/named_arrays.hpp>
#include "io/formats.hpp"
#include "io/output/output_file.hpp"
#include "matio_handles.hpp"
#include "npy_header.hpp"

#include <cerrno>
#include <cstring>
#include <new>

namespace pairfold::io {
namespace {

using detail::MatioFile;
using detail::MatioVariable;

/// Read with its axes reversed, an array in C order is one in Fortran's.
std::vector<double> column_major(const std::vector<double>& values,
                                 const std::vector<std::size_t>& shape) {
  if (values.empty()) return {};
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()),
                               values.size() * sizeof(double));
  return detail::decode_array({"=f8", true, {shape.rbegin(), shape.rend()}}, bytes, {}).values;
}

/// Text that is not UTF-8 is taken as Latin-1.
std::u16string in_utf16(const std::string& text) {
  try {
    return std::filesystem::u8path(text).u16string();
  } catch (const std::filesystem::filesystem_error&) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(text.data());
    return {bytes, bytes + text.size()};
  }
}

struct TextVariables {
  std::vector<TextColumn> columns;
  std::size_t rows = 0;
};

bool write_cells(mat_t* file, const TextColumn& column, std::size_t rows) {
  std::size_t shape[] = {rows, 1};
  const MatioVariable cells(
      Mat_VarCreate(column.name.c_str(), MAT_C_CELL, MAT_T_CELL, 2, shape, nullptr, 0));
  for (std::size_t row = 0; cells && row < rows; ++row) {
    std::u16string text = in_utf16(column.cell(row));
    std::size_t size[] = {1, text.size()};
    matvar_t* const cell = Mat_VarCreate(nullptr, MAT_C_CHAR, MAT_T_UTF16, 2, size, text.data(), 0);
    if (cell == nullptr) return false;
    Mat_VarSetCell(cells.get(), static_cast<int>(row), cell);
  }
  return cells && Mat_VarWrite(file, cells.get(), MAT_COMPRESSION_NONE) == 0;
}

/// The texts come first, so that finding the numbers again shows that they were written too.
bool write_variables(const std::filesystem::path& path, const std::vector<NamedArray>& variables,
                     const TextVariables& texts) {
  const MatioFile file(Mat_CreateVer(path.c_str(), nullptr, MAT_FT_MAT5));
  if (!file) return false;
  for (const TextColumn& column : texts.columns) {
    if (!write_cells(file.get(), column, texts.rows)) return false;
  }
  for (const auto& [name, array] : variables) {
    std::vector<std::size_t> shape = array.value().shape;
    std::vector<double> real = column_major(array->values, shape);
    std::vector<double> imaginary = column_major(array->imaginary, shape);
    if (shape.size() < 2) shape.resize(2, 1);
    mat_complex_split_t parts{real.data(), imaginary.data()};
    const MatioVariable variable(
        Mat_VarCreate(name.c_str(), MAT_C_DOUBLE, MAT_T_DOUBLE, static_cast<int>(shape.size()),
                      shape.data(), imaginary.empty() ? parts.Re : &parts,
                      MAT_F_DONT_COPY_DATA | (imaginary.empty() ? 0 : MAT_F_COMPLEX)));
    if (!variable || Mat_VarWrite(file.get(), variable.get(), MAT_COMPRESSION_NONE) != 0)
      return false;
  }
  return true;
}

bool holds_variables(const std::filesystem::path& path, const std::vector<NamedArray>& variables,
                     std::size_t skipped) {
  const MatioFile file(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
  if (!file) return false;
  for (; skipped > 0; --skipped) {
    if (!MatioVariable(Mat_VarReadNextInfo(file.get()))) return false;
  }
  for (const NamedArray& wanted : variables) {
    const NpyArray& array = *wanted.array;
    const std::size_t bytes = array.values.size() * sizeof(double);
    const MatioVariable variable(Mat_VarReadNext(file.get()));
    if (!variable || variable->nbytes != bytes) return false;
    if (bytes == 0) continue;
    const auto same = [&](const void* part, const std::vector<double>& values) {
      return part != nullptr &&
             std::memcmp(part, column_major(values, array.shape).data(), bytes) == 0;
    };
    const auto* parts = static_cast<const mat_complex_split_t*>(variable->data);
    if (array.imaginary.empty()
            ? !same(variable->data, array.values)
            : variable->isComplex == 0 || parts == nullptr || !same(parts->Re, array.values) ||
                  !same(parts->Im, array.imaginary)) {
      return false;
    }
  }
  return true;
}

void fill_checked(detail::OutputFile& file, const std::filesystem::path& path,
                  const std::vector<NamedArray>& variables, const TextVariables& texts) {
  for (const auto& [name, array] : variables) {
    detail::check_mat_size(path, name, array.value().values.size() + array->imaginary.size());
  }
  // Left alone, matio adds lines of its own to the error below.
  Mat_LogInitFunc("pairfold", [](int /*level*/, char* /*message*/) {});
  errno = 0;
  const bool written = write_variables(file.temporary_path(), variables, texts);
  const int cause = errno;
  // matio does not check its writes, so a full disk shows only on reading back.
  if (!written || !holds_variables(file.temporary_path(), variables, texts.columns.size())) {
    if (errno == ENOMEM) throw std::bad_alloc();
    fail(path, std::string("cannot write the file: ") + std::strerror(cause != 0 ? cause : EIO));
  }
}

void write_checked(const std::filesystem::path& path, const std::vector<NamedArray>& variables,
                   const TextVariables& texts) {
  detail::OutputFile file(path);
  fill_checked(file, path, variables, texts);
  file.commit();
}

}  // namespace

void detail::check_mat_size(const std::filesystem::path& path, const std::string& name,
                            std::size_t doubles) {
  if (doubles < std::size_t{1} << 28) return;
  fail(path, name + " is over the format's limit of 2 GiB; write a .npy file");
}

void detail::fill_mat(OutputFile& file, const std::filesystem::path& path,
                      const std::vector<NamedArray>& variables) {
  fill_checked(file, path, variables, {});
}

void write_mat(const std::filesystem::path& path, const std::vector<NamedArray>& variables) {
  write_checked(path, variables, {});
}

void detail::write_mat(const std::filesystem::path& path, const Table& table,
                       const std::vector<std::string>& names,
                       const std::vector<TextColumn>& texts) {
  std::vector<NamedArray> columns;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    columns.push_back(
        {names.at(column), NpyArray{{table.rows()}, table.select({column}).values(), {}}});
  }
  write_checked(path, columns, {texts, table.rows()});
}

}  // namespace pairfold::io
