# It reads the recording, and hands arrays to its peers, with the command line's readers and writers.
if(NOT TARGET pairfold::io)
  return()
endif()

add_executable(perf_beamforming beamforming.cpp)
target_link_libraries(perf_beamforming PRIVATE pairfold_perf_support pairfold::io)
target_compile_definitions(perf_beamforming PRIVATE
  PAIRFOLD_BEAMFORMING_PEERS="${CMAKE_CURRENT_SOURCE_DIR}/beamforming_peers.py")
pairfold_warnings(perf_beamforming)
