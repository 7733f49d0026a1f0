// What the host works out from a film's lines: their loose ends, and the verdict on a solve.
#pragma once

#include <vector>

#include "dislocation/segments/lattice.hpp"
#include "faces.hpp"

namespace pairfold::dislocation {

/// A line cannot end in the solid, nor at its face. These virtual lines carry on whatever Burgers
/// vector the first `real` lines leave on a face or near it outside, for the cell's size.
std::vector<Line> continuations(const std::vector<Line>& lines, std::int64_t real,
                                const Film& film);

/// On a report that has all its numbers.
Verdict judge_film(const FilmReport& report, const std::vector<Line>& lines, const FaceGrid& grid);

}  // namespace pairfold::dislocation
