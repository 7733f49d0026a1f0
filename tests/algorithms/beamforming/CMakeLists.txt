pairfold_add_test(beamforming_tests
  SOURCES b_mode_test.cpp defaults_test.cpp delay_and_sum_test.cpp focused_test.cpp
          phase_product_test.cpp plan_test.cpp public_cases_test.cpp traps_test.cpp
  LIBRARIES pairfold_test_support pairfold_recording)
set_target_properties(beamforming_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(PAIRFOLD_BUILD_CLI)
  pairfold_add_test(beamform_command_tests
    SOURCES ../interfaces/program.cpp command_test.cpp files_test.cpp recording_test.cpp
    LIBRARIES pairfold_recording "${PAIRFOLD_MATIO_LIBRARY}" GTest::gtest_main)
  set_target_properties(beamform_command_tests PROPERTIES UNITY_BUILD ON)
  target_include_directories(beamform_command_tests PRIVATE ..)
  target_include_directories(beamform_command_tests SYSTEM PRIVATE "${PAIRFOLD_MATIO_INCLUDE_DIR}")
  target_compile_definitions(beamform_command_tests PRIVATE
    PAIRFOLD_PROGRAM="$<TARGET_FILE:pairfold_cli>"
    PAIRFOLD_GENERATED_CASES="${PROJECT_SOURCE_DIR}/tests/data")
  add_dependencies(beamform_command_tests pairfold_cli)
endif()
