# The `distro` route: Kokkos and Kokkos Kernels 3.4.01 from the trilinos source package of Debian
# or Ubuntu, for machines that reach only their apt mirror.

include("${CMAKE_CURRENT_LIST_DIR}/distro_edits.cmake")

function(pairfold_fetch_distro work)
  message(STATUS "pairfold: downloading the trilinos source package (about 170 MB)")
  execute_process(COMMAND sh "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fetch_distro.sh" "${work}"
                  RESULT_VARIABLE code ERROR_VARIABLE errors ERROR_STRIP_TRAILING_WHITESPACE)
  if(NOT code EQUAL 0)
    set(failure "cannot get the trilinos source package: ${errors}" PARENT_SCOPE)
    return()
  endif()
  pairfold_edit_distro_kokkos("${work}/tree/kokkos")
endfunction()

function(pairfold_locate_distro)
  set(entry distro-${pairfold_distro_edits_revision})
  pairfold_cached_source(${entry} pairfold_fetch_distro)
  set(kokkos_source "${PAIRFOLD_CACHE_DIR}/${entry}/kokkos" PARENT_SCOPE)
  set(kernels_source "${PAIRFOLD_CACHE_DIR}/${entry}/kokkos-kernels" PARENT_SCOPE)
  set(failure "${failure}" PARENT_SCOPE)
endfunction()

# This Kokkos ends the program on any GPU after Ampere, whose compute capability is 8.
function(pairfold_require_gpu_for_distro)
  string(CONCAT limit
    "Kokkos 3.4.01, from the `distro` route, cannot start on a GPU after Ampere, such as an H100. "
    "For one of those, take Kokkos 4.7 or later: pass -DPAIRFOLD_KOKKOS=upstream, which needs the "
    "internet or else -DFETCHCONTENT_SOURCE_DIR_KOKKOS=DIR and "
    "-DFETCHCONTENT_SOURCE_DIR_KOKKOSKERNELS=DIR. docs/guides/building.md describes the routes.")
  pairfold_named_cuda_architectures(named)
  set(too_new "${named}")
  list(FILTER too_new INCLUDE REGEX "ADA|HOPPER|BLACKWELL")
  if(NOT named)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities ERROR_QUIET TIMEOUT 20)
    string(REGEX MATCH "^[0-9]+[.][0-9]+" first "${capabilities}")
    if(first VERSION_GREATER 8.6)
      set(too_new TRUE)
    endif()
  endif()
  if(too_new)
    message(FATAL_ERROR "${limit}")
  endif()
  message(STATUS "pairfold: ${limit}")
endfunction()
