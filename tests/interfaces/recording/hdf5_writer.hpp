// Writes HDF5 files through the library alone.
#pragma once

#include <hdf5.h>

#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::test {

class Hdf5Writer {
 public:
  /// Adds to the file if there is one.
  explicit Hdf5Writer(const std::filesystem::path& path)
      : file(exists(path) ? H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT)
                          : H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)) {
    H5Pset_create_intermediate_group(links, 1);
  }
  ~Hdf5Writer() {
    H5Pclose(links);
    H5Fclose(file);
  }
  Hdf5Writer(const Hdf5Writer&) = delete;
  Hdf5Writer& operator=(const Hdf5Writer&) = delete;

  void remove(const std::string& name) const {
    H5E_BEGIN_TRY { H5Ldelete(file, name.c_str(), H5P_DEFAULT); }
    H5E_END_TRY;
  }

  /// Replaces what has that name. Without values, none are written.
  void array(const std::string& name, const std::vector<std::size_t>& shape,
             const std::vector<double>& values, hid_t type = H5T_NATIVE_FLOAT,
             hid_t settings = H5P_DEFAULT) const {
    remove(name);
    const std::vector<hsize_t> extents(shape.begin(), shape.end());
    const hid_t space = H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr);
    const hid_t dataset = H5Dcreate2(file, name.c_str(), type, space, links, settings, H5P_DEFAULT);
    if (!values.empty())
      H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    H5Dclose(dataset);
    H5Sclose(space);
  }

  void list(const std::string& name, const std::vector<double>& values) const {
    array(name, {values.size()}, values);
  }
  void number(const std::string& name, double value) const { array(name, {}, {value}); }

  void attribute(const std::string& object, const char* name, const std::string& text) const {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, text.size());
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    const hid_t space = H5Screate(H5S_SCALAR);
    const hid_t owner = H5Oopen(file, object.c_str(), H5P_DEFAULT);
    const hid_t made = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(made, type, text.data());
    for (const hid_t handle : {made, owner, space, type}) H5Idec_ref(handle);
  }

  const hid_t file;
  const hid_t links = H5Pcreate(H5P_LINK_CREATE);
};

}  // namespace pairfold::test
