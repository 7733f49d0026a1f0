#pragma once

#include <pairfold/beamforming/acquisition.hpp>
#include <pairfold/io/named_arrays.hpp>

#include <map>
#include <string>
#include <vector>

namespace pairfold::io {

/// "334 x 128"
std::string shape_text(const std::vector<std::size_t>& shape);

/// Named numbers from one file or two. Names match as `parse_parameter_name` has it, and every
/// Error names the file and the parameter.
class Parameters {
 public:
  /// A toolbox's struct was not written for pairfold, and may hold what makes no sense to it.
  enum class Source { user, toolbox };

  /// Later files override earlier ones. Empty arrays and nulls count as left out.
  void add(const std::filesystem::path& file, std::vector<NamedArray> arrays,
           Source source = Source::user);
  /// Gives a parameter that was added without numbers its text.
  void set_text(const std::string& name, const std::string& text);

  bool has(const std::string& name) const;
  /// Of one that is given: whether its name states a unit, and its file, counted from 0.
  bool has_unit(const std::string& name) const;
  std::size_t file_of(const std::string& name) const;

  /// Whether it is given as numbers, and if a toolbox gave it, as one above 0.
  bool has_rate(const std::string& name) const;
  bool is_from_toolbox(const std::string& name) const;

  /// In lower case. Empty if it is given as numbers.
  std::string text(const std::string& name) const;
  double number(const std::string& name) const;
  double number(const std::string& name, double otherwise) const;
  double positive(const std::string& name) const;

  /// One row or several, whose length is one of `widths`. A single row may be written as a column.
  std::vector<std::vector<double>> rows(const std::string& name,
                                        const std::vector<std::size_t>& widths,
                                        const std::string& reason, bool allow_nan = false) const;
  std::vector<double> list(const std::string& name) const;
  std::vector<Point3> points(const std::string& name) const;

  /// Which of some alternatives is given, in the last file that has any. Empty if none is.
  std::string choice(const std::vector<std::string>& names) const;

  /// Refuse a file's numbers if their name is not known, or if nothing has asked for them.
  void refuse_unknown(const std::filesystem::path& file) const;
  void refuse_unused(const std::filesystem::path& file) const;

  /// Refuses a value that stands where no parameter is read, if it would have changed the image.
  /// `parent` is the object around it, and `remedy` says where it belongs.
  void refuse_stray(const std::filesystem::path& file, const std::string& parent,
                    const NamedArray& stray, const std::string& remedy) const;
  /// The same for a JSON file's text and nested values, and for text that states a unit.
  void refuse_note(const std::filesystem::path& file, const JsonNote& note) const;

  [[noreturn]] void refuse(const std::string& name, const std::string& problem) const;
  [[noreturn]] void missing(const std::string& what) const;

 private:
  struct Entry {
    NamedArray given;
    std::size_t file;
    Source source;
    std::string text = {};
    mutable bool used = false;
  };

  const NpyArray& array(const std::string& name, bool allow_nan = false) const;
  bool is_settled(const std::string& name, const std::filesystem::path& file) const;
  std::string why_unused(const std::string& key) const;

  std::vector<std::filesystem::path> files_;
  std::map<std::string, Entry> entries_;
};

}  // namespace pairfold::io
