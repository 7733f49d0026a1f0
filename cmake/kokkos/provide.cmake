# Provides the targets Kokkos::kokkos and Kokkos::kokkoskernels, and sets
#   PAIRFOLD_KOKKOS_ORIGIN    installed, upstream or distro
#   PAIRFOLD_KOKKOS_VERSION
#   PAIRFOLD_KOKKOS_BACKENDS  a list such as CUDA;SERIAL
#   PAIRFOLD_DEVICE           CUDA, SYCL or nothing
#
# Each route has a function pairfold_locate_ROUTE that creates no target, so that `auto` can move
# on to the next. It sets `failure` to the reason why the route does not work, or to nothing.

include("${CMAKE_CURRENT_LIST_DIR}/backends.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/source_cache.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/route_installed.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/route_upstream.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/route_distro.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/in_tree.cmake")

set(default_route "$ENV{PAIRFOLD_KOKKOS}")
if(NOT default_route)
  set(default_route auto)
endif()
set(PAIRFOLD_KOKKOS "${default_route}" CACHE STRING
    "Where Kokkos comes from: auto, installed, upstream or distro")
set_property(CACHE PAIRFOLD_KOKKOS PROPERTY STRINGS auto installed upstream distro)

function(pairfold_routes_to_try result)
  if(NOT PAIRFOLD_KOKKOS MATCHES "^(auto|installed|upstream|distro)$")
    message(FATAL_ERROR
            "PAIRFOLD_KOKKOS is '${PAIRFOLD_KOKKOS}'; use auto, installed, upstream or distro.")
  elseif(TARGET Kokkos::kokkos)
    if(NOT PAIRFOLD_KOKKOS MATCHES "^(auto|installed)$")
      message(STATUS "pairfold: the parent project's Kokkos overrides '${PAIRFOLD_KOKKOS}'")
    endif()
    set(routes installed)
  elseif(NOT PAIRFOLD_KOKKOS STREQUAL "auto")
    set(routes ${PAIRFOLD_KOKKOS})
  elseif(PAIRFOLD_KOKKOS_ORIGIN)
    # A build tree keeps its Kokkos, whether or not the network has come or gone since.
    set(routes ${PAIRFOLD_KOKKOS_ORIGIN})
  else()
    set(routes installed upstream distro)
  endif()
  set(${result} ${routes} PARENT_SCOPE)
endfunction()

# Sets PAIRFOLD_KOKKOS_ORIGIN and, for the routes that build in tree, the two source folders.
function(pairfold_choose_route)
  pairfold_routes_to_try(routes)
  set(failures "")
  foreach(route IN LISTS routes)
    cmake_language(CALL pairfold_locate_${route})
    if(NOT failure)
      set(PAIRFOLD_KOKKOS_ORIGIN ${route} CACHE INTERNAL "The route that provided Kokkos")
      set(pairfold_kokkos_source "${kokkos_source}" PARENT_SCOPE)
      set(pairfold_kernels_source "${kernels_source}" PARENT_SCOPE)
      return()
    endif()
    message(STATUS "pairfold: no Kokkos by route '${route}': ${failure}")
    string(APPEND failures "  ${route}: ${failure}\n")
  endforeach()
  message(FATAL_ERROR "Cannot provide Kokkos and Kokkos Kernels.\n${failures}"
                      "docs/guides/building.md describes the routes.")
endfunction()

pairfold_requested_backends(pairfold_requested_backends)
pairfold_require_supported("${pairfold_requested_backends}")
pairfold_choose_route()
if(PAIRFOLD_KOKKOS_ORIGIN STREQUAL "distro" AND Kokkos_ENABLE_CUDA)
  pairfold_require_gpu_for_distro()
endif()
if(PAIRFOLD_KOKKOS_ORIGIN STREQUAL "installed")
  pairfold_import_installed()
  pairfold_describe_kokkos(PAIRFOLD_KOKKOS_VERSION PAIRFOLD_KOKKOS_BACKENDS)
  pairfold_use_ccache("${PAIRFOLD_KOKKOS_BACKENDS}")
else()
  pairfold_use_ccache("${pairfold_requested_backends}")
  pairfold_build_in_tree("${pairfold_kokkos_source}" "${pairfold_kernels_source}")
  pairfold_describe_kokkos(PAIRFOLD_KOKKOS_VERSION PAIRFOLD_KOKKOS_BACKENDS)
endif()

pairfold_check_kokkos("${PAIRFOLD_KOKKOS_VERSION}" "${PAIRFOLD_KOKKOS_BACKENDS}" failure)
if(failure)
  message(FATAL_ERROR "${failure}")
endif()

pairfold_require_supported("${PAIRFOLD_KOKKOS_BACKENDS}")
string(REGEX MATCH "CUDA|SYCL" PAIRFOLD_DEVICE "${PAIRFOLD_KOKKOS_BACKENDS}")

list(JOIN PAIRFOLD_KOKKOS_BACKENDS " " backend_names)
message(STATUS "pairfold: Kokkos ${PAIRFOLD_KOKKOS_VERSION} (${PAIRFOLD_KOKKOS_ORIGIN}), "
               "backends: ${backend_names}")
