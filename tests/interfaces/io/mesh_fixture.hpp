#pragma once

#include <pairfold/io/mesh.hpp>

#include <gmock/gmock.h>

#include <cstring>

#include "interfaces/scratch_folder.hpp"

namespace pairfold::test {

using Numbers = std::vector<double>;

/// The values' own bytes. The tests run on little-endian machines.
template <class... Values>
std::string packed(Values... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

template <class Value>
Value unpacked(const std::string& bytes, std::size_t at) {
  Value value{};
  std::memcpy(&value, bytes.substr(at, sizeof value).data(), sizeof value);
  return value;
}

inline Numbers numbers_of(const io::Property& property) {
  Numbers values;
  for (std::size_t i = 0; i < property.size(); ++i) values.push_back(property[i]);
  return values;
}

/// None if there is no such property.
inline Numbers numbers_of(const io::Properties& properties, const std::string& name) {
  for (const io::Property& property : properties) {
    if (property.name == name) return numbers_of(property);
  }
  return {};
}

class MeshFile : public ScratchFolder {
 protected:
  io::Mesh read(const std::string& name, const std::string& bytes) const {
    return io::read_mesh(save(name, bytes));
  }

  std::string refusal(const std::string& name, const std::string& bytes) const {
    return error_from([&] { read(name, bytes); });
  }

  /// The file's bytes, which must hold all of the mesh.
  std::string written(const std::string& name, const io::Mesh& mesh) const {
    EXPECT_THAT(io::write_mesh(path(name), mesh), testing::IsEmpty());
    return load(name);
  }

  void expect_every_cut_refused(const std::string& name, const std::string& whole) const {
    for (std::size_t size = 1; size < whole.size(); ++size) {
      EXPECT_THAT(refusal(name, whole.substr(0, size)), testing::HasSubstr(name)) << size;
    }
  }
};

}  // namespace pairfold::test
