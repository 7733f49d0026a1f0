pairfold_add_test(kramers_kronig_tests
  SOURCES fft_test.cpp oscillator_test.cpp plan_test.cpp rules_test.cpp tails_test.cpp
          verdict_test.cpp
  LIBRARIES pairfold_test_support)
set_target_properties(kramers_kronig_tests PROPERTIES UNITY_BUILD ON)
