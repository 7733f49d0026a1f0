#include <pairfold/io/detail/formats.hpp>
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/output_file.hpp>

#include <matio.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

namespace pairfold::io::detail {
namespace {

struct MatioDeleter {
  void operator()(mat_t* file) const { Mat_Close(file); }
  void operator()(matvar_t* variable) const { Mat_VarFree(variable); }
};
using MatFile = std::unique_ptr<mat_t, MatioDeleter>;
using MatVariable = std::unique_ptr<matvar_t, MatioDeleter>;

std::vector<double> column_of(const Table& table, std::size_t column) {
  std::vector<double> values(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) values[row] = table(row, column);
  return values;
}

bool write_columns(const std::filesystem::path& path, const Table& table) {
  const MatFile file(Mat_CreateVer(path.c_str(), nullptr, MAT_FT_MAT5));
  if (!file) return false;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    std::vector<double> values = column_of(table, column);
    std::array<std::size_t, 2> shape = {values.size(), 1};
    const MatVariable variable(Mat_VarCreate(table.names()[column].c_str(), MAT_C_DOUBLE,
                                             MAT_T_DOUBLE, 2, shape.data(), values.data(),
                                             MAT_F_DONT_COPY_DATA));
    if (!variable || Mat_VarWrite(file.get(), variable.get(), MAT_COMPRESSION_NONE) != 0)
      return false;
  }
  return true;
}

bool holds_columns(const std::filesystem::path& path, const Table& table) {
  const MatFile file(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
  if (!file) return false;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const std::vector<double> values = column_of(table, column);
    const std::size_t bytes = values.size() * sizeof(double);
    const MatVariable variable(Mat_VarReadNext(file.get()));
    if (!variable || variable->nbytes != bytes) return false;
    if (bytes > 0 &&
        (variable->data == nullptr || std::memcmp(variable->data, values.data(), bytes) != 0)) {
      return false;
    }
  }
  return true;
}

}  // namespace

void write_mat(const std::filesystem::path& path, const Table& table) {
  // Left alone, matio adds lines of its own to the error below.
  Mat_LogInitFunc("pairfold", [](int /*level*/, char* /*message*/) {});
  OutputFile file(path);
  errno = 0;
  const bool written = write_columns(file.temporary_path(), table);
  const int cause = errno;
  // matio does not check its writes, so a full disk shows only on reading back.
  if (!written || !holds_columns(file.temporary_path(), table)) {
    fail(path, std::string("cannot write the file: ") + std::strerror(cause != 0 ? cause : EIO));
  }
  file.commit();
}

}  // namespace pairfold::io::detail
