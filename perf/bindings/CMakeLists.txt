add_executable(perf_bindings bindings.cpp)
target_link_libraries(perf_bindings PRIVATE pairfold_perf_support)
target_compile_definitions(perf_bindings PRIVATE
  PAIRFOLD_SCRIPTS="${CMAKE_CURRENT_SOURCE_DIR}/scripts.py")
pairfold_warnings(perf_bindings)
