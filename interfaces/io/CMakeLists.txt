find_path(PAIRFOLD_MATIO_INCLUDE_DIR matio.h REQUIRED)
find_library(PAIRFOLD_MATIO_LIBRARY matio REQUIRED)

add_library(pairfold_io STATIC
  cells.cpp
  find_body.cpp
  find_header.cpp
  geometry.cpp
  input_file.cpp
  lines.cpp
  npy.cpp
  npy_header.cpp
  number.cpp
  output_file.cpp
  read_table.cpp
  spectrum.cpp
  table.cpp
  text.cpp
  text_table.cpp
  write_mat.cpp
  write_table.cpp)
add_library(pairfold::io ALIAS pairfold_io)
target_compile_features(pairfold_io PUBLIC cxx_std_17)
# Of the library it needs only <pairfold/error.hpp>; linking to it would bring in Kokkos.
target_include_directories(pairfold_io PUBLIC . "${PROJECT_SOURCE_DIR}/core")
target_include_directories(pairfold_io SYSTEM PRIVATE "${PAIRFOLD_MATIO_INCLUDE_DIR}")
target_link_libraries(pairfold_io PRIVATE "${PAIRFOLD_MATIO_LIBRARY}")
pairfold_warnings(pairfold_io)
