#pragma once

#include <pairfold/io/spectrum_labels.hpp>
#include <pairfold/io/table.hpp>

#include <complex>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pairfold::io {

struct Spectrum {
  /// x and then the spectra, in the file's order of rows. Transmittance and reflectance are
  /// fractions.
  Table table;
  std::optional<Unit> unit = {};  ///< Of x, if the file says anything of it.
  /// The one that was wanted, or else what the labels say. It is `other` if they name something
  /// else, or disagree.
  std::optional<Quantity> quantity = {};
  /// A value of n or eps1 that the file lists beside its one spectrum of k or eps2.
  std::optional<Anchor> anchor = {};
  std::vector<std::string> notes = {};
};

/// Reads a table, a page of refractiveindex.info, or a JCAMP-DX, OPUS, SPA or SPC file.
///
/// `columns` holds names, or numbers from 1. If it is empty the labels choose x and the `wanted`
/// quantity, and columns 1 and 2 serve where they say nothing.
///
/// A `range` holds two values of x, in either order, and only the rows between them are read.
Spectrum read_spectrum(const std::filesystem::path& path,
                       const std::vector<std::string>& columns = {},
                       std::optional<Quantity> wanted = {}, const std::vector<double>& range = {});

/// n + i k at each x, from a table of an axis, n and perhaps k, or a page of refractiveindex.info.
/// An axis that states no unit has that of x.
std::vector<std::complex<double>> read_index(const std::filesystem::path& path,
                                             const std::vector<double>& x, const Unit& unit);

/// One column of points on an axis: the one whose label names an axis, or else the first. They are
/// converted to `unit` if the label states another.
Table read_axis(const std::filesystem::path& path, const Unit& unit);

}  // namespace pairfold::io
