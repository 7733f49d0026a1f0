# A project of its own, for Clang and without Kokkos. scripts/fuzz builds and runs it.
cmake_minimum_required(VERSION 3.22...3.31)
project(pairfold_fuzz LANGUAGES CXX)

set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -O1 -gline-tables-only)
add_link_options(${sanitizers})
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# interfaces/io looks for the library's headers under this folder.
cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../..")
include("${PROJECT_SOURCE_DIR}/cmake/warnings.cmake")
add_subdirectory("${PROJECT_SOURCE_DIR}/interfaces/io" io)
target_precompile_headers(pairfold_io PRIVATE <algorithm> <cmath> <filesystem> <fstream>
                                              <functional> <map> <optional> <vector>)

file(GLOB_RECURSE readers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/interfaces/recording/*.cpp"
                                            "${PROJECT_SOURCE_DIR}/core/formula/language/*.cpp")
add_executable(pairfold_fuzz fuzz_readers.cpp probes_and_waves.cpp ${readers})
target_include_directories(pairfold_fuzz PRIVATE "${PROJECT_SOURCE_DIR}/interfaces"
                                                 "${PROJECT_SOURCE_DIR}/algorithms/beamforming"
                                                 "${PROJECT_SOURCE_DIR}/core/formula"
                                                 "${PROJECT_SOURCE_DIR}/core/math")
target_link_libraries(pairfold_fuzz PRIVATE pairfold::io)
pairfold_warnings(pairfold_fuzz)
