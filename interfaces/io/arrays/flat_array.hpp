#pragma once

#include <pairfold/io/stored_array.hpp>
#include "npy_header.hpp"

#include <functional>

namespace pairfold::io::detail {

/// Fetches `count` bytes from a place, and says whether they were there.
using ByteReader = std::function<bool(std::uint64_t place, std::size_t count, char* bytes)>;

/// The narrowest type for integers or floating-point numbers of this many bytes.
SampleType sample_type_for(bool is_integer, bool is_signed, std::size_t bytes);

/// An array whose values follow each other from the header's offset on. The caller has checked that
/// the file is long enough.
std::unique_ptr<StoredArray> flat_array(const NpyHeader& header, ByteReader read_bytes,
                                        const std::filesystem::path& path);

}  // namespace pairfold::io::detail
