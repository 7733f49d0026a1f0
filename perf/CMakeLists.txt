find_package(benchmark CONFIG REQUIRED)

add_library(pairfold_perf_support STATIC contest.cpp main.cpp)
target_link_libraries(pairfold_perf_support PUBLIC pairfold_workloads benchmark::benchmark)
target_compile_definitions(pairfold_perf_support
                           PRIVATE PAIRFOLD_PEERS_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peers.py")
pairfold_warnings(pairfold_perf_support)

foreach(program pair_sums phase_product)
  add_executable(perf_${program} ${program}.cpp)
  target_link_libraries(perf_${program} PRIVATE pairfold_perf_support)
  pairfold_warnings(perf_${program})
endforeach()
add_subdirectory(picard)
add_subdirectory(registration)
add_subdirectory(kramers_kronig)
add_subdirectory(beamforming)
add_subdirectory(dislocation)
add_subdirectory(far_field)
