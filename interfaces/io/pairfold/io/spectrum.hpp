#pragma once

#include <pairfold/io/spectrum_labels.hpp>
#include <pairfold/io/table.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

/// Reads x and one or more columns of values from a table, a JCAMP-DX file or a page of
/// refractiveindex.info. Each column's name is what the file says of it, for `unit_in` and
/// `quantity_in`.
///
/// `columns` holds names, or numbers from 1. If it is empty they are columns 1 and 2, unless the
/// header names an axis and the `wanted` quantity elsewhere. That is k or eps2 if none is given.
Table read_spectrum(const std::filesystem::path& path, const std::vector<std::string>& columns = {},
                    std::optional<Quantity> wanted = {});

}  // namespace pairfold::io
