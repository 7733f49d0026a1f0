add_library(pairfold_test_support STATIC cases.cpp main.cpp)
target_include_directories(pairfold_test_support PUBLIC ..)
target_compile_definitions(pairfold_test_support
                           PRIVATE PAIRFOLD_TEST_DATA="${PAIRFOLD_DATA_ROOT}/tests/data")
target_link_libraries(pairfold_test_support PUBLIC pairfold::pairfold pairfold::io
                                                   pairfold_plain_loops GTest::gmock GTest::gtest)
pairfold_warnings(pairfold_test_support)
