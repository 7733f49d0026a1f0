# pairfold_add_module([SOURCES a.cpp ...] [SMALL_SOURCES b.cpp ...])
#
# Adds the calling folder to the library. Its public headers are those under FOLDER/pairfold/. The
# small sources compile as one file, since most of their time would go on Kokkos's headers.
function(pairfold_add_module)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SOURCES;SMALL_SOURCES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "pairfold_add_module: unexpected arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  target_sources(pairfold PRIVATE ${arg_SOURCES} ${arg_SMALL_SOURCES})
  if(arg_SMALL_SOURCES)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME module)
    set_target_properties(pairfold PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${arg_SMALL_SOURCES} TARGET_DIRECTORY pairfold
                                PROPERTIES UNITY_GROUP ${module})
  endif()
  target_include_directories(pairfold PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
  install(DIRECTORY pairfold DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
          FILES_MATCHING PATTERN "*.hpp")
endfunction()
