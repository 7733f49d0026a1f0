find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(pairfold_python NB_SUPPRESS_WARNINGS module.cpp)
set_target_properties(pairfold_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(pairfold_python PRIVATE pairfold_operations)
target_compile_definitions(pairfold_python PRIVATE PAIRFOLD_VERSION="${PROJECT_VERSION}")

# Assembles the package in python/ of the build tree, where it can be imported without a wheel.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/python/pairfold")
set(package "${PROJECT_BINARY_DIR}/python/pairfold")
set_target_properties(pairfold_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
file(GLOB scripts CONFIGURE_DEPENDS pairfold/*.py pairfold/*.pyi pairfold/py.typed)
foreach(script IN LISTS scripts)
  configure_file("${script}" "${package}" COPYONLY)
endforeach()
pairfold_warnings(pairfold_python)
install(TARGETS pairfold_python LIBRARY DESTINATION pairfold COMPONENT python EXCLUDE_FROM_ALL)
