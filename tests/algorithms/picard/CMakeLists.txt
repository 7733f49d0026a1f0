pairfold_add_test(picard_tests
  SOURCES dense_output_test.cpp end_states_test.cpp equations_test.cpp events_test.cpp
          fixed_mode_test.cpp gravity_test.cpp impact_test.cpp members_test.cpp
  LIBRARIES pairfold_test_support)
set_target_properties(picard_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(picard_tests
                           PRIVATE PAIRFOLD_ORBIT_CASES="${PAIRFOLD_DATA_ROOT}/tests/data/picard")
