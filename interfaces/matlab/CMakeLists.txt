# Assembles the package in matlab/ of the build tree. The gateway lies beside it, because Octave 7
# takes 6 ms to find a MEX file inside a package, at every call.
set(folder "${PROJECT_BINARY_DIR}/matlab")

if(PAIRFOLD_MEX STREQUAL "matlab")
  find_package(Matlab 9.4 REQUIRED)
  matlab_add_mex(NAME pairfold_mex SRC gateway.cpp OUTPUT_NAME pairfold_gateway R2018a)
  target_link_libraries(pairfold_mex pairfold_operations)
elseif(PAIRFOLD_MEX STREQUAL "octave")
  find_program(PAIRFOLD_MKOCTFILE mkoctfile REQUIRED)
  execute_process(COMMAND "${PAIRFOLD_MKOCTFILE}" -p OCTINCLUDEDIR OUTPUT_VARIABLE octave_headers
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  # What `mkoctfile --mex -R2018a` adds.
  file(CONFIGURE OUTPUT interleaved.cpp
       CONTENT "extern \"C\" const int __mx_has_interleaved_complex__ = 1;\n")
  add_library(pairfold_mex MODULE gateway.cpp "${CMAKE_CURRENT_BINARY_DIR}/interleaved.cpp")
  target_compile_definitions(pairfold_mex PRIVATE MX_HAS_INTERLEAVED_COMPLEX=1)
  target_include_directories(pairfold_mex SYSTEM PRIVATE "${octave_headers}")
  target_link_libraries(pairfold_mex PRIVATE pairfold_operations)
  set_target_properties(pairfold_mex PROPERTIES OUTPUT_NAME pairfold_gateway PREFIX "" SUFFIX .mex)
else()
  message(FATAL_ERROR "PAIRFOLD_MEX is '${PAIRFOLD_MEX}'; use OFF, octave or matlab.")
endif()
set_target_properties(pairfold_mex PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${folder}")
pairfold_warnings(pairfold_mex)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/+pairfold" *.m)
foreach(script IN LISTS scripts)
  configure_file("+pairfold/${script}" "${folder}/+pairfold/${script}" COPYONLY)
endforeach()
install(DIRECTORY "${folder}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pairfold")
