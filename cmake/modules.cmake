# pairfold_add_module([GROUP name] [LARGE a.cpp ...])
#
# Adds the calling folder to the library. Its public headers are those under FOLDER/pairfold/. Its
# sources compile as one file, shared by all modules of the group, since most of their time would go
# on Kokkos's headers. The large ones compile apart.
function(pairfold_add_module)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "GROUP" "LARGE")
  if(NOT arg_GROUP)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME arg_GROUP)
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  target_sources(pairfold PRIVATE ${sources})
  list(REMOVE_ITEM sources ${arg_LARGE})
  set_target_properties(pairfold PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    set_source_files_properties(${source} TARGET_DIRECTORY pairfold
                                PROPERTIES UNITY_GROUP ${arg_GROUP})
  endforeach()
  target_include_directories(pairfold PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
  install(DIRECTORY pairfold DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
          FILES_MATCHING PATTERN "*.hpp")
endfunction()

# Adds each folder beside the caller.
function(pairfold_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory("${folder}")
  endforeach()
endfunction()
