// The files and options of a dislocation command, read and checked.
#pragma once

#include "dislocation_arguments.hpp"

#include <pairfold/dislocation.hpp>
#include <pairfold/io/table.hpp>

#include <string>
#include <vector>

namespace pairfold::cli::dislocations {

/// Rows of nine values, and where each came from.
struct Segments {
  struct Origin {
    std::size_t row = 0;
    bool in_virtual_file = false;
  };

  std::vector<double> values;
  std::vector<Origin> origins;

  std::size_t count() const { return origins.size(); }
  const double* row(std::size_t number) const { return &values[9 * number]; }
  void add(const double* segment, Origin origin) {
    values.insert(values.end(), segment, segment + 9);
    origins.push_back(origin);
  }
};

struct Job {
  std::vector<io::Table> files;  ///< Of the segments, and then of any virtual ones.
  Segments segments;
  Segments virtual_segments;
  ElasticMedium medium;
  UniformStress applied{};
  Film film;  ///< With no thickness if there is none.

  std::vector<std::string> notes;  ///< For standard error, like the warnings.
  std::vector<std::string> warnings;

  /// The start of a message about a segment. Virtual ones are counted after the others.
  std::string where(std::size_t segment) const;
};

/// Checks the output paths first.
Job prepare_job(const Arguments& arguments, FilmUse use);

inline double length_of(const double* segment) {
  return std::hypot(segment[3] - segment[0], segment[4] - segment[1], segment[5] - segment[2]);
}

inline bool is_in_film(double z, const Film& film) {
  return std::abs(z) <= film.half_thickness * (1 + film_face_margin);
}

}  // namespace pairfold::cli::dislocations
