find_program(PAIRFOLD_OCTAVE octave-cli REQUIRED)
add_test(NAME Octave.AllTests
         COMMAND "${PAIRFOLD_OCTAVE}" --no-init-file --no-history --path "${PROJECT_BINARY_DIR}/matlab"
                 "${CMAKE_CURRENT_SOURCE_DIR}/run_tests.m")
set_tests_properties(Octave.AllTests PROPERTIES LABELS bindings)
