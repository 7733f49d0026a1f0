find_package(nlohmann_json CONFIG REQUIRED)
find_path(PAIRFOLD_LZF_INCLUDE_DIR lzf.h PATH_SUFFIXES liblzf REQUIRED)
find_library(PAIRFOLD_LZF_LIBRARY lzf REQUIRED)
find_path(PAIRFOLD_ERFA_INCLUDE_DIR erfa.h REQUIRED)
find_library(PAIRFOLD_ERFA_LIBRARY erfa REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED) # matio needs it too.
find_path(PAIRFOLD_MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(PAIRFOLD_MATIO_LIBRARY matio REQUIRED)
# matio needs HDF5 too. CMake's own module for it would need a C compiler.
find_path(PAIRFOLD_HDF5_INCLUDE_DIR hdf5.h PATH_SUFFIXES hdf5/serial REQUIRED)
find_library(PAIRFOLD_HDF5_LIBRARY NAMES hdf5_serial hdf5 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(pairfold_io STATIC ${sources})
# Each folder compiles as one file, since most of the time would go on the standard headers.
set_target_properties(pairfold_io PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
endforeach()
add_library(pairfold::io ALIAS pairfold_io)
target_compile_features(pairfold_io PUBLIC cxx_std_17)
# Of the library it needs only a few plain headers; linking to it would bring in Kokkos.
target_include_directories(pairfold_io PUBLIC . .. "${PROJECT_SOURCE_DIR}/core/runtime"
                                              "${PROJECT_SOURCE_DIR}/algorithms/kramers_kronig"
                                              "${PROJECT_SOURCE_DIR}/algorithms/registration")
target_include_directories(pairfold_io SYSTEM PRIVATE "${PAIRFOLD_MATIO_INCLUDE_DIR}"
                                                      "${PAIRFOLD_HDF5_INCLUDE_DIR}"
                                                      "${PAIRFOLD_LZF_INCLUDE_DIR}")
target_link_libraries(pairfold_io PRIVATE "${PAIRFOLD_MATIO_LIBRARY}" "${PAIRFOLD_HDF5_LIBRARY}"
                                          "${PAIRFOLD_LZF_LIBRARY}" nlohmann_json::nlohmann_json
                                          Threads::Threads ZLIB::ZLIB)
# Blosc is optional: it unpacks zea's files, which HDF5 can also do with a plugin.
find_path(PAIRFOLD_BLOSC_INCLUDE_DIR blosc.h)
find_library(PAIRFOLD_BLOSC_LIBRARY blosc)
if(PAIRFOLD_BLOSC_INCLUDE_DIR AND PAIRFOLD_BLOSC_LIBRARY)
  target_compile_definitions(pairfold_io PRIVATE PAIRFOLD_WITH_BLOSC)
  target_include_directories(pairfold_io SYSTEM PRIVATE "${PAIRFOLD_BLOSC_INCLUDE_DIR}")
  target_link_libraries(pairfold_io PRIVATE "${PAIRFOLD_BLOSC_LIBRARY}")
else()
  message(STATUS "pairfold: to read zea's compressed files, install libblosc-dev")
endif()
# The operations call ERFA too, for the Sun, the Moon and the Earth's orientation.
target_include_directories(pairfold_io SYSTEM PUBLIC "${PAIRFOLD_ERFA_INCLUDE_DIR}")
target_link_libraries(pairfold_io PUBLIC "${PAIRFOLD_ERFA_LIBRARY}")
pairfold_warnings(pairfold_io)
