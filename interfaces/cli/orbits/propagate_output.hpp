// The results of the operation `propagate`, as files and pictures.
#pragma once

#include "cli/run.hpp"

#include <pairfold/io/plot.hpp>
#include <pairfold/io/write_table.hpp>

namespace pairfold::cli {

/// Each function writes one file, in the format that its name asks for.
class OrbitWriter {
 public:
  /// With `labels_units`, a header says that the states are in km and km/s.
  OrbitWriter(Run& run, const Record& results, bool labels_units);

  void write_ends(const Path& path, bool details) const;
  void write_samples(const Path& path) const;
  void write_crossings(const Path& path) const;

 private:
  struct Rows;

  std::vector<io::TextColumn> label_columns(const Rows& rows, bool as_numbers) const;
  void write(const Path& path, Rows rows) const;
  void write_oem(const Path& path, const Record& results) const;

  Run& run_;
  const Record& results_;
  bool labels_units_;
  std::vector<double> numeric_ids_;  ///< Empty unless all the ids are numbers.
};

/// Of the samples.
std::vector<io::Panel> orbit_panels(const Record& results);

}  // namespace pairfold::cli
