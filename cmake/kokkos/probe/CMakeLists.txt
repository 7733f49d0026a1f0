# Tries the installed Kokkos and Kokkos Kernels, and sets `failure` in the caller's scope.

# A CUDA installation would otherwise redirect the compiler for the whole build, even if rejected.
set(Kokkos_LAUNCH_COMPILER OFF)

if(NOT TARGET Kokkos::kokkos)
  find_package(Kokkos CONFIG QUIET)
endif()
if(NOT TARGET Kokkos::kokkos)
  set(failure "no package with the target Kokkos::kokkos was found" PARENT_SCOPE)
  return()
endif()
pairfold_describe_kokkos(version backends)
pairfold_check_kokkos("${version}" "${backends}" failure)

if(NOT failure AND NOT TARGET Kokkos::kokkoskernels)
  find_package(KokkosKernels CONFIG QUIET)
  # Debian's binary package is found, but under another target name.
  if(NOT TARGET Kokkos::kokkoskernels)
    set(failure "Kokkos ${version} comes without the target Kokkos::kokkoskernels")
  endif()
endif()
set(failure "${failure}" PARENT_SCOPE)
