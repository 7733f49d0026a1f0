# Open MPI's settings for a small machine, and for a container whose only user is root. It keeps
# memory to the end on purpose, which LeakSanitizer would report. A rank that is bound to one core
# gets another device from SYCL's CPU runtime, whose math functions round differently.
set(settings OMP_NUM_THREADS=1 OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl=self,vader
             OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_ALLOW_RUN_AS_ROOT=1
             OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_hwloc_base_binding_policy=none
             ASAN_OPTIONS=detect_leaks=0)

add_executable(rank_tests failures_test.cpp main.cpp results_test.cpp)
target_link_libraries(rank_tests PRIVATE pairfold_every_call pairfold_test_support MPI::MPI_CXX)
set_target_properties(rank_tests PROPERTIES UNITY_BUILD ON)
pairfold_warnings(rank_tests)
set(rank_counts 2)
if(NOT PAIRFOLD_DEVICE) # There they are slow, and the command's tests use three.
  list(APPEND rank_counts 3)
endif()
foreach(ranks IN LISTS rank_counts)
  add_test(NAME Ranks.LibraryOn${ranks}
           COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks}
                   $<TARGET_FILE:rank_tests>)
  set_tests_properties(Ranks.LibraryOn${ranks} PROPERTIES ENVIRONMENT "${settings}")
endforeach()

if(PAIRFOLD_BUILD_CLI)
  pairfold_add_test(rank_command_tests SOURCES command_test.cpp LIBRARIES pairfold_test_program)
  # In a file, since nvcc's wrapper breaks a definition that has spaces or commas.
  list(JOIN settings " " settings)
  file(CONFIGURE OUTPUT mpi_settings.hpp CONTENT "#define PAIRFOLD_MPI_SETTINGS \"${settings}\"\n")
  target_include_directories(rank_command_tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_definitions(rank_command_tests PRIVATE PAIRFOLD_MPIEXEC="${MPIEXEC_EXECUTABLE}")
endif()
