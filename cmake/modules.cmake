# pairfold_add_module([SOURCES a.cpp ...])
#
# Adds the calling folder to the library. Its public headers are those under FOLDER/pairfold/.
function(pairfold_add_module)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" SOURCES)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "pairfold_add_module: unexpected arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  target_sources(pairfold PRIVATE ${arg_SOURCES})
  target_include_directories(pairfold PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
  install(DIRECTORY pairfold DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
          FILES_MATCHING PATTERN "*.hpp")
endfunction()
