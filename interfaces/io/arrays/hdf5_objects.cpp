#include "hdf5_objects.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>
#include "flat_array.hpp"

#include <array>
#include <cstdlib>

namespace pairfold::io::detail {
namespace {

hid_t native_type(SampleType type) {
  if (type == SampleType::int16) return H5T_NATIVE_INT16;
  return type == SampleType::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

/// HDF5 believes what a type says of its bits, and reads past the numbers if that is wrong.
std::optional<SampleType> sample_type_of(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  const std::size_t bytes = H5Tget_size(type);
  if ((kind != H5T_INTEGER && kind != H5T_FLOAT) || bytes == 0 || bytes > 16 ||
      H5Tget_offset(type) != 0 || H5Tget_precision(type) > 8 * bytes) {
    return {};
  }
  if (kind == H5T_INTEGER) {
    if (H5Tget_precision(type) != 8 * bytes) return {};
    return sample_type_for(true, H5Tget_sign(type) == H5T_SGN_2, bytes);
  }
  std::size_t sign = 0, exponent = 0, exponent_bits = 0, mantissa = 0, mantissa_bits = 0;
  H5Tget_fields(type, &sign, &exponent, &exponent_bits, &mantissa, &mantissa_bits);
  if (sign >= 8 * bytes || exponent + exponent_bits != sign || mantissa != 0 ||
      mantissa_bits != exponent || exponent_bits > 15) {
    return {};
  }
  return sample_type_for(false, true, bytes);
}

class DatasetArray : public StoredArray {
 public:
  DatasetArray(Handle dataset, std::filesystem::path path, std::string name)
      : dataset_(std::move(dataset)), path_(std::move(path)), name_(std::move(name)) {}

  /// Says whether it holds numbers.
  bool find_type() {
    const Handle stored(H5Dget_type(dataset_));
    std::optional<SampleType> found = sample_type_of(stored);
    // MATLAB's names for the parts of a complex number, and h5py's.
    for (const auto& names : {std::array{"real", "imag"}, std::array{"r", "i"}}) {
      if (found || H5Tget_class(stored) != H5T_COMPOUND) break;
      const auto real = type_of_part(stored, names[0]);
      const auto imaginary = type_of_part(stored, names[1]);
      if (!real || !imaginary) continue;
      found = std::max(real, imaginary);
      parts_ = names;
      is_complex = true;
    }
    type = found.value_or(type);
    return found.has_value();
  }

  /// HDF5 fills in whatever a file leaves out, so the shape counts against the file's size.
  void find_shape() {
    const Handle space(H5Dget_space(dataset_));
    Extents extents{};
    const int rank = H5Sget_simple_extent_dims(space, extents.data(), nullptr);
    require(rank >= 0 && H5Fget_filesize(Handle(H5Iget_file_id(dataset_)), &file_bytes_) >= 0);
    shape.assign(extents.begin(), extents.begin() + rank);
    if (H5Sget_simple_extent_type(space) == H5S_NULL) shape = {0};
    values_ = values_in(shape);
    check_expansion(values_, file_bytes_, path_);
  }

  void check_storage() const {
    const Handle settings(H5Dget_create_plist(dataset_));
    const H5D_layout_t layout = H5Pget_layout(settings);
    require(layout >= 0);
    if (H5Pget_external_count(settings) != 0 || layout == H5D_VIRTUAL) {
      fail(path_, name_ + " keeps its values in another file, which is not read");
    }
    if (values_ == 0) return;
    const hsize_t stored_bytes = H5Dget_storage_size(dataset_);
    if (stored_bytes == 0) fail(path_, "the values of " + name_ + " were never written");
    const std::size_t width = H5Tget_size(Handle(H5Dget_type(dataset_)));
    if (layout != H5D_CHUNKED) return require(stored_bytes >= values_ * width);

    Extents chunk{};
    require(H5Pget_chunk(settings, chunk.size(), chunk.data()) == static_cast<int>(shape.size()));
    const std::size_t chunk_values = values_in({chunk.begin(), chunk.begin() + shape.size()});
    require(chunk_values > 0);
    check_expansion(chunk_values, file_bytes_, path_);
    std::size_t chunks = 1;
    for (std::size_t k = 0; k < shape.size(); ++k) chunks *= (shape[k] + chunk[k] - 1) / chunk[k];
    hsize_t written = 0;
    require(H5Dget_num_chunks(dataset_, Handle(H5Dget_space(dataset_)), &written) >= 0);
    if (written < chunks) fail(path_, "some values of " + name_ + " were never written");
    for (int k = 0; k < H5Pget_nfilters(settings); ++k) check_filter(settings, k);
  }

  void read(const Shape& start, const Shape& count, SampleType as, void* values) override {
    if (values_in(count) == 0) return;
    const Silence silence;
    const std::vector<hsize_t> first(start.begin(), start.end());
    const std::vector<hsize_t> extents(count.begin(), count.end());
    const Handle in_file(H5Dget_space(dataset_));
    const Handle in_memory(count.empty() ? H5Screate(H5S_SCALAR)
                                         : H5Screate_simple(count.size(), extents.data(), nullptr));
    require(count.empty() || H5Sselect_hyperslab(in_file, H5S_SELECT_SET, first.data(), nullptr,
                                                 extents.data(), nullptr) >= 0);
    const Handle wanted(is_complex ? H5Tcreate(H5T_COMPOUND, 2 * bytes_of(as))
                                   : H5Tcopy(native_type(as)));
    for (int p = 0; is_complex && p < 2; ++p) {
      H5Tinsert(wanted, parts_.at(p), p * bytes_of(as), native_type(as));
    }
    require(H5Dread(dataset_, wanted, in_memory, in_file, H5P_DEFAULT, values) >= 0);
  }

 private:
  using Extents = std::array<hsize_t, H5S_MAX_RANK>;

  void require(bool satisfied) const {
    if (!satisfied) fail(path_, name_ + " is damaged");
  }

  std::size_t values_in(const Shape& extents) const {
    double values = 1;
    for (const std::size_t extent : extents) values *= static_cast<double>(extent);
    require(values < 1e15);
    return static_cast<std::size_t>(values);
  }

  static std::optional<SampleType> type_of_part(hid_t compound, const char* name) {
    const int index = H5Tget_member_index(compound, name);
    if (index < 0) return {};
    const Handle part(H5Tget_member_type(compound, index));
    const std::size_t bytes = H5Tget_size(compound);
    const bool fits =
        bytes <= 64 && H5Tget_member_offset(compound, index) + H5Tget_size(part) <= bytes;
    return fits ? sample_type_of(part) : std::nullopt;
  }

  void check_filter(hid_t settings, int index) const {
    std::array<char, 32> name{};
    const H5Z_filter_t filter = H5Pget_filter2(settings, index, nullptr, nullptr, nullptr,
                                               name.size(), name.data(), nullptr);
    require(filter >= 0);
    if (H5Zfilter_avail(filter) > 0) return;
    fail(path_, name_ + " is compressed with " + in_quotes(name.data()) + ", HDF5's filter " +
                    std::to_string(filter) +
                    ", which this build lacks; put its plugin on HDF5_PLUGIN_PATH, or use gzip");
  }

  Handle dataset_;
  std::filesystem::path path_;
  std::string name_;
  std::array<const char*, 2> parts_{};
  hsize_t file_bytes_ = 0;
  std::size_t values_ = 0;
};

}  // namespace

Silence::Silence() {
  H5Eget_auto2(H5E_DEFAULT, &printer_, &data_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  // At exit it would also list what it has leaked on a damaged file. Its own handler runs later.
  [[maybe_unused]] static const int registered =
      std::atexit([] { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); });
}

std::string text_attribute(hid_t object, const char* name) {
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING ||
      H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
    return {};
  }
  if (H5Tis_variable_str(type) > 0) {
    char* text = nullptr;
    if (H5Aread(attribute, type, &text) < 0 || text == nullptr) return {};
    std::string copy = text;
    H5free_memory(text);
    return copy;
  }
  std::array<char, 256> text{};
  if (H5Tget_size(type) >= text.size() || H5Aread(attribute, type, text.data()) < 0) return "?";
  return std::string(trim(text.data()));
}

std::optional<std::vector<std::string>> hard_links_of(hid_t group) {
  std::vector<std::string> names;
  const H5L_iterate_t collect = [](hid_t, const char* name, const H5L_info_t* link, void* list) {
    // A name with a slash would be opened as a path, through any link on the way.
    if (link->type == H5L_TYPE_HARD && std::strchr(name, '/') == nullptr) {
      static_cast<decltype(names)*>(list)->emplace_back(name);
    }
    return herr_t{0};
  };
  if (H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names) < 0) return {};
  return names;
}

std::unique_ptr<StoredArray> array_in_dataset(Handle dataset, const std::filesystem::path& path,
                                              const std::string& name) {
  auto array = std::make_unique<DatasetArray>(std::move(dataset), path, name);
  if (!array->find_type()) return {};
  array->find_shape();
  array->check_storage();
  return array;
}

}  // namespace pairfold::io::detail
