find_path(PAIRFOLD_ODEINT_INCLUDE_DIR boost/numeric/odeint.hpp)
find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT PAIRFOLD_ODEINT_INCLUDE_DIR OR NOT OpenMP_CXX_FOUND)
  message(STATUS "pairfold: skipping perf_picard, which needs OpenMP and libboost-dev")
  return()
endif()

# This is kept away from Kokkos, and so from nvcc.
add_library(perf_picard_plain STATIC odeint.cpp)
target_include_directories(perf_picard_plain SYSTEM PRIVATE "${PAIRFOLD_ODEINT_INCLUDE_DIR}")
target_compile_options(perf_picard_plain PRIVATE -O3 -fno-math-errno -ffp-contract=fast -Wno-psabi
                                                 ${PAIRFOLD_NATIVE_FLAGS})
target_link_libraries(perf_picard_plain PRIVATE pairfold_plain_loops OpenMP::OpenMP_CXX)
pairfold_warnings(perf_picard_plain)
# Odeint copies a stepper's buffers before it first fills them.
target_compile_options(perf_picard_plain PRIVATE -Wno-uninitialized
                                                 $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

pairfold_add_benchmark(picard ensembles.cpp products.cpp separate_calls.cpp)
target_include_directories(perf_picard PRIVATE "${PROJECT_SOURCE_DIR}/algorithms/picard")
target_compile_definitions(perf_picard
                           PRIVATE PAIRFOLD_ORBIT_CASES="${PAIRFOLD_DATA_ROOT}/tests/data/picard")
target_link_libraries(perf_picard PRIVATE perf_picard_plain)
if(TARGET pairfold_operations)
  target_sources(perf_picard PRIVATE all_forces.cpp)
  target_compile_definitions(perf_picard PRIVATE PAIRFOLD_HAS_SKY)
  target_link_libraries(perf_picard PRIVATE pairfold_operations)
endif()
