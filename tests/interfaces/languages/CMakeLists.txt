# test_same_results.py runs this program, and scripts/test-bindings and `scripts/test sycl` run that.
add_executable(default_results default_results.cpp)
target_link_libraries(default_results PRIVATE pairfold_recording)
pairfold_warnings(default_results)
