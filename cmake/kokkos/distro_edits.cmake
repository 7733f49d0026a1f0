# Edits that let Kokkos 3.4.01 compile with tools newer than itself. The edited tree is cached and
# serves every build, so each CUDA edit takes effect only under the version that needs it.

# Part of the cache entry's name: raise it whenever the edits change.
set(pairfold_distro_edits_revision 2)

include("${CMAKE_CURRENT_LIST_DIR}/distro_sycl_edits.cmake")

function(pairfold_replace_in_file file old new)
  if(EXISTS "${file}")
    file(READ "${file}" text)
    string(REPLACE "${old}" "${new}" text "${text}")
    file(WRITE "${file}" "${text}")
  endif()
endfunction()

function(pairfold_edit_distro_kokkos tree)
  # The other branch does not compile against CUDA 13's __half.
  pairfold_replace_in_file("${tree}/core/src/Cuda/Kokkos_Cuda_Half.hpp"
    "#if (CUDA_VERSION < 11100)"
    "#if (CUDA_VERSION < 11100) || (CUDA_VERSION >= 13000)")

  # CUDA 13 takes a location and flags where it took a device.
  set(prefetch [[
    CUDA_SAFE_CALL(cudaMemPrefetchAsync(ptr, bytes, space.cuda_device(),
                                        space.cuda_stream()));
]])
  pairfold_replace_in_file("${tree}/core/src/Cuda/Kokkos_CudaSpace.cpp" "${prefetch}" "\
#if CUDART_VERSION >= 13000
    const cudaMemLocation device{cudaMemLocationTypeDevice, space.cuda_device()};
    CUDA_SAFE_CALL(cudaMemPrefetchAsync(ptr, bytes, device, 0, space.cuda_stream()));
#else
${prefetch}#endif
")

  # From GCC 13, the standard headers that this file includes no longer declare uint32_t.
  pairfold_replace_in_file("${tree}/core/src/impl/Kokkos_MemoryPool.cpp"
    "#include <ostream>" "#include <cstdint>\n#include <ostream>")

  # A second pass through the shell strips the quotes from a definition such as -DNAME=\"text\".
  pairfold_replace_in_file("${tree}/bin/kokkos_launch_compiler" [[eval $@]] [["$@"]])

  pairfold_edit_distro_sycl("${tree}/core/src")
endfunction()
