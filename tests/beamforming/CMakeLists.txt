pairfold_add_test(beamforming_tests
  SOURCES delay_and_sum_test.cpp phase_product_test.cpp
  LIBRARIES pairfold_test_support nlohmann_json::nlohmann_json)
set_target_properties(beamforming_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
