#pragma once

#include <pairfold/io/property.hpp>

#include <vector>

namespace pairfold::io {

/// Rows of red, green, blue and perhaps alpha, from 0 to 1.
struct Colours {
  std::vector<const Property*> channels;  ///< None if there are no colours.
  std::vector<double> values;
};

Colours colours_in(const Properties& properties);

/// Adds such rows, as whole numbers of 8 or 16 bits if that is what they stand for.
void add_colours(Properties& properties, const std::vector<double>& values, std::size_t channels);

}  // namespace pairfold::io
