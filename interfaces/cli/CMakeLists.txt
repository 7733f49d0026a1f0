find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# CLI11 and Kokkos are slow to compile, so few files include them.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(pairfold_cli ${sources})
set_target_properties(pairfold_cli PROPERTIES OUTPUT_NAME pairfold)
target_link_libraries(pairfold_cli PRIVATE pairfold::pairfold pairfold::io pairfold_workloads
                                           CLI11::CLI11 nlohmann_json::nlohmann_json)
pairfold_warnings(pairfold_cli)
