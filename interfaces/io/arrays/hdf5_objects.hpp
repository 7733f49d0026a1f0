// What all readers of HDF5 share. None follows a link or a dataset out of its file.
#pragma once

#include <pairfold/io/stored_array.hpp>

#include <hdf5.h>

#include <utility>

namespace pairfold::io::detail {

/// Any of HDF5's handles. One that failed to open is below 0, and each call on it fails in turn.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  Handle& operator=(Handle&&) = delete;

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Left alone, HDF5 prints a page for each call that fails. Each thread has its own setting.
class Silence {
 public:
  Silence();
  ~Silence() {
    H5Eclear2(H5E_DEFAULT);
    H5Eset_auto2(H5E_DEFAULT, printer_, data_);
  }
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  Silence(Silence&&) = delete;
  Silence& operator=(Silence&&) = delete;

 private:
  H5E_auto2_t printer_ = nullptr;
  void* data_ = nullptr;
};

inline bool is_group(hid_t object) { return H5Iget_type(object) == H5I_GROUP; }
inline H5T_class_t type_of(hid_t dataset) { return H5Tget_class(Handle(H5Dget_type(dataset))); }

/// Empty if the object has no such text.
std::string text_attribute(hid_t object, const char* name);

/// The members of a group, but for the links that lead by name. Nothing if it is damaged.
std::optional<std::vector<std::string>> hard_links_of(hid_t group);

/// Adds the decoders of Blosc, which zea compresses with, and of h5py's LZF.
void register_hdf5_filters();

/// Null unless the dataset holds real or complex numbers. `name` is for messages.
std::unique_ptr<StoredArray> array_in_dataset(Handle dataset, const std::filesystem::path& path,
                                              const std::string& name);

}  // namespace pairfold::io::detail
