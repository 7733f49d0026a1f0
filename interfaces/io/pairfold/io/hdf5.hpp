#pragma once

#include <pairfold/io/npy.hpp>
#include <pairfold/io/stored_array.hpp>

namespace pairfold::io {
namespace detail {
class Handle;
}

bool is_hdf5(const std::filesystem::path& path);

/// A group or a dataset of an HDF5 file, which it keeps open. Links that lead by name, perhaps to
/// another file, are refused. Each Error names the file and the object.
class Hdf5Object {
 public:
  /// The root.
  explicit Hdf5Object(const std::filesystem::path& path);

  const std::filesystem::path& file() const { return file_; }
  /// Its path from the root, without the first slash.
  const std::string& name() const { return name_; }

  bool is_group() const;
  /// Shorter names come first, so that "shot_10" follows "shot_9". A dataset has none.
  std::vector<std::string> members() const;

  /// By a path such as "data/real".
  std::optional<Hdf5Object> find(const std::string& path) const;
  Hdf5Object at(const std::string& path) const;
  bool has(const std::string& path) const { return find(path).has_value(); }

  /// Empty if it has no such text.
  std::string attribute(const std::string& name) const;

  std::unique_ptr<StoredArray> array() const;
  /// A whole dataset of real numbers. They may be infinite only if that is allowed.
  NpyArray numbers(bool allow_infinity = false) const;
  double number(bool allow_infinity = false) const;
  double positive() const;
  /// Of a member that may be missing or empty.
  double number_or(const std::string& path, double otherwise) const;

  [[noreturn]] void refuse(const std::string& problem) const;

 private:
  std::filesystem::path file_;
  std::string name_;
  std::shared_ptr<const detail::Handle> handle_;
};

}  // namespace pairfold::io
