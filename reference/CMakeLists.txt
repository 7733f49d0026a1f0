# Plain loops: what the tests trust and the benchmarks compare with. They get the compiler's usual
# best effort, and none of pairfold's flags.
add_library(pairfold_plain_loops STATIC fast_math_loops.cpp orbits.cpp plain_loops.cpp)
target_include_directories(pairfold_plain_loops PUBLIC .)
target_compile_features(pairfold_plain_loops PUBLIC cxx_std_17)
target_compile_options(pairfold_plain_loops PRIVATE -O3 ${PAIRFOLD_NATIVE_FLAGS})
set_source_files_properties(fast_math_loops.cpp PROPERTIES COMPILE_OPTIONS
  "-ffast-math;$<$<CXX_COMPILER_ID:IntelLLVM>:-Wno-nan-infinity-disabled>")
pairfold_warnings(pairfold_plain_loops)
find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  target_link_libraries(pairfold_plain_loops PRIVATE OpenMP::OpenMP_CXX)
else()
  target_compile_options(pairfold_plain_loops PRIVATE -Wno-unknown-pragmas)
endif()

# Generated problems of realistic size, for the demo and the benchmarks.
file(GLOB workloads CONFIGURE_DEPENDS *_workload.cpp)
add_library(pairfold_workloads STATIC EXCLUDE_FROM_ALL ${workloads})
target_link_libraries(pairfold_workloads PUBLIC pairfold_plain_loops pairfold::pairfold)
set_target_properties(pairfold_workloads PROPERTIES UNITY_BUILD ON)
pairfold_warnings(pairfold_workloads)
