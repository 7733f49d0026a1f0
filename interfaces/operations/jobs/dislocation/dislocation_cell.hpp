// What the box of a ParaDiS or an ExaDiS file means for a sum. It is the argument `cell`, which may
// be left out.
#pragma once

#include <pairfold/dislocation.hpp>
#include <pairfold/io/geometry.hpp>

#include "operations/request.hpp"

namespace pairfold::operations {

struct Cell {
  io::Box box{};
  io::PeriodicAxes periodic{};  ///< None, without a box.

  explicit Cell(Request& request);

  /// For an infinite medium: the periods that are given, and those of the cell.
  Periodicity periodicity(const Request& request, Periodicity given) const;

  /// Refuses a film whose periods are not the cell's. It need not be cut yet if `will_be_cut`.
  void require_fit(Request& request, const Film& film, bool will_be_cut = false) const;

  /// What leaves a periodic box through its top comes in at its bottom, and a film needs both
  /// parts. Appends those to rows of segments, and returns the row that each row came from.
  std::vector<std::int64_t> add_reentering_parts(std::vector<double>& segments) const;

 private:
  double size(std::size_t axis) const { return box.high.at(axis) - box.low.at(axis); }
  void require_sizes(const Request& request, const std::array<double, 3>& sizes) const;
};

}  // namespace pairfold::operations
