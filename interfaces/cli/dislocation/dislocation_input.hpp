// What `stress`, `traction` and `forces` share: their files of segments, and their flags.
#pragma once

#include "cli/run.hpp"

#include <pairfold/io/geometry.hpp>

#include <array>
#include <optional>

namespace pairfold::cli::dislocations {

struct Arguments {
  Path segments, nodes, virtual_segments, control, plot, output;
  std::array<double, 3> shift{};
  bool no_unwrap = false;
  bool no_image_stress = false;
  bool by_node = false;
  std::optional<Flags> flags;

  bool has_film() const { return flags->has("half_thickness"); }
  bool has_image_stress() const { return has_film() && !no_image_stress; }
};

/// Adds the flags of `cut_to_film` too.
void add_options(const Command& command, Arguments& arguments, Names operations,
                 const std::string& plot_help);

/// For a command whose solid is an infinite medium, unless it is given a film to free.
void make_film_optional(const Command& command, Arguments& arguments);

/// Rows of nine values, and where each came from.
struct Segments {
  struct Origin {
    std::size_t file = 0;
    std::size_t row = 0;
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

/// The segments of a command's files, moved and cut as it asks.
class Network {
 public:
  /// A .ctrl file fills in the flags that were not given.
  Network(Run& run, Arguments& arguments);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  const io::Table& file() const { return files_.front(); }
  const Segments& real() const { return real_; }
  /// Those of the file, or else the places where ends meet.
  io::Nodes nodes(const Flags& flags) const;
  std::string where(const Segments& segments, std::size_t row) const;

  /// As the arguments of an operation on a film.
  Record in_film(Run& run) const;
  /// The same for an infinite medium, where the virtual segments follow the others.
  Record in_medium(Run& run);

  /// Makes a FreeFilm and solves it, as the first half of the work. Returns its handle.
  operations::Field solved_film(Run& run, const Flags& flags) const;

 private:
  void add_file(Run& run, io::Network& network, const Arguments& arguments, Segments& into);
  void cut(Run& run, const Flags& flags);
  operations::Field argument(Run& run, const char* name, const Segments& segments) const;
  Record with_cell(Record arguments) const;

  std::vector<io::Table> files_;
  Segments real_;
  Segments virtual_;
  Segments all_;
  std::optional<io::Box> box_;
  std::optional<io::Nodes> nodes_;
  io::PeriodicAxes periodic_{};
};

/// Lets a command refuse a height before the long solve, and name its line.
bool is_in_film(const Flags& flags, double z);

}  // namespace pairfold::cli::dislocations
