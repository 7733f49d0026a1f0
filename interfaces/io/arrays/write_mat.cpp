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

bool write_variables(const std::filesystem::path& path, const std::vector<NamedArray>& variables) {
  const MatioFile file(Mat_CreateVer(path.c_str(), nullptr, MAT_FT_MAT5));
  if (!file) return false;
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

bool holds_variables(const std::filesystem::path& path, const std::vector<NamedArray>& variables) {
  const MatioFile file(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
  if (!file) return false;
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

}  // namespace

void write_mat(const std::filesystem::path& path, const std::vector<NamedArray>& variables) {
  for (const auto& [name, array] : variables) {
    if (array.value().values.size() + array->imaginary.size() < std::size_t{1} << 28) continue;
    fail(path, name + " is over the format's limit of 2 GiB; write a .npy file");
  }
  // Left alone, matio adds lines of its own to the error below.
  Mat_LogInitFunc("pairfold", [](int /*level*/, char* /*message*/) {});
  detail::OutputFile file(path);
  errno = 0;
  const bool written = write_variables(file.temporary_path(), variables);
  const int cause = errno;
  // matio does not check its writes, so a full disk shows only on reading back.
  if (!written || !holds_variables(file.temporary_path(), variables)) {
    if (errno == ENOMEM) throw std::bad_alloc();
    fail(path, std::string("cannot write the file: ") + std::strerror(cause != 0 ? cause : EIO));
  }
  file.commit();
}

void detail::write_mat(const std::filesystem::path& path, const Table& table,
                       const std::vector<std::string>& names) {
  std::vector<NamedArray> columns;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    columns.push_back(
        {names.at(column), NpyArray{{table.rows()}, table.select({column}).values(), {}}});
  }
  io::write_mat(path, columns);
}

}  // namespace pairfold::io
