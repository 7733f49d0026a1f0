# The readers and writers know nothing of a device.
if(NOT PAIRFOLD_DEVICE)
  pairfold_add_test(pairfold_io_tests
    SOURCES columns_test.cpp gravity_field_test.cpp npy_test.cpp plot_test.cpp
            spectrum_files_test.cpp text_table_test.cpp write_table_test.cpp paradis_test.cpp
            damaged_files_test.cpp mat_hdf5_test.cpp outputs_test.cpp saved_tables_test.cpp
            spectrum_meaning_test.cpp states_test.cpp
    LIBRARIES pairfold::io "${PAIRFOLD_MATIO_LIBRARY}" "${PAIRFOLD_HDF5_LIBRARY}"
              GTest::gtest_main)
  target_include_directories(pairfold_io_tests SYSTEM
                             PRIVATE "${PAIRFOLD_MATIO_INCLUDE_DIR}" "${PAIRFOLD_HDF5_INCLUDE_DIR}")
  set_target_properties(pairfold_io_tests PROPERTIES UNITY_BUILD ON)
endif()

pairfold_add_test(pairfold_cli_tests
  SOURCES dislocation_command_test.cpp kk_command_test.cpp kk_public_test.cpp limits_test.cpp
          program.cpp program_test.cpp propagate_command_test.cpp safe_outputs_test.cpp
          stored_files_test.cpp tolerance_test.cpp
  LIBRARIES pairfold::io GTest::gtest_main)
target_compile_definitions(pairfold_cli_tests PRIVATE
  PAIRFOLD_PROGRAM="$<TARGET_FILE:pairfold_cli>"
  PAIRFOLD_GENERATED_CASES="${PROJECT_SOURCE_DIR}/tests/data")
add_dependencies(pairfold_cli_tests pairfold_cli)

set_target_properties(pairfold_cli_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# scripts/fuzz builds these on its own. This target only lets clang-tidy find their flags.
add_library(pairfold_fuzz_sources OBJECT EXCLUDE_FROM_ALL ../fuzz/fuzz_readers.cpp
                                                          ../fuzz/probes_and_waves.cpp)
target_link_libraries(pairfold_fuzz_sources PRIVATE pairfold_recording)
pairfold_warnings(pairfold_fuzz_sources)
