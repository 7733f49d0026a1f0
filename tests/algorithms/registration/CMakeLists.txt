set(sources accuracy_test.cpp options_test.cpp public_cases_test.cpp traps_test.cpp)
pairfold_add_test(registration_tests SOURCES ${sources} LIBRARIES pairfold_test_support)
set_target_properties(registration_tests PROPERTIES UNITY_BUILD ON)

if(PAIRFOLD_BUILD_CLI)
  pairfold_add_test(register_command_tests
    SOURCES ../interfaces/program.cpp command_test.cpp ply_test.cpp
    LIBRARIES pairfold::io GTest::gtest_main)
  set_target_properties(register_command_tests PROPERTIES UNITY_BUILD ON)
  target_include_directories(register_command_tests PRIVATE ..)
  target_compile_definitions(register_command_tests PRIVATE
    PAIRFOLD_PROGRAM="$<TARGET_FILE:pairfold_cli>"
    PAIRFOLD_GENERATED_CASES="${PROJECT_SOURCE_DIR}/tests/data")
  add_dependencies(register_command_tests pairfold_cli)
endif()
