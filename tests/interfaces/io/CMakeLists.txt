pairfold_add_test(pairfold_io_tests LIBRARIES pairfold::io "${PAIRFOLD_MATIO_LIBRARY}"
                                              "${PAIRFOLD_HDF5_LIBRARY}" GTest::gtest_main)
target_include_directories(pairfold_io_tests SYSTEM
                           PRIVATE "${PAIRFOLD_MATIO_INCLUDE_DIR}" "${PAIRFOLD_HDF5_INCLUDE_DIR}")
target_compile_definitions(pairfold_io_tests
                           PRIVATE PAIRFOLD_SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds")

# scripts/fuzz builds these on its own. This target only lets clang-tidy find their flags.
file(GLOB fuzzers "${PROJECT_SOURCE_DIR}/tests/fuzz/*.cpp")
add_library(pairfold_fuzz_sources OBJECT EXCLUDE_FROM_ALL ${fuzzers})
target_link_libraries(pairfold_fuzz_sources PRIVATE pairfold_recording)
pairfold_warnings(pairfold_fuzz_sources)
