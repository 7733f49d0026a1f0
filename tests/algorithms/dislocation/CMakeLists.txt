pairfold_add_test(dislocation_tests
  SOURCES cut_to_film_test.cpp film_tractions_test.cpp forces_test.cpp free_film_test.cpp
          periodic_test.cpp segment_stress_test.cpp
  LIBRARIES pairfold_test_support)
set_target_properties(dislocation_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
