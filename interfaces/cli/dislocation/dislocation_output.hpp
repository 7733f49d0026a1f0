// What the dislocation commands' results share: each has six values a row.
#pragma once

#include "dislocation_input.hpp"

#include <pairfold/io/plot.hpp>
#include <pairfold/io/vtk.hpp>

#include <string>
#include <vector>

namespace pairfold::cli::dislocations {

/// The columns of `left` and then the six of `values`.
io::Table side_by_side(Names left_names, const std::vector<double>& left, const Names& names,
                       const std::vector<double>& values);

/// `count` of the six columns, from `first`.
std::vector<double> columns_of(const std::vector<double>& values, std::size_t first,
                               std::size_t count);

/// The film's nodes along x and along y.
std::array<io::EvenAxis, 2> grid_axes(const Flags& flags);

/// A result on those nodes, as rows with x fastest.
std::vector<double> along_x_first(Array on_nodes);

io::Map::Axis map_axis(const std::string& label, const io::EvenAxis& axis);

/// A map of each column, with zero in white.
std::vector<io::Map> six_maps(const Names& titles, const io::Map::Axis& x, const io::Map::Axis& y,
                              const std::vector<double>& values);

}  // namespace pairfold::cli::dislocations
