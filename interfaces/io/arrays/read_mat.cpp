#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/text.hpp>
#include "flat_array.hpp"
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

const std::map<std::uint32_t, std::string> stored_types{
    {MAT_T_DOUBLE, "f8"}, {MAT_T_SINGLE, "f4"}, {MAT_T_INT8, "i1"},  {MAT_T_UINT8, "u1"},
    {MAT_T_INT16, "i2"},  {MAT_T_UINT16, "u2"}, {MAT_T_INT32, "i4"}, {MAT_T_UINT32, "u4"},
    {MAT_T_INT64, "i8"},  {MAT_T_UINT64, "u8"}};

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

  MatioVariable read(const std::string& name) {
    MatioVariable description = next_description();
    std::size_t index = 0;
    for (; description && (description->name == nullptr || description->name != name); ++index) {
      description = next_description();
    }
    if (!description) fail(path_, "there is no variable " + in_quotes(name));
    load(*description, index);
    return description;
  }

  /// In one pass, since matio unpacks a whole cell array to describe it.
  MatStruct values(const std::set<std::string>& names) {
    MatStruct found;
    for (std::size_t index = 0; const MatioVariable variable = next_description(); ++index) {
      if (variable->name == nullptr || names.count(variable->name) == 0) continue;
      load(*variable, index);
      found[variable->name] = value_of(*variable, names, 1);
    }
    return found;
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
  /// Its size is checked before its values are read.
  void load(matvar_t& variable, std::size_t index) {
    const std::string name = variable.name;
    check_count(name, count_values(variable));
    const bool sound = index >= layout_.blocks.size() ||
                       detail::MatStream(path_, layout_.blocks[index]).unpacks_whole();
    errno = 0;
    const bool loaded = sound && Mat_VarReadDataAll(file_.get(), &variable) == 0;
    if ((!loaded || variable.data == nullptr) && errno == ENOMEM) throw std::bad_alloc();
    if (!loaded) fail(path_, "the variable " + in_quotes(name) + " is damaged");
  }

  MatValue value_of(matvar_t& variable, const std::set<std::string>& names, std::size_t depth) {
    MatValue value;
    if (auto numbers = numbers_of(variable)) {
      value.numbers = std::move(*numbers);
    } else if (variable.class_type == MAT_C_CHAR && variable.data != nullptr) {
      // The words that are looked for are ASCII, which wider encodings only pad with zeros.
      const auto* const bytes = static_cast<const char*>(variable.data);
      std::remove_copy(bytes, bytes + variable.nbytes, std::back_inserter(value.text), '\0');
    } else if (variable.class_type == MAT_C_STRUCT && depth < detail::deepest_mat_value) {
      const unsigned fields = Mat_VarGetNumberOfFields(&variable);
      char* const* const known = Mat_VarGetStructFieldnames(&variable);
      if (fields == 0 || known == nullptr || variable.data == nullptr) return value;
      value.structs.resize(detail::count_elements(shape_of(variable), path_));
      for (unsigned f = 0; f < fields; ++f) {
        if (known[f] == nullptr || names.count(known[f]) == 0) continue;
        for (std::size_t k = 0; k < value.structs.size(); ++k) {
          matvar_t* const field = Mat_VarGetStructFieldByIndex(&variable, f, k);
          if (field != nullptr) value.structs[k][known[f]] = value_of(*field, names, depth + 1);
        }
      }
    }
    return value;
  }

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

/// Not through matio, which would unpack from the variable's start for each part.
std::unique_ptr<StoredArray> array_at(const std::filesystem::path& path,
                                      const detail::MatNumbers& found) {
  // Only the checksum at its end shows all damage to a compressed variable.
  if (!detail::MatStream(path, found.block).unpacks_whole()) {
    fail(path, "the variable " + in_quotes(found.name) + " is damaged");
  }
  const std::string& name = number_types.at(static_cast<matio_classes>(found.number_class));
  const SampleType type = detail::sample_type_for(name[1] != 'f', name[1] == 'i', name[2] - '0');
  std::vector<std::unique_ptr<StoredArray>> parts;
  for (const auto& [code, start] : found.parts) {
    if (stored_types.count(code) == 0) return {};
    const auto stream = std::make_shared<detail::MatStream>(path, found.block);
    parts.push_back(detail::flat_array(
        {(found.block.little_endian ? '<' : '>') + stored_types.at(code), true, found.shape, start},
        [stream](auto... request) { return stream->read(request...); }, path));
    parts.back()->type = std::max(parts.back()->type, type);
  }
  return parts.size() == 1 ? std::move(parts[0])
                           : complex_of(std::move(parts[0]), std::move(parts[1]));
}

}  // namespace

std::unique_ptr<StoredArray> open_mat_array(const std::filesystem::path& path,
                                            const std::string& name,
                                            std::optional<std::size_t> cell) {
  const detail::MatLayout layout = detail::check_mat_layout(path);
  auto array = layout.is_hdf5 ? detail::open_hdf5_array(path, name, cell) : nullptr;
  for (const detail::MatNumbers& found : layout.arrays) {
    const bool is_it = found.cell == cell || (!found.cell && cell == std::size_t{0});
    if (!array && found.name == name && is_it) array = array_at(path, found);
  }
  if (!array) {
    const std::vector<std::string> names = list_mat_names(path);
    if (std::count(names.begin(), names.end(), name) == 0) {
      fail(path, "there is no variable " + in_quotes(name));
    }
    fail(path, (cell ? "cell " + std::to_string(*cell + 1) + " of " : "the variable ") +
                   in_quotes(name) + " is not a full array of numbers");
  }
  array->column_major = true;
  return array;
}

std::vector<std::string> list_mat_names(const std::filesystem::path& path) {
  detail::MatLayout layout = detail::check_mat_layout(path);
  return layout.is_hdf5 ? detail::list_hdf5_names(path) : std::move(layout.names);
}

MatStruct read_mat_values(const std::filesystem::path& path, const std::set<std::string>& names) {
  const detail::MatLayout layout = detail::check_mat_layout(path);
  return layout.is_hdf5 ? detail::read_hdf5_values(path, names)
                        : MatReader(path, layout).values(names);
}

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
