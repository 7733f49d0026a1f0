// Arrays under names: the variables of a MATLAB file, and the members of a struct or a JSON object.
// Every function throws an Error that names the file and the cause.
#pragma once

#include <pairfold/io/npy.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace pairfold::io {

struct NamedArray {
  std::string name;
  std::optional<NpyArray> array;  ///< Nothing for text, or anything else that is not numbers.
};

struct MatVariable {
  enum class Kind { numbers, structure, other };

  std::string name;
  Kind kind = Kind::other;
  std::vector<std::size_t> shape;
};

/// What a .mat file of version 5 to 7.3 holds, without the values.
std::vector<MatVariable> list_mat(const std::filesystem::path& path);

NpyArray read_mat_array(const std::filesystem::path& path, const std::string& name);
std::vector<NamedArray> read_mat_struct(const std::filesystem::path& path, const std::string& name);

/// Only the names, which is quick however much a file of version 7.3 nests.
std::vector<std::string> list_mat_names(const std::filesystem::path& path);

struct MatValue;
using MatStruct = std::map<std::string, MatValue>;

/// Numbers, text or an array of structs. For anything else, all three are empty.
struct MatValue {
  NpyArray numbers;
  std::string text;
  std::vector<MatStruct> structs;
};

/// The variables that have one of these names, and within them the fields that do, three deep.
MatStruct read_mat_values(const std::filesystem::path& path, const std::set<std::string>& names);

/// Writes version 5, whole or not at all. An array of rank 1 becomes a column.
void write_mat(const std::filesystem::path& path, const std::vector<NamedArray>& variables);

/// A text in a JSON object, or a member of an object inside it.
struct JsonNote {
  std::string parent;  ///< The name of the object that holds it; empty at the top.
  NamedArray member;
  std::string text;
};

/// An object whose members are numbers, or lists of them up to three deep. Null and NaN give
/// NaN.
std::vector<NamedArray> read_json_arrays(const std::filesystem::path& path,
                                         std::vector<JsonNote>* notes = nullptr);

}  // namespace pairfold::io
