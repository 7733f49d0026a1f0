find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(pairfold_python NB_SUPPRESS_WARNINGS module.cpp)
set_target_properties(pairfold_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(pairfold_python PRIVATE pairfold_operations)
target_compile_definitions(pairfold_python PRIVATE PAIRFOLD_VERSION="${PROJECT_VERSION}")
pairfold_warnings(pairfold_python)

# The import asks this module whether the CPU can run the other. Only its table of features is
# compiled as the library is; its code is not, whatever CXXFLAGS holds.
Python_add_library(pairfold_python_cpu MODULE WITH_SOABI cpu/features.cpp cpu/module.cpp)
set_target_properties(pairfold_python_cpu PROPERTIES OUTPUT_NAME _cpu UNITY_BUILD OFF
                                                     CXX_VISIBILITY_PRESET hidden)
set_property(SOURCE cpu/features.cpp PROPERTY COMPILE_OPTIONS
             "$<FILTER:$<TARGET_PROPERTY:pairfold,COMPILE_OPTIONS>,INCLUDE,^-m>")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)")
  set_property(SOURCE cpu/module.cpp PROPERTY COMPILE_OPTIONS -march=x86-64 -mno-sse3 -mno-bmi
               -mno-bmi2 -mno-lzcnt -mno-movbe -mno-popcnt -mno-tbm)
endif()
pairfold_warnings(pairfold_python_cpu)
add_dependencies(pairfold_python pairfold_python_cpu)

# Each build has a folder in _core, so that scripts/wheel can put several side by side.
set(modules pairfold_python pairfold_python_cpu)
set(folder pairfold/_core/local)
install(TARGETS ${modules} LIBRARY DESTINATION ${folder} COMPONENT python EXCLUDE_FROM_ALL)

# Assembles the package in python/ of the build tree, where it can be imported without a wheel.
set(assembled "${PROJECT_BINARY_DIR}/python")
set_target_properties(${modules} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${assembled}/${folder}")
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     pairfold/*.py pairfold/*.pyi pairfold/py.typed)
foreach(script IN LISTS scripts)
  configure_file("${script}" "${assembled}/${script}" COPYONLY)
endforeach()
