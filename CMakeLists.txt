cmake_minimum_required(VERSION 3.22...3.31)
project(pairfold VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Fused reductions over all pairs of targets and sources, on Kokkos")

option(PAIRFOLD_GPU_SHAPE "Use the GPU's launch shape on OpenMP, to test it without a GPU" OFF)

include(GNUInstallDirs)
include(cmake/build_defaults.cmake)
include(cmake/optional_parts.cmake)
include(cmake/kokkos/provide.cmake)
include(cmake/modules.cmake)
include(cmake/warnings.cmake)

add_library(pairfold)
add_library(pairfold::pairfold ALIAS pairfold)
target_compile_features(pairfold PUBLIC cxx_std_17)
target_link_libraries(pairfold PUBLIC Kokkos::kokkos Kokkos::kokkoskernels)
target_compile_definitions(pairfold PRIVATE PAIRFOLD_VERSION="${PROJECT_VERSION}"
                                            PAIRFOLD_KOKKOS_ORIGIN="${PAIRFOLD_KOKKOS_ORIGIN}")
if(PAIRFOLD_GPU_SHAPE)
  target_compile_definitions(pairfold PUBLIC PAIRFOLD_GPU_SHAPE)
endif()
pairfold_warnings(pairfold)
include(cmake/vectorisation_flags.cmake)

# Temporary: skips a folder that has no CMakeLists.txt yet.
function(add_subdirectory_if_present folder)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endfunction()

add_subdirectory_if_present(backends)
add_subdirectory_if_present(core)
add_subdirectory_if_present(algorithms)

if(PAIRFOLD_BUILD_CLI OR PAIRFOLD_BUILD_TESTS OR PAIRFOLD_BUILD_PERF)
  add_subdirectory_if_present(reference)
endif()
if(PAIRFOLD_BUILD_CLI)
  add_subdirectory_if_present(interfaces)
endif()
if(PAIRFOLD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PAIRFOLD_BUILD_PERF)
  add_subdirectory_if_present(perf)
endif()
if(PAIRFOLD_BUILD_EXAMPLES)
  add_subdirectory_if_present(examples)
endif()

include(cmake/install.cmake)
