# On the package in the build tree. scripts/test-bindings tests the wheel instead.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
set(folders python)
if(PAIRFOLD_BUILD_CLI AND PAIRFOLD_MEX STREQUAL "octave")
  list(APPEND folders languages)
endif()
foreach(folder IN LISTS folders)
  add_test(NAME Python.${folder}
           COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider tests/interfaces/${folder}
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(Python.${folder} PROPERTIES LABELS bindings ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PAIRFOLD_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
