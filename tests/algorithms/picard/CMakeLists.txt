pairfold_add_test(picard_tests LIBRARIES pairfold_test_support)
target_compile_definitions(picard_tests
                           PRIVATE PAIRFOLD_ORBIT_CASES="${PAIRFOLD_DATA_ROOT}/tests/data/picard")
target_include_directories(picard_tests PRIVATE "${PROJECT_SOURCE_DIR}/core")
