cmake_minimum_required(VERSION 3.22...3.31)
project(pairfold VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Fused reductions over all pairs of targets and sources, on Kokkos")

option(PAIRFOLD_BUILD_PYTHON "Build the Python module; pip turns this on" OFF)
set(PAIRFOLD_MEX OFF CACHE STRING "Build the +pairfold package for: OFF, octave or matlab")
set(PAIRFOLD_DATA_ROOT "${PROJECT_SOURCE_DIR}" CACHE STRING
    "Where the tests and benchmarks find tests/data and perf when they run")
mark_as_advanced(PAIRFOLD_DATA_ROOT)

include(GNUInstallDirs)
include(cmake/build_defaults.cmake)
include(cmake/native_cpu.cmake)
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
pairfold_warnings(pairfold)
include(cmake/vectorisation_flags.cmake)

add_subdirectory(backends)
add_subdirectory(core)
add_subdirectory(algorithms)

if(PAIRFOLD_BUILD_CLI OR PAIRFOLD_BUILD_TESTS OR PAIRFOLD_BUILD_PERF)
  add_subdirectory(reference)
endif()
if(PAIRFOLD_BUILD_CLI OR PAIRFOLD_BUILD_TESTS OR PAIRFOLD_BUILD_PYTHON OR PAIRFOLD_MEX
   OR pairfold_perf_reads_files)
  add_subdirectory(interfaces)
endif()
if(PAIRFOLD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PAIRFOLD_BUILD_PERF)
  add_subdirectory(perf)
endif()
if(PAIRFOLD_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

include(cmake/install.cmake)
