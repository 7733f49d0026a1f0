# The manual's C++ snippets compile, as one file. `scripts/manual test` runs the other snippets.
find_package(Python 3.10 QUIET COMPONENTS Interpreter)
if(PAIRFOLD_DEVICE OR NOT (PAIRFOLD_BUILD_EXAMPLES AND PAIRFOLD_MPI AND Python_FOUND))
  return()
endif()

file(GLOB_RECURSE pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
file(GLOB examples "${PROJECT_SOURCE_DIR}/examples/*.cpp")
add_custom_command(
  OUTPUT snippets.cpp
  COMMAND Python::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/snippets.py" snippets.cpp
  DEPENDS snippets.py "${PROJECT_SOURCE_DIR}/README.md" ${pages} ${examples})
add_library(manual_snippets OBJECT "${CMAKE_CURRENT_BINARY_DIR}/snippets.cpp")
target_include_directories(manual_snippets PRIVATE .)
target_link_libraries(manual_snippets PRIVATE pairfold::pairfold MPI::MPI_CXX)
target_compile_options(manual_snippets PRIVATE -O0)
