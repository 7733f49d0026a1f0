find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(pairfold_python NB_SUPPRESS_WARNINGS module.cpp)
set_target_properties(pairfold_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(pairfold_python PRIVATE pairfold_operations)
pairfold_warnings(pairfold_python)
install(TARGETS pairfold_python LIBRARY DESTINATION pairfold COMPONENT python EXCLUDE_FROM_ALL)
