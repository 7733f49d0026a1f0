#include "hdf5_objects.hpp"

#include <lzf.h>
#ifdef PAIRFOLD_WITH_BLOSC
#include <blosc.h>
#endif

namespace pairfold::io::detail {
namespace {

/// Replaces a chunk with the `size` bytes that `unpack` gives, and returns their number or 0.
template <class Unpack>
std::size_t replace_chunk(unsigned flags, std::size_t size, std::size_t* capacity, void** chunk,
                          const Unpack& unpack) {
  void* const unpacked = (flags & H5Z_FLAG_REVERSE) != 0 ? H5allocate_memory(size, false) : nullptr;
  if (unpacked == nullptr) return 0;
  if (!unpack(unpacked)) {
    H5free_memory(unpacked);
    return 0;
  }
  H5free_memory(std::exchange(*chunk, unpacked));
  return *capacity = size;
}

/// The third setting is the size of a chunk.
std::size_t unpack_lzf(unsigned flags, std::size_t count, const unsigned* settings,
                       std::size_t bytes, std::size_t* capacity, void** chunk) {
  constexpr std::size_t most_gain = 100;
  if (count < 3 || bytes == 0 || settings[2] > most_gain * bytes) return 0;
  return replace_chunk(flags, settings[2], capacity, chunk, [&](void* unpacked) {
    return lzf_decompress(*chunk, bytes, unpacked, settings[2]) == settings[2];
  });
}

#ifdef PAIRFOLD_WITH_BLOSC
/// The fourth setting is the size of a chunk.
std::size_t unpack_blosc(unsigned flags, std::size_t count, const unsigned* settings,
                         std::size_t bytes, std::size_t* capacity, void** chunk) {
  std::size_t size = 0;
  if (count < 4 || blosc_cbuffer_validate(*chunk, bytes, &size) != 0 || size != settings[3]) {
    return 0;
  }
  return replace_chunk(flags, size, capacity, chunk, [&](void* unpacked) {
    return blosc_decompress_ctx(*chunk, unpacked, size, 1) == static_cast<int>(size);
  });
}
#endif

void register_decoder(H5Z_filter_t number, const char* name, H5Z_func_t unpack) {
  const H5Z_class2_t filter{H5Z_CLASS_T_VERS, number, 0, 1, name, nullptr, nullptr, unpack};
  if (H5Zfilter_avail(number) <= 0) H5Zregister(&filter);
}

}  // namespace

void register_hdf5_filters() {
  register_decoder(32000, "lzf", unpack_lzf);
#ifdef PAIRFOLD_WITH_BLOSC
  register_decoder(32001, "blosc", unpack_blosc);
#endif
}

}  // namespace pairfold::io::detail
