// A copper network of 5,930 segments, shifted to fill a film.
#pragma once

#include <filesystem>

#include <pairfold/dislocation.hpp>
#include <pairfold/io/geometry.hpp>
#include <pairfold/reference/matrix.hpp>

namespace pairfold::perf {

inline constexpr double box = 58824;
inline constexpr Film film{box, box, box / 2, 0};
inline constexpr ElasticMedium copper{54.6e9, 0.324, 6};

inline reference::Matrix<double> copper_film(const std::filesystem::path& cases) {
  const io::Table table =
      io::read_network(cases / "dislocation/public/180chains_16.10e.data").segments;
  return reference::Matrix<double>::from(static_cast<int>(table.rows()), 9, [&](int j, int c) {
    return table(j, c) + (c < 6 && c % 3 < 2 ? box / 2 : 0);
  });
}

}  // namespace pairfold::perf
