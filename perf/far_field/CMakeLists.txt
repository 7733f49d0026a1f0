# It reads the copper network with the command line's reader.
if(NOT TARGET pairfold::io)
  return()
endif()

add_executable(perf_far_field far_field.cpp jobs.cpp)
target_link_libraries(perf_far_field PRIVATE pairfold_perf_support pairfold::io)
target_compile_definitions(perf_far_field
                           PRIVATE PAIRFOLD_FMM_PEER="${CMAKE_CURRENT_SOURCE_DIR}/fmm_peer.py")
set_target_properties(perf_far_field PROPERTIES UNITY_BUILD ON)
pairfold_warnings(perf_far_field)
