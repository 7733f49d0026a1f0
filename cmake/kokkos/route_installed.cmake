# The `installed` route: a parent project's targets, or find_package.

function(pairfold_locate_installed)
  set(searched "")
  foreach(location IN ITEMS Kokkos_DIR KokkosKernels_DIR)
    if(NOT ${location})
      list(APPEND searched ${location})
    endif()
  endforeach()

  # Imported targets cannot be removed, but those of a subfolder stay in it.
  add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/probe" kokkos-probe)

  if(failure)
    # Left in the cache, a rejected package would hide a better one from the next configure.
    foreach(location IN LISTS searched)
      unset(${location} CACHE)
    endforeach()
  endif()
  set(failure "${failure}" PARENT_SCOPE)
endfunction()

macro(pairfold_import_installed)
  # No version is asked for, because Kokkos 3 matches only its own major version.
  if(NOT TARGET Kokkos::kokkos)
    find_package(Kokkos CONFIG REQUIRED)
  endif()
  if(NOT TARGET Kokkos::kokkoskernels)
    find_package(KokkosKernels CONFIG REQUIRED)
  endif()
  set(PAIRFOLD_KOKKOS_PACKAGE_DIR "${Kokkos_DIR}")
  set(PAIRFOLD_KERNELS_PACKAGE_DIR "${KokkosKernels_DIR}")
endmacro()
