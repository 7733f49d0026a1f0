find_package(CLI11 CONFIG REQUIRED)

# CLI11 and Kokkos are slow to compile, so few files include them.
add_executable(pairfold_cli
  command_line.cpp
  demo.cpp
  frequency_grid.cpp
  info.cpp
  kk.cpp
  main.cpp
  option_values.cpp
  precision.cpp
  progress.cpp
  solvers.cpp
  stress.cpp
  traction.cpp)
set_target_properties(pairfold_cli PROPERTIES OUTPUT_NAME pairfold)
target_link_libraries(pairfold_cli PRIVATE pairfold::pairfold pairfold::io pairfold_workloads
                                           CLI11::CLI11)
pairfold_warnings(pairfold_cli)
