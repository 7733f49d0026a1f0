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
