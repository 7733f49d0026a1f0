#include "mat_hdf5.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>
#include "hdf5_objects.hpp"
#include "npy_header.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <utility>

namespace pairfold::io::detail {
namespace {

bool has_attribute(hid_t object, const char* name) { return H5Aexists(object, name) > 0; }
std::string matlab_class(hid_t object) { return text_attribute(object, "MATLAB_class"); }

/// In an array of structs, each field is references without a class.
bool is_field_of_many(hid_t object) {
  return type_of(object) == H5T_REFERENCE && matlab_class(object).empty();
}

bool holds_numbers(hid_t object) {
  const std::string name = matlab_class(object);
  const H5T_class_t type = type_of(object);
  return (type == H5T_INTEGER || type == H5T_FLOAT || type == H5T_COMPOUND) &&
         is_one_of(name, {"", "double", "single", "logical", "int8", "uint8", "int16", "uint16",
                          "int32", "uint32", "int64", "uint64", "canonical empty"});
}

bool is_struct(hid_t object) {
  return is_group(object) && is_one_of(matlab_class(object), {"", "struct"});
}

class Hdf5File {
 public:
  explicit Hdf5File(const std::filesystem::path& path)
      : path_(path), file_(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT)) {
    require(H5Fget_filesize(file_, &bytes_) >= 0);
  }

  /// Without #refs# and #subsystem#, which hold the parts of other variables.
  std::vector<std::string> variables() const {
    std::vector<std::string> names = members(file_);
    const auto is_inner = [](const std::string& name) { return starts_with(name, "#"); };
    names.erase(std::remove_if(names.begin(), names.end(), is_inner), names.end());
    return names;
  }

  void require_variable(const std::string& name) const {
    const std::vector<std::string> names = variables();
    if (std::find(names.begin(), names.end(), name) == names.end()) {
      fail(path_, "there is no variable " + in_quotes(name));
    }
  }

  Handle variable(const std::string& name) {
    require_variable(name);
    return checked(name);
  }

  std::unique_ptr<StoredArray> stored_array(const std::string& name,
                                            std::optional<std::size_t> cell) {
    require_variable(name);
    Handle whole = open(file_, name);
    const std::vector<hobj_ref_t> cells = references_in(whole);
    if (cell.value_or(0) >= std::max<std::size_t>(cells.size(), 1)) return {};
    Handle object = cell && !cells.empty() ? follow(cells[*cell]) : std::move(whole);
    if (!holds_numbers(object) || has_attribute(object, "MATLAB_empty")) return {};
    return array_in_dataset(std::move(object), path_, in_quotes(name));
  }

  MatStruct values(const std::set<std::string>& names) {
    MatStruct found;
    for (const std::string& name : variables()) {
      if (names.count(name) > 0) found[name] = value_of(open(file_, name), names, 1);
    }
    return found;
  }

  Handle checked(const std::string& name) {
    Handle object = open(file_, name);
    check_nesting(object, name, 1);
    return object;
  }

  Handle open(hid_t group, const std::string& name) const {
    Handle object(H5Oopen(group, name.c_str(), H5P_DEFAULT));
    require(object >= 0);
    return object;
  }

  /// Links that lead by name, perhaps to another file, are not MATLAB's.
  std::vector<std::string> members(hid_t group) const {
    auto names = hard_links_of(group);
    require(names.has_value());
    return std::move(*names);
  }

  /// In MATLAB's order, which is the reverse of HDF5's. An empty array holds only its shape.
  Shape shape_of(hid_t dataset) const {
    Shape shape = stored_shape(dataset);
    if (!has_attribute(dataset, "MATLAB_empty")) return shape;
    require(count_elements(shape, path_) <= max_rank);
    std::vector<std::uint64_t> extents(count_elements(shape, path_));
    read(dataset, H5T_NATIVE_UINT64, extents.data());
    const bool empty = std::count(extents.begin(), extents.end(), 0) > 0;
    return empty ? Shape(extents.begin(), extents.end()) : Shape{0, 0};
  }

  std::optional<NpyArray> numbers_of(hid_t object) {
    if (!holds_numbers(object)) return {};
    const Shape shape = shape_of(object);
    std::vector<double> part(claim(shape));
    if (part.empty()) return NpyArray{shape, {}, {}};
    const auto read_part = [&](hid_t type) {
      read(object, type, part.data());
      const auto* const bytes = reinterpret_cast<const char*>(part.data());
      return decode_array({"=f8", true, shape}, {bytes, part.size() * sizeof(double)}, path_)
          .values;
    };
    if (type_of(object) != H5T_COMPOUND) return NpyArray{shape, read_part(H5T_NATIVE_DOUBLE), {}};

    const auto read_member = [&](const char* name) {
      const Handle type(H5Tcreate(H5T_COMPOUND, sizeof(double)));
      H5Tinsert(type, name, 0, H5T_NATIVE_DOUBLE);
      return read_part(type);
    };
    // The second pair is h5py's.
    const Handle stored(H5Dget_type(object));
    for (const auto& [real, imaginary] : {std::pair("real", "imag"), std::pair("r", "i")}) {
      if (H5Tget_member_index(stored, real) < 0 || H5Tget_member_index(stored, imaginary) < 0) {
        continue;
      }
      return NpyArray{shape, read_member(real), read_member(imaginary)};
    }
    return {};
  }

  /// A Python list of numbers, which hdf5storage writes as a cell.
  std::optional<NpyArray> list_in(hid_t object) {
    if (matlab_class(object) != "cell" || !has_attribute(object, "Python.Type")) return {};
    NpyArray list;
    for (const hobj_ref_t reference : references_in(object)) {
      const auto item = numbers_of(follow(reference));
      if (!item || item->values.size() != 1 || !item->imaginary.empty()) return {};
      list.values.push_back(item->values[0]);
    }
    list.shape = {1, list.values.size()};
    return list;
  }

  std::optional<NpyArray> only_item_in(hid_t object) {
    const std::vector<hobj_ref_t> references = references_in(object);
    require(references.size() == 1);
    return numbers_of(follow(references[0]));
  }

 private:
  MatValue value_of(hid_t object, const std::set<std::string>& names, std::size_t depth) {
    // Many references may lead to one object, and each visit takes time.
    require(++visits_ <= bytes_);
    MatValue value;
    if (auto numbers = numbers_of(object)) {
      value.numbers = std::move(*numbers);
    } else if (matlab_class(object) == "char" && type_of(object) == H5T_INTEGER) {
      std::vector<std::uint16_t> letters(claim(shape_of(object)));
      if (!letters.empty()) read(object, H5T_NATIVE_UINT16, letters.data());
      value.text.assign(letters.begin(), letters.end());
    } else if (is_struct(object) && depth < deepest_mat_value) {
      value.structs.resize(1);
      for (const std::string& name : members(object)) {
        if (names.count(name) == 0) continue;
        const Handle field = open(object, name);
        if (!is_field_of_many(field)) {
          value.structs[0][name] = value_of(field, names, depth + 1);
          continue;
        }
        std::size_t index = 0;
        for (const hobj_ref_t item : references_in(field)) {
          if (index == value.structs.size()) value.structs.emplace_back();
          value.structs[index++][name] = value_of(follow(item), names, depth + 1);
        }
      }
    }
    return value;
  }

  void require(bool satisfied) const {
    if (!satisfied) fail(path_, "this MATLAB file is damaged");
  }

  Shape stored_shape(hid_t dataset) const {
    const Handle space(H5Dget_space(dataset));
    std::array<hsize_t, H5S_MAX_RANK> extents{};
    const int rank = H5Sget_simple_extent_dims(space, extents.data(), nullptr);
    require(rank >= 0 && H5Sget_simple_extent_type(space) != H5S_NULL);
    Shape shape(extents.rend() - rank, extents.rend());
    if (shape.size() < 2) shape.resize(2, 1);
    return shape;
  }

  /// HDF5 fills in whatever a file leaves out, so all that is read counts against the file's size.
  std::size_t claim(const Shape& shape) {
    const std::size_t count = count_elements(shape, path_);
    check_expansion(claimed_ += count, bytes_, path_);
    if (claimed_ > max_values) {
      fail(path_, "the variable is over the limit of " + counted(max_values, "value"));
    }
    return count;
  }

  void read(hid_t dataset, hid_t type, void* values) const {
    const Handle settings(H5Dget_create_plist(dataset));
    require(H5Pget_external_count(settings) == 0 && H5Pget_layout(settings) != H5D_VIRTUAL);
    require(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
  }

  std::vector<hobj_ref_t> references_in(hid_t object) {
    if (type_of(object) != H5T_REFERENCE) return {};
    std::vector<hobj_ref_t> references(claim(stored_shape(object)));
    if (!references.empty()) read(object, H5T_STD_REF_OBJ, references.data());
    return references;
  }

  Handle follow(hobj_ref_t reference) const {
    Handle object(H5Rdereference2(file_, H5P_DEFAULT, H5R_OBJECT, &reference));
    require(object >= 0);
    return object;
  }

  void check_nesting(hid_t object, const std::string& name, std::size_t depth) {
    if (!is_group(object) && type_of(object) != H5T_REFERENCE) return;
    if (depth > max_nesting) {
      fail(path_,
           in_quotes(name) + " is nested over the limit of " + counted(max_nesting, "level"));
    }
    hobj_ref_t address{};
    require(H5Rcreate(&address, object, ".", H5R_OBJECT, -1) >= 0);
    const auto [state, is_new] = finished_.emplace(address, false);
    if (!is_new && !state->second) fail(path_, in_quotes(name) + " is damaged: it holds itself");
    if (!is_new) return;
    if (is_group(object)) {
      for (const std::string& member : members(object)) {
        check_nesting(open(object, member), name, depth + 1);
      }
    }
    for (const hobj_ref_t reference : references_in(object)) {
      if (reference != 0) check_nesting(follow(reference), name, depth + 1);
    }
    state->second = true;
  }

  const std::filesystem::path& path_;
  Silence silence_;
  Handle file_;
  hsize_t bytes_ = 0;
  std::size_t claimed_ = 0;
  std::size_t visits_ = 0;
  std::map<hobj_ref_t, bool> finished_;
};

}  // namespace

std::vector<MatVariable> list_hdf5_mat(const std::filesystem::path& path) {
  Hdf5File file(path);
  std::vector<MatVariable> variables;
  for (const std::string& name : file.variables()) {
    const Handle object = file.checked(name);
    if (holds_numbers(object)) {
      variables.push_back({name, MatVariable::Kind::numbers, file.shape_of(object)});
    } else {
      const auto kind = is_struct(object) ? MatVariable::Kind::structure : MatVariable::Kind::other;
      variables.push_back({name, kind, {1, 1}});
    }
  }
  return variables;
}

std::vector<std::string> list_hdf5_names(const std::filesystem::path& path) {
  return Hdf5File(path).variables();
}

MatStruct read_hdf5_values(const std::filesystem::path& path, const std::set<std::string>& names) {
  return Hdf5File(path).values(names);
}

std::unique_ptr<StoredArray> open_hdf5_array(const std::filesystem::path& path,
                                             const std::string& name,
                                             std::optional<std::size_t> cell) {
  return Hdf5File(path).stored_array(name, cell);
}

std::optional<NpyArray> read_hdf5_array(const std::filesystem::path& path,
                                        const std::string& name) {
  Hdf5File file(path);
  return file.numbers_of(file.variable(name));
}

std::optional<std::vector<NamedArray>> read_hdf5_struct(const std::filesystem::path& path,
                                                        const std::string& name) {
  Hdf5File file(path);
  const Handle group = file.variable(name);
  if (!is_struct(group)) return {};
  std::vector<NamedArray> fields;
  for (const std::string& member : file.members(group)) {
    const Handle field = file.open(group, member);
    if (is_field_of_many(field)) {
      if (count_elements(file.shape_of(field), path) != 1) return {};
      fields.push_back({member, file.only_item_in(field)});
    } else {
      auto numbers = file.numbers_of(field);
      fields.push_back({member, numbers ? std::move(numbers) : file.list_in(field)});
    }
  }
  return fields;
}

}  // namespace pairfold::io::detail
