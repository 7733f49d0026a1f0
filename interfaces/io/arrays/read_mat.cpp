#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/text.hpp>
#include "mat_hdf5.hpp"
#include "mat_layout.hpp"
#include "matio_handles.hpp"
#include "npy_header.hpp"

#include <cerrno>
#include <map>
#include <new>

namespace pairfold::io {
namespace {

using detail::MatioVariable;

/// As NumPy spells them.
const std::map<matio_classes, std::string> number_types{
    {MAT_C_DOUBLE, "=f8"}, {MAT_C_SINGLE, "=f4"}, {MAT_C_INT8, "=i1"},  {MAT_C_UINT8, "=u1"},
    {MAT_C_INT16, "=i2"},  {MAT_C_UINT16, "=u2"}, {MAT_C_INT32, "=i4"}, {MAT_C_UINT32, "=u4"},
    {MAT_C_INT64, "=i8"},  {MAT_C_UINT64, "=u8"}};

std::vector<std::size_t> shape_of(const matvar_t& variable) {
  if (variable.dims == nullptr) return {0, 0};
  return {variable.dims, variable.dims + variable.rank};
}

class MatReader {
 public:
  MatReader(const std::filesystem::path& path, const detail::MatLayout& layout)
      : path_(path), layout_(layout) {
    Mat_LogInitFunc("pairfold", [](int /*level*/, char* /*message*/) {});
    file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    if (!file_) fail(path, "this MATLAB file is damaged");
  }

  MatioVariable next_description() { return MatioVariable(Mat_VarReadNextInfo(file_.get())); }

  /// Its size is checked before its values are read.
  MatioVariable read(const std::string& name) {
    MatioVariable description = next_description();
    std::size_t index = 0;
    for (; description && (description->name == nullptr || description->name != name); ++index) {
      description = next_description();
    }
    if (!description) fail(path_, "there is no variable " + in_quotes(name));
    check_count(name, count_values(*description));
    const bool sound = index >= layout_.blocks.size() ||
                       detail::MatStream(path_, layout_.blocks[index]).unpacks_whole();
    errno = 0;
    MatioVariable variable(sound ? Mat_VarRead(file_.get(), name.c_str()) : nullptr);
    if ((!variable || variable->data == nullptr) && errno == ENOMEM) throw std::bad_alloc();
    if (!variable) fail(path_, "the variable " + in_quotes(name) + " is damaged");
    return variable;
  }

  std::optional<NpyArray> numbers_of(const matvar_t& variable) const {
    // A string or another object has no shape, but is not empty.
    if (variable.class_type == MAT_C_OPAQUE) return {};
    const auto type = number_types.find(variable.class_type);
    const detail::NpyHeader header{type == number_types.end() ? "" : type->second, true,
                                   shape_of(variable)};
    if (detail::count_elements(header.shape, path_) == 0) return NpyArray{header.shape, {}, {}};
    if (header.type.empty() || variable.data == nullptr) return {};
    const auto decode = [&](const void* data) {
      return detail::decode_array(header, {static_cast<const char*>(data), variable.nbytes}, path_);
    };
    if (variable.isComplex == 0) return decode(variable.data);
    const auto& parts = *static_cast<const mat_complex_split_t*>(variable.data);
    NpyArray array = decode(parts.Re);
    array.imaginary = decode(parts.Im).values;
    return array;
  }

 private:
  void check_count(const std::string& name, std::size_t count) const {
    if (count > max_values) {
      fail(path_, in_quotes(name) + " is over the limit of " + counted(max_values, "value"));
    }
  }

  std::size_t count_values(const matvar_t& variable) const {
    std::size_t count = detail::count_elements(shape_of(variable), path_);
    if (variable.class_type != MAT_C_STRUCT && variable.class_type != MAT_C_CELL) return count;
    const auto* const members = static_cast<matvar_t* const*>(variable.data);
    for (std::size_t i = 0; members != nullptr && i < variable.nbytes / sizeof(void*); ++i) {
      if (members[i] != nullptr) count += count_values(*members[i]);
    }
    return count;
  }

  const std::filesystem::path& path_;
  const detail::MatLayout& layout_;
  detail::MatioFile file_;
};

std::optional<std::vector<NamedArray>> fields_of(const std::filesystem::path& path,
                                                 const detail::MatLayout& layout,
                                                 const std::string& name) {
  MatReader reader(path, layout);
  const MatioVariable variable = reader.read(name);
  if (variable->class_type != MAT_C_STRUCT ||
      detail::count_elements(shape_of(*variable), path) != 1) {
    return {};
  }
  std::vector<NamedArray> fields;
  char* const* const names = Mat_VarGetStructFieldnames(variable.get());
  for (unsigned i = 0; i < Mat_VarGetNumberOfFields(variable.get()); ++i) {
    const matvar_t* const field = Mat_VarGetStructFieldByIndex(variable.get(), i, 0);
    if (field != nullptr && names != nullptr && names[i] != nullptr)
      fields.push_back({names[i], reader.numbers_of(*field)});
  }
  return fields;
}

std::optional<NpyArray> array_of(const std::filesystem::path& path, const detail::MatLayout& layout,
                                 const std::string& name) {
  MatReader reader(path, layout);
  return reader.numbers_of(*reader.read(name));
}

}  // namespace

std::vector<MatVariable> list_mat(const std::filesystem::path& path) {
  const detail::MatLayout layout = detail::check_mat_layout(path);
  if (layout.is_hdf5) return detail::list_hdf5_mat(path);
  MatReader reader(path, layout);
  std::vector<MatVariable> variables;
  while (const MatioVariable found = reader.next_description()) {
    // The one without a name holds what function handles and objects need.
    if (found->name == nullptr || *found->name == '\0') continue;
    MatVariable& variable = variables.emplace_back();
    variable.name = found->name;
    variable.shape = shape_of(*found);
    if (number_types.count(found->class_type) == 1) variable.kind = MatVariable::Kind::numbers;
    if (found->class_type == MAT_C_STRUCT) variable.kind = MatVariable::Kind::structure;
  }
  return variables;
}

NpyArray read_mat_array(const std::filesystem::path& path, const std::string& name) {
  const detail::MatLayout layout = detail::check_mat_layout(path);
  auto array = layout.is_hdf5 ? detail::read_hdf5_array(path, name) : array_of(path, layout, name);
  if (!array) fail(path, "the variable " + in_quotes(name) + " is not a full array of numbers");
  return std::move(*array);
}

std::vector<NamedArray> read_mat_struct(const std::filesystem::path& path,
                                        const std::string& name) {
  const detail::MatLayout layout = detail::check_mat_layout(path);
  auto fields =
      layout.is_hdf5 ? detail::read_hdf5_struct(path, name) : fields_of(path, layout, name);
  if (!fields) fail(path, "the variable " + in_quotes(name) + " is not one struct");
  return std::move(*fields);
}

}  // namespace pairfold::io
