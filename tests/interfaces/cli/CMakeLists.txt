add_library(pairfold_test_program STATIC program.cpp)
target_include_directories(pairfold_test_program PUBLIC "${PROJECT_SOURCE_DIR}/tests"
                                                        "${PROJECT_SOURCE_DIR}/reference")
target_link_libraries(pairfold_test_program PUBLIC pairfold::io GTest::gmock GTest::gtest_main)
target_compile_definitions(pairfold_test_program PUBLIC
  PAIRFOLD_PROGRAM="$<TARGET_FILE:pairfold_cli>"
  PAIRFOLD_GENERATED_CASES="${PROJECT_SOURCE_DIR}/tests/data")
add_dependencies(pairfold_test_program pairfold_cli)
pairfold_warnings(pairfold_test_program)

set(beamform beamform_command_test.cpp beamform_files_test.cpp beamform_grids_test.cpp
             recording_test.cpp)
pairfold_add_test(beamform_command_tests SOURCES ${beamform}
                  LIBRARIES pairfold_test_program pairfold_recording "${PAIRFOLD_MATIO_LIBRARY}")
target_include_directories(beamform_command_tests SYSTEM PRIVATE "${PAIRFOLD_MATIO_INCLUDE_DIR}")

file(GLOB others CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(REMOVE_ITEM others ${beamform})
pairfold_add_test(pairfold_cli_tests SOURCES ${others} LIBRARIES pairfold_test_program)
