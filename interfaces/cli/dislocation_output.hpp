// What the dislocation commands' results share: each has six values a row.
#pragma once

#include "dislocation_job.hpp"

#include <pairfold/io/plot.hpp>

#include <functional>
#include <string>
#include <vector>

namespace pairfold::cli::dislocations {

using Names = std::vector<std::string>;

/// Throws an Error that starts with `place(row)` at the first value that is not finite.
void require_finite(const std::vector<double>& values, const Job& job, Precision precision,
                    const std::function<std::string(std::size_t)>& place);

/// The columns of `left` and then the six of `values`.
io::Table side_by_side(Names left_names, const std::vector<double>& left, const Names& names,
                       const std::vector<double>& values);

/// `count` of the six columns, from `first`.
std::vector<double> columns_of(const std::vector<double>& values, std::size_t first,
                               std::size_t count);

/// The film's nodes along x and along y.
std::array<io::EvenAxis, 2> grid_axes(const Arguments& arguments);

io::Map::Axis map_axis(const std::string& label, const io::EvenAxis& axis);

/// A map of each column, with zero in white.
std::vector<io::Map> six_maps(const Names& titles, const io::Map::Axis& x, const io::Map::Axis& y,
                              const std::vector<double>& values);

/// Adds a film's report to the job's messages.
void describe_film(const FilmReport& report, Job& job);

void print_messages(const Job& job);

}  // namespace pairfold::cli::dislocations
