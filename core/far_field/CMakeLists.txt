pairfold_add_module()

# The operators are made on the host, which would take minutes in the SYCL tests' build, whose
# host code is not otherwise optimised.
set_source_files_properties(
  "${PROJECT_BINARY_DIR}/CMakeFiles/pairfold.dir/Unity/unity_far_field_cxx.cxx"
  TARGET_DIRECTORY pairfold PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:IntelLLVM>:-O2>")
