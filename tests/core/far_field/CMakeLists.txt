pairfold_add_test(far_field_tests
  SOURCES accuracy_test.cpp behaviour_test.cpp dislocation_test.cpp estep_test.cpp
          kramers_kronig_test.cpp
  LIBRARIES pairfold_test_support)
set_target_properties(far_field_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
