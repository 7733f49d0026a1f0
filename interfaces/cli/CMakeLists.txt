find_package(CLI11 CONFIG REQUIRED)

# Kokkos is slow to compile, so the files are built as one; but for the one that includes CLI11.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(pairfold_cli ${sources})
set_target_properties(pairfold_cli PROPERTIES OUTPUT_NAME pairfold UNITY_BUILD ON
                                              UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(arguments/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(pairfold_cli PRIVATE pairfold::pairfold pairfold::io pairfold_workloads
                                           pairfold_operations pairfold_recording CLI11::CLI11)
if(PAIRFOLD_MPI)
  target_compile_definitions(pairfold_cli PRIVATE PAIRFOLD_WITH_MPI)
  target_link_libraries(pairfold_cli PRIVATE MPI::MPI_CXX)
endif()
pairfold_warnings(pairfold_cli)
